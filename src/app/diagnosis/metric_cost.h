#pragma once

#include "app/diagnosis/finding.h"
#include "app/diagnosis/forecast.h"

namespace pmu {

/// What the config's metrics take of the PMU, on the survey's first CPU.
struct MetricCost {
  /// Those that their events need, and the groups that these are in.
  std::size_t counters = 0;
  std::size_t groups = 0;
  /// Roughly the share of the time in which each group is counted. Empty if no counter was tried.
  std::optional<double> measured;
  /// The metrics whose events are in several groups.
  std::vector<std::string> split;
};

MetricCost cost_of_metrics(const HostSurvey& host, const Forecast& forecast);

Finding judge_metrics(const HostSurvey& host, const Forecast& forecast);

}  // namespace pmu
