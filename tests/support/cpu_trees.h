#pragma once

#include <string>

#include "support/temp_tree.h"

namespace pmu::test {

/// Writes what the kernel's drivers put in sysfs for a family of config/profiles_cpus.yaml: four
/// CPUs on two sockets, the core PMUs, and the uncore PMUs that the tests need. Uncore types count
/// up from `first_uncore_type`, starting with the memory controllers.
void write_cpu_tree(const TempTree& sysfs, const std::string& family, int first_uncore_type = 100);

}  // namespace pmu::test
