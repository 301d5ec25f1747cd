#pragma once

#include "perf/counters/probe.h"
#include "perf/metrics/metric_events.h"

namespace pmu {

/// Puts each event in one group, and the events of a metric in the same one where the PMU has room:
/// events that take turns on the PMU give only an estimate of their ratio.
std::vector<GroupRequest> group_events(const Catalog& catalog,
                                       std::vector<std::vector<MetricEvent>> by_metric,
                                       const TryGroup& try_group);

/// Whether it is Intel's `slots` or a share of them, none of which takes a general counter.
bool is_topdown_register(std::span<const Pmu> pmus, const EventSpec& spec);

}  // namespace pmu
