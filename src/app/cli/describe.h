#pragma once

#include <CLI/CLI.hpp>

#include "app/cli/usage.h"

namespace pmu {

/// What the parser takes, with the words of `command_table`.
Usage describe_usage(const CLI::App& app);

}  // namespace pmu
