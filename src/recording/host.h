#pragma once

#include <cstdint>

#include "os/paths.h"
#include "recording/records.h"

namespace pmu {

CaptureHost describe_host(const HostPaths& paths);

/// The wall clock, since the Unix epoch.
std::int64_t unix_time_ns();

}  // namespace pmu
