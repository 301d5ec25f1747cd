#pragma once

#include <string>

#include "app/cli/usage.h"
#include "base/error.h"

namespace pmu {

std::string program_help(const Usage& usage);
std::string command_help(const CommandUsage& command);

/// `command` is null if none was given.
Error unknown_argument(const Usage& usage, const CommandUsage* command, const std::string& word);

}  // namespace pmu
