#pragma once

#include <span>

#include "perf/events/plan.h"

namespace pmu {

/// The core plan for counters that follow a task from CPU to CPU, which cannot honour `cpu=`.
Plan make_task_plan(const Catalog& catalog, std::span<const GroupRequest> requests);

}  // namespace pmu
