#pragma once

#include <string>

#include "base/result.h"

namespace pmu {

/// Fails in a container's own pid namespace, where the kernel names no owner of an RDMA object.
/// A node that is itself a container, as kind's are, counts as a host.
Result<> require_host_processes(const std::string& procfs, const std::string& cgroup_root);

}  // namespace pmu
