#include "app/cli/man_page.h"

#include <fmt/ranges.h>

namespace pmu {
namespace {

constexpr std::string_view kManEnding = R"(.SH EXIT STATUS
.TP
0
Success. Around a command, stat and record exit with the status of that command.
.TP
1
Failure at run time
.TP
2
Bad usage or an invalid config
.TP
3
From check: something cannot be counted here. From selftest: a count is outside its range.
.SH SEE ALSO
.BR perf\-stat (1),
.BR perf\-list (1),
and the manual in /usr/share/doc/pmu\-exporter
)";

/// Unescaped, these would be typeset as characters that a shell does not take.
std::string for_roff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char letter : text) {
    switch (letter) {
      case '\\':
        escaped += "\\e";
        break;
      case '-':
        escaped += "\\-";
        break;
      case '\'':
        escaped += "\\(aq";
        break;
      default:
        escaped += letter;
    }
  }
  return escaped;
}

std::string man_flags(const std::vector<FlagUsage>& flags) {
  std::string text;
  for (const FlagUsage& flag : flags) {
    text +=
        fmt::format(".TP\n\\fB{}\\fR", for_roff(fmt::format("{}", fmt::join(flag.names, ", "))));
    if (!flag.by_position() && !flag.value.empty())
      text += fmt::format(" \\fI{}\\fR", for_roff(flag.value));
    text += '\n' + for_roff(flag.help);
    if (!flag.shown_default.empty())
      text += fmt::format(" (default: {})", for_roff(flag.shown_default));
    text += '\n';
  }
  return text;
}

}  // namespace

std::string man_page(const Usage& usage) {
  std::string text = fmt::format(R"(.\" Made by `pmu-exporter help --man`. Do not edit.
.TH PMU\-EXPORTER 1 "" pmu\-exporter
.nh
.ad l
.SH NAME
pmu\-exporter \- hardware counters for each container, job and service
.SH SYNOPSIS
\fBpmu\-exporter\fR [\fICOMMAND\fR] [\fIFLAGS\fR]
.SH DESCRIPTION
{}
.SH COMMANDS
)",
                                 for_roff(usage.summary));
  for (const CommandUsage& command : usage.commands) {
    text += fmt::format(".SS \"{} {}\"\n{}\n{}.PP\nExamples:\n.RS\n", command.name,
                        for_roff(command.synopsis), for_roff(command.summary),
                        man_flags(command.flags));
    for (const std::string& example : command.examples) text += for_roff(example) + "\n.br\n";
    text += ".RE\n";
  }
  return fmt::format("{}.SH GLOBAL FLAGS\n{}.SH ENVIRONMENT\n{}\n{}", text,
                     man_flags(usage.global_flags), for_roff(usage.note), kManEnding);
}

}  // namespace pmu
