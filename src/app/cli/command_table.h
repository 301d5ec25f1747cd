#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "app/cli/commands.h"
#include "app/cli/usage.h"

namespace pmu {

struct CommandEntry {
  std::string name;
  /// Null for those that the parser answers itself, with no config.
  std::function<std::unique_ptr<Command>()> make;
  std::string summary;
  std::string synopsis = "[FLAGS]";
  /// How the global flags that matter to it begin, with spaces between them.
  std::string global_flags;
  std::vector<std::string> examples;
  std::vector<ForeignFlags> foreign_flags;
};

/// The first is the default.
std::vector<CommandEntry> command_table();

}  // namespace pmu
