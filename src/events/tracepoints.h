#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace pmu {

/// The id of the tracepoint `system:name`. The error has a cause and a remedy, but no `what`;
/// its reason is `kUnknownEvent` if the kernel has no such tracepoint.
Result<std::uint64_t> find_tracepoint(const std::string& sysfs, std::string_view system,
                                      std::string_view name);

/// Each as `system:name`. Empty where tracefs cannot be read.
std::vector<std::string> list_tracepoints(const std::string& sysfs);

}  // namespace pmu
