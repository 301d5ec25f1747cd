#pragma once

#include <optional>
#include <span>

#include "captures/file/sample.h"
#include "perf/events/plan.h"
#include "perf/scaling/interval.h"

namespace pmu {

/// The values and ratios that one reading of each of the plan's groups gives, on one task.
Sample task_sample(const Plan& plan, std::span<const std::optional<Interval>> readings);

}  // namespace pmu
