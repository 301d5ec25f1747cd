#include "app/diagnosis/metric_cost.h"

#include <fmt/ranges.h>

#include <set>

namespace pmu {
namespace {

/// The groups with counters of the CPU from which some of these labels are reported.
std::set<const PlannedGroup*> groups_reporting(const HostSurvey& host, const Plan& plan,
                                               std::span<const std::string> labels) {
  std::set<const PlannedGroup*> groups;
  for (const PlannedGroup& group : plan.groups) {
    if (counters_taken(host, group) == 0) continue;
    for (const std::string& label : plan.labels_of(group)) {
      if (std::ranges::count(labels, label) > 0) groups.insert(&group);
    }
  }
  return groups;
}

std::string counted_noun(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace

MetricCost cost_of_metrics(const HostSurvey& host, const Forecast& forecast) {
  MetricCost cost;
  std::set<const PlannedGroup*> all;
  for (const HostMetric& metric : forecast.formulas.metrics) {
    if (metric.scope != Scope::kCore) continue;
    auto groups = groups_reporting(host, forecast.core, metric.formula.events());
    if (groups.size() > 1) cost.split.push_back(metric.name);
    all.merge(groups);
  }
  cost.groups = all.size();
  for (const PlannedGroup* group : all) cost.counters += counters_taken(host, *group);
  if (host.free_counters && forecast.counters_asked > 0) {
    cost.measured = std::min(1.0, static_cast<double>(*host.free_counters) /
                                      static_cast<double>(forecast.counters_asked));
  }
  return cost;
}

Finding judge_metrics(const HostSurvey& host, const Forecast& forecast) {
  const auto given = std::ranges::count_if(
      forecast.metrics, [](const EventStatus& metric) { return !metric.problem; });
  const MetricCost cost = cost_of_metrics(host, forecast);
  Finding finding{.topic = "metrics",
                  .summary = fmt::format("{} of {} given, ", given, forecast.metrics.size())};
  if (cost.counters == 0) {
    finding.summary += "with no counter of the CPU";
    return finding;
  }
  finding.summary += fmt::format("with {} in {}", counted_noun(cost.counters, "counter"),
                                 counted_noun(cost.groups, "group"));
  if (!cost.measured) return finding;
  if (*cost.measured == 1) {
    finding.summary += ", counted all the time";
    return finding;
  }
  finding.summary += fmt::format(", counted at most {:.0f}% of the time", *cost.measured * 100);
  if (!cost.split.empty()) {
    finding.summary += fmt::format("; these use events that are counted at different times: {}",
                                   fmt::join(cost.split, ", "));
  }
  finding.flag(Finding::Level::kWarning, "for exact values, list fewer metrics or profiles");
  return finding;
}

}  // namespace pmu
