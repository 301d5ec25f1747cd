#include "captures/stat/stat_report.h"

#include <algorithm>

#include "captures/report/naming.h"
#include "views/formulas/figures.h"

namespace pmu {
namespace {

void add_stat_lines(StatReport& report, const RecordProgress& progress) {
  const TargetTotals& target = report.target;
  const auto add = [&](const std::string& event, const std::optional<Error>& problem) {
    const EventTotal* total = target.find(event);
    StatLine line{.total = total != nullptr ? *total : EventTotal{.event = event},
                  .unit = unit_of(target.subject, {.event = event})};
    if (line.total.count) {
      line.user_space_only = progress.user_space_only.contains(event);
    } else {
      line.problem = problem.value_or(
          Error{.reason = Reason::kNeverScheduled, .what = event + " was not measured"});
    }
    report.lines.push_back(std::move(line));
  };
  for (const EventStatus& event : progress.events) {
    const bool ours = name_of(event.scope) == name_of(target.subject.source);
    const auto counts_its_scope = [&](const EventStatus& other) {
      return other.scope == event.scope && !other.problem;
    };
    // A scope of which nothing is counted has no target to be shown in.
    const bool shown = ours ? event.problem || target.find(event.label) != nullptr
                            : std::ranges::none_of(progress.events, counts_its_scope);
    if (shown) add(event.label, event.problem);
  }
  for (const EventTotal& total : target.events) {
    const auto shows_it = [&](const StatLine& line) { return line.total.event == total.event; };
    if (std::ranges::none_of(report.lines, shows_it)) add(total.event, std::nullopt);
  }
}

void add_stat_ratios(StatReport& report) {
  std::vector<std::string> events;
  std::vector<std::optional<double>> counts;
  for (const EventTotal& total : report.target.events) {
    if (!total.count) continue;
    events.push_back(total.event);
    counts.emplace_back(static_cast<double>(*total.count));
  }
  for (const Figure& figure : figures_for(events)) {
    const auto value = figure.value(counts, report.target.seconds);
    if (figure.kind == Figure::Kind::kRate || !value) continue;
    report.ratios.push_back({.name = figure.key,
                             .value = *value,
                             .is_share = figure.kind == Figure::Kind::kShare,
                             .beside = events[figure.event()]});
  }
}

void add_stat_metric(StatReport& report, const HostMetric& metric) {
  if (metric.problem) {
    report.absent_metrics.emplace_back(metric.name, *metric.problem);
    return;
  }
  if (name_of(metric.scope) != name_of(report.target.subject.source)) return;
  const auto count_of = [&](const std::string& event) -> std::optional<double> {
    const EventTotal* total = report.target.find(event);
    if (total == nullptr || !total->count) return std::nullopt;
    return static_cast<double>(*total->count);
  };
  const std::vector<std::string> events = metric.formula.events();
  if (const auto value = evaluate(metric.formula, count_of, report.target.seconds)) {
    return report.metrics.push_back({.name = metric.name,
                                     .value = *value,
                                     .unit = metric.unit,
                                     .beside = events.empty() ? "" : events.front()});
  }
  const auto lacking = std::ranges::find_if(report.lines, [&](const StatLine& line) {
    return line.problem && std::ranges::count(events, line.total.event) > 0;
  });
  if (lacking != report.lines.end())
    report.absent_metrics.emplace_back(metric.name,
                                       as_metric_problem(metric.name, *lacking->problem));
}

}  // namespace

StatReport make_stat_report(TargetTotals target, const RecordProgress& progress) {
  StatReport report{.target = std::move(target)};
  add_stat_lines(report, progress);
  add_stat_ratios(report);
  for (const HostMetric& metric : progress.metrics) add_stat_metric(report, metric);
  return report;
}

}  // namespace pmu
