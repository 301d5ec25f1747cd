#pragma once

#include "perf/metrics/portable_metric.h"

namespace pmu {

/// The config's metrics on any number of CPU models.
struct FleetMetrics {
  /// Each formula of each metric, once.
  std::vector<PortableMetric> metrics;
  /// The metrics that no model gives. One of a group is a warning; one that was named is an error.
  std::vector<Error> warnings;
  std::vector<Error> errors;
};

FleetMetrics metrics_for_fleet(const MetricSettings& settings, std::vector<MetricTable> tables,
                               const Catalog& catalog, std::span<const GroupRequest> listed);

}  // namespace pmu
