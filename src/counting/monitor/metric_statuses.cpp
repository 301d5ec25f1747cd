#include "counting/monitor/metric_statuses.h"

#include <fmt/core.h>

#include <algorithm>

namespace pmu {
namespace {

std::optional<Error> problem_of_events(const HostMetric& metric,
                                       std::span<const EventStatus> events) {
  for (const std::string& label : metric.formula.events()) {
    const auto event = std::ranges::find_if(events, [&](const EventStatus& status) {
      return status.scope == metric.scope && status.label == label;
    });
    if (event == events.end()) {
      return as_metric_problem(
          metric.name,
          {.reason = Reason::kNotSupported,
           .cause = fmt::format("the {} collector is off", name_of(metric.scope)),
           .remedy = fmt::format("leave out --no-collector.{}", name_of(metric.scope))});
    }
    if (event->problem) return as_metric_problem(metric.name, *event->problem);
  }
  return std::nullopt;
}

}  // namespace

std::vector<EventStatus> metric_statuses(const HostMetrics& host,
                                         std::span<const EventStatus> events) {
  std::vector<EventStatus> statuses;
  for (const HostMetric& metric : host.metrics) {
    statuses.push_back({metric.scope, metric.name, metric.group,
                        metric.problem ? metric.problem : problem_of_events(metric, events)});
  }
  return statuses;
}

}  // namespace pmu
