#pragma once

#include "perf/metrics/portable_metric.h"

namespace pmu {

/// A Prometheus rule file that records each metric, on each node by the formula that the node says
/// it has. A metric may come several times, with different formulas.
std::string recording_rules(std::span<const PortableMetric> metrics);

}  // namespace pmu
