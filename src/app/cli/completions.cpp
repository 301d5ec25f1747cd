#include "app/cli/completions.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace pmu {
namespace {

constexpr std::string_view kBashScript = R"sh(# shellcheck shell=bash
# Made by `pmu-exporter completion bash`. Do not edit.
_pmu_exporter() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}}
  local command='' words='' word
  # bash cuts --flag=value into three words.
  [[ $previous != = ]] || previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  [[ $current != = ]] || current=''
  COMPREPLY=()
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case $word in
      --)
        [[ $previous != -- ]] || mapfile -t COMPREPLY < <(compgen -c -- "$current")
        return
        ;;
      {}) command=${{command:-$word}} ;;
    esac
  done
  case $command in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _pmu_exporter pmu-exporter
)sh";

constexpr std::string_view kZshScript = R"sh(#compdef pmu-exporter
# Made by `pmu-exporter completion zsh`. Do not edit.
local curcontext=$curcontext context state state_descr line
local -A opt_args
local -a subcommands=({}
)
_arguments -C{} \
  '1: :{{_describe command subcommands}}' '*:: :->command' && return
[[ $state == command ]] || return
local dashes=${{words[(i)--]}}
if ((dashes < CURRENT)); then
  shift $dashes words
  ((CURRENT -= dashes))
  _normal
  return
fi
case $words[1] in
{}esac
)sh";

/// What follows `--` is completed as a command line of its own.
constexpr std::string_view kFishAfterDashes =
    R"sh(complete -c pmu-exporter -n 'contains -- -- (commandline -opc)' \
  -a '(complete -C (string replace -r "^.*? -- " "" -- (commandline -cp)))'
)sh";

std::string choices_of(const FlagUsage& flag) {
  std::string choices = flag.value;
  std::ranges::replace(choices, '|', ' ');
  return choices;
}

std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char letter : text) {
    if (special.find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string zsh_quoted(std::string_view text) {
  return '"' + with_backslashes(text, "\\\"$`") + '"';
}

std::string fish_quoted(std::string_view text) {
  return '\'' + with_backslashes(text, "\\'") + '\'';
}

std::vector<std::string> command_names(const Usage& usage) {
  std::vector<std::string> names;
  names.reserve(usage.commands.size());
  for (const CommandUsage& command : usage.commands) names.push_back(command.name);
  return names;
}

/// Where it offers no words, bash offers files.
std::string bash_case(const std::string& pattern, const std::vector<FlagUsage>& flags,
                      std::string arguments) {
  std::string text = fmt::format("    {})\n      case $previous in\n", pattern);
  std::vector<std::string> names;
  std::vector<std::string> with_value;
  for (const FlagUsage& flag : flags) {
    if (flag.by_position()) {
      if (flag.has_choices()) arguments = choices_of(flag);
      continue;
    }
    std::ranges::copy(flag.names, std::back_inserter(names));
    if (flag.has_choices()) {
      text += fmt::format("        {}) words='{}' ;;\n", fmt::join(flag.names, " | "),
                          choices_of(flag));
    } else if (!flag.value.empty()) {
      std::ranges::copy(flag.names, std::back_inserter(with_value));
    }
  }
  if (!with_value.empty()) text += fmt::format("        {}) ;;\n", fmt::join(with_value, " | "));
  return fmt::format(
      "{}        *) [[ $current == -* ]] && words='{}' || words='{}' ;;\n      esac\n      ;;\n",
      text, fmt::join(names, " "), arguments);
}

std::string zsh_specs(const std::vector<FlagUsage>& flags, std::string_view indent) {
  std::string text;
  const auto add = [&](const std::string& spec) {
    text += fmt::format(" \\\n{}{}", indent, zsh_quoted(spec));
  };
  for (const FlagUsage& flag : flags) {
    std::string action = flag.takes_path() ? "_files" : " ";
    if (flag.has_choices()) action = '(' + choices_of(flag) + ')';
    if (flag.by_position()) {
      add(fmt::format("{}:{}:{}", flag.takes_path() ? "*" : "", flag.names.front(), action));
      continue;
    }
    const std::string help = with_backslashes(flag.help, "[]:");
    for (const std::string& name : flag.names) {
      add(flag.value.empty() ? fmt::format("{}[{}]", name, help)
                             : fmt::format("*{}{}[{}]:value:{}", name,
                                           name.starts_with("--") ? '=' : '+', help, action));
    }
  }
  return text;
}

std::string fish_lines(const std::string& condition, const std::vector<FlagUsage>& flags) {
  std::string text;
  for (const FlagUsage& flag : flags) {
    if (flag.by_position() && !flag.has_choices() && !flag.takes_path()) continue;
    text += "complete -c pmu-exporter -n " + fish_quoted(condition);
    if (!flag.by_position()) {
      for (const std::string& name : flag.names) {
        text += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
      }
      if (!flag.value.empty()) text += flag.takes_path() ? " -r" : " -x";
    }
    if (flag.takes_path()) text += " -F";
    if (flag.has_choices()) text += " -a " + fish_quoted(choices_of(flag));
    text += " -d " + fish_quoted(flag.help) + '\n';
  }
  return text;
}

}  // namespace

std::string bash_completion(const Usage& usage) {
  const std::vector<std::string> names = command_names(usage);
  std::string cases = bash_case("''", usage.global_flags, fmt::format("{}", fmt::join(names, " ")));
  for (const CommandUsage& command : usage.commands) {
    cases += bash_case(command.name, command.all_flags(), "");
  }
  return fmt::format(kBashScript, fmt::join(names, " | "), cases);
}

std::string zsh_completion(const Usage& usage) {
  std::string commands;
  std::string cases;
  for (const CommandUsage& command : usage.commands) {
    commands += "\n  " + zsh_quoted(command.name + ':' + command.summary);
    cases += fmt::format("  {})\n    _arguments{}\n    ;;\n", command.name,
                         zsh_specs(command.all_flags(), "      "));
  }
  return fmt::format(kZshScript, commands, zsh_specs(usage.global_flags, "  "), cases);
}

std::string fish_completion(const Usage& usage) {
  const std::string no_command =
      fmt::format("not __fish_seen_subcommand_from {}", fmt::join(command_names(usage), " "));
  std::string text = "# Made by `pmu-exporter completion fish`. Do not edit.\n";
  text += "complete -c pmu-exporter -f\n" + fish_lines(no_command, usage.global_flags);
  for (const CommandUsage& command : usage.commands) {
    text += fmt::format("complete -c pmu-exporter -n {} -a {} -d {}\n", fish_quoted(no_command),
                        command.name, fish_quoted(command.summary));
    text += fish_lines("__fish_seen_subcommand_from " + command.name, command.all_flags());
  }
  return text.append(kFishAfterDashes);
}

}  // namespace pmu
