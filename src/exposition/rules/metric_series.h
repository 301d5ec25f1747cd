#pragma once

#include "exposition/series/own_metrics.h"
#include "perf/metrics/host_metric.h"

namespace pmu {

inline constexpr Family kMetricInfo{"pmu_exporter_metric_info", MetricType::kGauge,
                                    "The formula by which this host gives a metric."};
inline constexpr Family kMetricConstant{"pmu_exporter_metric_constant", MetricType::kGauge,
                                        "A constant of the metrics' formulas, on this host."};

/// What the recording rules, and `top`, need to know of a host's metrics.
void describe_formulas(OwnMetrics& series, const HostMetrics& host);

}  // namespace pmu
