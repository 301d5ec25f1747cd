#pragma once

#include <cstdint>

#include "base/os/paths.h"
#include "captures/file/records.h"

namespace pmu {

/// A pod's own host name is the pod's, so `NODE_NAME` comes first.
std::string host_name();

CaptureHost describe_host(const HostPaths& paths);

/// The wall clock, since the Unix epoch.
std::int64_t unix_time_ns();

}  // namespace pmu
