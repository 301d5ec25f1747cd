#pragma once

#include <string>

#include "app/cli/usage.h"

namespace pmu {

/// pmu-exporter(1), in roff.
std::string man_page(const Usage& usage);

}  // namespace pmu
