#pragma once

#include "base/result.h"
#include "perf/metrics/metric_table.h"

namespace pmu {

/// Reads a `metrics` file of intel/perfmon, and rewrites its formulas in perf's grammar.
/// `latencies` is the file whose means stand in for sampled retire latencies, or empty.
Result<std::vector<MetricDefinition>> read_perfmon_metrics(const std::string& path,
                                                           const std::string& latencies);

}  // namespace pmu
