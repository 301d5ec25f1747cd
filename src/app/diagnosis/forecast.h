#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "app/diagnosis/host_survey.h"
#include "counting/monitor/counters.h"

namespace pmu {

/// What serving this config would be like, with the cgroups that exist now.
struct Forecast {
  std::vector<EventStatus> events;
  std::vector<EventStatus> metrics;
  HostMetrics formulas;
  Plan core;
  Plan uncore;
  bool healthy = true;

  /// Empty if none would run.
  std::string engine;
  /// Why the shared engine would not run, unless the other was asked for.
  std::optional<Error> shared_engine_problem;

  /// Empty if the scheduler collector is off.
  std::optional<WaitStatus> waits;

  /// Hardware events on the survey's first CPU, for one cgroup.
  std::size_t counters_asked = 0;
  /// Those that the config selects, and of these the ones that the kernel refused to count.
  std::size_t selected_cgroups = 0;
  std::size_t refused_cgroups = 0;
  std::size_t max_cgroups = 0;
  /// In all, and those that each further cgroup adds.
  std::size_t descriptors = 0;
  std::size_t descriptors_per_cgroup = 0;
  std::size_t max_open_events = 0;
  /// Of the `container_perf_*` families.
  std::size_t series = 0;

  [[nodiscard]] std::size_t cgroups() const { return std::min(selected_cgroups, max_cgroups); }
  [[nodiscard]] bool any_event(Reason reason) const;
};

/// How many counters of the survey's first CPU the group takes.
std::size_t counters_taken(const HostSurvey& survey, const PlannedGroup& group);

/// Runs the code that serves on two cgroups, and multiplies.
Forecast make_forecast(const CountingSettings& counting, const HostSettings& host,
                       const HostSurvey& survey, const Log& log);

}  // namespace pmu
