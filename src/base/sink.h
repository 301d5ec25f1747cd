#pragma once

#include <functional>
#include <string_view>

namespace pmu {

/// Takes output piece by piece, so that a large scrape is never whole in memory.
using Sink = std::function<void(std::string_view)>;

}  // namespace pmu
