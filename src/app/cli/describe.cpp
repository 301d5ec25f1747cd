#include "app/cli/describe.h"

#include <algorithm>
#include <array>

#include "app/cli/command_table.h"
#include "base/text.h"

namespace pmu {
namespace {

/// By how a flag's name ends.
constexpr auto kValueNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"PATH", "FILE .file -file .dir .socket --output --attach --request --save --extract"},
    {"TIME", "duration interval interval-print timeout retention --wait --from --to"},
    {"SIZE", "size max-memory"},
    {"NUMBER", "--count --rows .keep max-events"},
    {"LIST", "event --metrics --profile --ib-port -N"},
    {"LABEL=VALUE", "target"},
    {"URL", "--url"},
});

std::string value_name(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (name.starts_with("--path.")) return "PATH";
    const auto ends_it = [&](std::string_view ending) { return name.ends_with(ending); };
    for (const auto& [value, endings] : kValueNames) {
      if (std::ranges::any_of(words(endings), ends_it)) return std::string{value};
    }
  }
  return "VALUE";
}

FlagUsage describe_option(const CLI::Option& option) {
  FlagUsage flag{.help = option.get_description()};
  for (const std::string& name : option.get_snames()) flag.names.push_back('-' + name);
  for (const std::string& name : option.get_lnames()) flag.names.push_back("--" + name);
  if (flag.names.empty()) flag.names = {option.get_name(true)};
  if (option.get_expected_max() == 0) return flag;
  flag.value = option.get_option_text();
  if (flag.value.empty()) flag.value = value_name(flag.names);
  flag.shown_default = option.get_default_str();
  return flag;
}

std::vector<FlagUsage> describe_options(const CLI::App& app) {
  std::vector<FlagUsage> flags;
  for (const CLI::Option* option : app.get_options()) flags.push_back(describe_option(*option));
  return flags;
}

}  // namespace

Usage describe_usage(const CLI::App& app) {
  Usage usage{.summary = app.get_description(),
              .note = app.get_footer(),
              .global_flags = describe_options(app)};
  for (const CommandEntry& entry : command_table()) {
    CommandUsage command{.name = entry.name,
                         .synopsis = entry.synopsis,
                         .summary = entry.summary,
                         .flags = describe_options(*app.get_subcommand(entry.name)),
                         .examples = entry.examples,
                         .foreign_flags = entry.foreign_flags};
    for (const FlagUsage& flag : usage.global_flags) {
      const auto begins = [&](std::string_view start) {
        return flag.names.front().starts_with(start);
      };
      if (std::ranges::any_of(words(entry.global_flags), begins))
        command.global_flags.push_back(flag);
    }
    usage.commands.push_back(std::move(command));
  }
  return usage;
}

}  // namespace pmu
