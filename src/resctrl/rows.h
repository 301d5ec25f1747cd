#pragma once

#include "resctrl/accounts.h"
#include "resctrl/assignment.h"
#include "resctrl/report.h"

namespace pmu::resctrl {

/// For each workload, its values with those of the workloads in it, or the obstacle. The rows have
/// no path or identity yet.
std::map<CgroupId, Row> sum_workloads(const Assignment& assignment, const Accounts& accounts,
                                      std::span<const GroupReading> readings, std::size_t width);

void count_workloads(const Assignment& assignment, Report& report);

}  // namespace pmu::resctrl
