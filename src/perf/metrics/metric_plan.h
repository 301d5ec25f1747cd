#pragma once

#include "perf/counters/probe.h"
#include "perf/events/request.h"
#include "perf/metrics/host_metric.h"
#include "perf/metrics/settings.h"

namespace pmu {

struct MetricPlan : HostMetrics {
  /// What `make_plan` takes: the groups that were listed, with those that the metrics need.
  std::vector<GroupRequest> groups;
};

/// Resolves the metrics on this host. One that fails gets a problem and brings no events; the rest
/// go on. `try_group` tells how many events a group can hold.
MetricPlan plan_metrics(const Catalog& catalog, const HostPaths& paths,
                        const MetricSettings& settings, std::span<const GroupRequest> listed,
                        const TryGroup& try_group = try_on_kernel);

struct OfferedMetric {
  std::string name;
  bool is_group = false;
  Scope scope = Scope::kCore;
  /// For a group, its members.
  std::string description;
  std::optional<Error> problem;
};

/// Every metric that this CPU has, and then every group. `assume_cpu_pmu` is as for `list_events`.
std::vector<OfferedMetric> list_metrics(const Catalog& catalog, const HostPaths& paths,
                                        std::span<const CustomMetric> custom,
                                        std::span<const GroupRequest> listed, bool assume_cpu_pmu);

}  // namespace pmu
