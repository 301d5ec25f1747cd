#pragma once

#include <string>

#include "app/cli/usage.h"

namespace pmu {

std::string bash_completion(const Usage& usage);
std::string zsh_completion(const Usage& usage);
std::string fish_completion(const Usage& usage);

}  // namespace pmu
