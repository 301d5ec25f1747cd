#pragma once

#include <span>

#include "counting/monitor/snapshot.h"

namespace pmu {

/// One for each metric, with its group for a profile. A metric is given while all its events are
/// counted.
std::vector<EventStatus> metric_statuses(const HostMetrics& host,
                                         std::span<const EventStatus> events);

}  // namespace pmu
