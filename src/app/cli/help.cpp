#include "app/cli/help.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"

namespace pmu {
namespace {

constexpr std::size_t kHelpColumn = 32;
constexpr std::size_t kHelpWidth = 100;

std::string help_row(const std::string& term, const std::string& meaning) {
  std::string text;
  std::string line = "  " + term;
  const auto break_line = [&] { text += std::exchange(line, "") + '\n'; };
  if (line.size() + 2 > kHelpColumn) break_line();
  for (const std::string_view word : words(meaning)) {
    if (line.size() + word.size() >= kHelpWidth) break_line();
    line.resize(std::max(line.size() + 1, kHelpColumn), ' ');
    line += word;
  }
  return text + line + '\n';
}

std::string help_section(std::string_view title, const std::vector<FlagUsage>& flags) {
  std::string text = flags.empty() ? "" : fmt::format("\n{}:\n", title);
  for (const FlagUsage& flag : flags) {
    std::string term = fmt::format("{}", fmt::join(flag.names, ", "));
    if (!flag.by_position() && !flag.value.empty()) term += ' ' + flag.value;
    text += help_row(term, flag.shown_default.empty()
                               ? flag.help
                               : fmt::format("{} (default: {})", flag.help, flag.shown_default));
  }
  return text;
}

std::vector<std::string_view> flag_names(const std::vector<FlagUsage>& flags) {
  std::vector<std::string_view> names;
  for (const FlagUsage& flag : flags) {
    if (!flag.by_position()) names.insert(names.end(), flag.names.begin(), flag.names.end());
  }
  return names;
}

std::string suggest_flag(const Usage& usage, const CommandUsage* command, std::string_view name) {
  if (command != nullptr) {
    for (const ForeignFlags& foreign : command->foreign_flags) {
      if (std::ranges::count(words(foreign.names), name) > 0) return foreign.advice;
    }
  }
  std::vector<std::string_view> owners;
  for (const CommandUsage& other : usage.commands) {
    if (std::ranges::count(flag_names(other.flags), name) > 0) owners.emplace_back(other.name);
  }
  if (!owners.empty()) {
    const bool is_anothers = command != nullptr && std::ranges::count(owners, command->name) == 0;
    return fmt::format("it {} {}", is_anothers ? "is a flag of" : "goes after",
                       fmt::join(owners, " or "));
  }
  // Any letter is within one edit of any other.
  if (name.size() <= 2) return {};
  std::vector<std::string_view> known = flag_names(usage.global_flags);
  if (command != nullptr) std::ranges::copy(flag_names(command->flags), std::back_inserter(known));
  const auto close = nearest(name, known);
  return close ? fmt::format("did you mean {}?", *close) : "";
}

}  // namespace

std::string program_help(const Usage& usage) {
  std::string text =
      fmt::format("{}\n\nUsage: pmu-exporter [COMMAND] [FLAGS]\n\nCommands:\n", usage.summary);
  for (const CommandUsage& command : usage.commands) {
    text += fmt::format("  {:12}{}\n", command.name, command.summary);
  }
  return fmt::format("{}{}\n{}\n`pmu-exporter help COMMAND` has a command's flags and examples.\n",
                     text, help_section("Global flags", usage.global_flags), usage.note);
}

std::string command_help(const CommandUsage& command) {
  return fmt::format("{}\n\nUsage: {}\n{}{}\nExamples:\n  {}\n", command.summary,
                     trim(fmt::format("pmu-exporter {} {}", command.name, command.synopsis)),
                     help_section("Flags and arguments", command.flags),
                     help_section("Global flags", command.global_flags),
                     fmt::join(command.examples, "\n  "));
}

Error unknown_argument(const Usage& usage, const CommandUsage* command, const std::string& word) {
  Error error;
  if (word.starts_with('-')) {
    const std::string name = word.substr(0, word.starts_with("--") ? word.find('=') : 2);
    error = {.what = "unknown flag " + name, .remedy = suggest_flag(usage, command, name)};
  } else if (command != nullptr) {
    error.what = fmt::format("{} does not take the argument {}", command->name, word);
  } else {
    error.what = "unknown command " + word;
    std::vector<std::string_view> names;
    names.reserve(usage.commands.size());
    for (const CommandUsage& known : usage.commands) names.emplace_back(known.name);
    if (const auto close = nearest(word, names))
      error.remedy = fmt::format("did you mean {}?", *close);
  }
  if (error.remedy.empty()) {
    error.remedy = fmt::format("see `pmu-exporter help{}`", command ? ' ' + command->name : "");
    if (command != nullptr && command->synopsis.ends_with("[-- COMMAND]"))
      error.remedy += ", and put -- before a command";
  }
  return error;
}

}  // namespace pmu
