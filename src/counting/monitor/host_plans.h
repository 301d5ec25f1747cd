#pragma once

#include <memory>
#include <optional>

#include "counting/settings/settings.h"
#include "perf/counters/refusal.h"
#include "perf/events/plan.h"
#include "perf/metrics/host_metric.h"

namespace pmu {

/// The config as this host can count it now.
struct HostPlans {
  /// Empty if the CPUs cannot be found. Every event then has that as its problem.
  std::optional<Topology> topology;
  CpuList excluded;
  HostFacts facts;
  Plan core;
  Plan uncore;
  std::shared_ptr<const HostMetrics> formulas = std::make_shared<HostMetrics>();
  /// While paused, the core groups as they will be afterwards.
  std::vector<PlannedGroup> after_pause;
};

/// Resolves and probes the events. While `paused`, those on hardware counters are left out.
HostPlans plan_for_host(const CountingSettings& counting, const HostSettings& host, bool paused);

}  // namespace pmu
