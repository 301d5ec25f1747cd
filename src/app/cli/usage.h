#pragma once

#include <string>
#include <vector>

namespace pmu {

// The command line as data. The help, the man page and the completions are all made from it.

struct FlagUsage {
  /// With their dashes, or one without any for an argument by position.
  std::vector<std::string> names;
  /// `VALUE`, `PATH` or `text|json`. Empty for a flag that takes none.
  std::string value;
  std::string help;
  std::string shown_default;

  [[nodiscard]] bool by_position() const { return !names.front().starts_with('-'); }
  [[nodiscard]] bool takes_path() const { return value == "PATH"; }
  [[nodiscard]] bool has_choices() const { return value.find('|') != std::string::npos; }
};

/// Flags that people bring from another tool, and what to do instead.
struct ForeignFlags {
  /// With spaces between them.
  std::string names;
  std::string advice;
};

struct CommandUsage {
  std::string name;
  /// What follows the name.
  std::string synopsis;
  std::string summary;
  std::vector<FlagUsage> flags;
  /// The global flags that matter to it.
  std::vector<FlagUsage> global_flags;
  std::vector<std::string> examples;
  std::vector<ForeignFlags> foreign_flags;

  [[nodiscard]] std::vector<FlagUsage> all_flags() const {
    std::vector<FlagUsage> all = flags;
    all.insert(all.end(), global_flags.begin(), global_flags.end());
    return all;
  }
};

struct Usage {
  std::string summary;
  /// Said below the global flags.
  std::string note;
  std::vector<FlagUsage> global_flags;
  std::vector<CommandUsage> commands;
};

}  // namespace pmu
