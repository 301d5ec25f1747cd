#pragma once

#include <vector>

#include "app/diagnosis/finding.h"
#include "base/os/paths.h"

namespace pmu {

/// With the rdma collector, whether it can work here. Without it, a warning if devices are hidden
/// in other network namespaces, and else nothing.
void add_rdma_finding(std::vector<Finding>& findings, const HostPaths& paths, bool collector_is_on);

}  // namespace pmu
