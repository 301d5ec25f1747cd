#include "perf/metrics/metric_plan.h"

#include <algorithm>

#include "base/text.h"
#include "perf/metrics/grouping.h"
#include "perf/metrics/host_literals.h"

namespace pmu {
namespace {

/// Puts one host's constants into formulas, and finds their events.
class MetricBinder {
 public:
  struct Bound {
    HostMetric metric;
    std::vector<MetricEvent> events;
    std::map<std::string, double> constants;
  };

  MetricBinder(const Catalog& catalog, const HostPaths& paths, std::span<const CustomMetric> custom,
               std::span<const GroupRequest> listed)
      : catalog_(catalog),
        listed_(listed),
        library_(custom, read_metric_table(paths.event_tables, catalog.cpuid)),
        literals_(read_host_literals(catalog, paths)),
        events_(catalog, listed) {}

  [[nodiscard]] const MetricLibrary& library() const { return library_; }

  Bound bind(const ChosenMetric& chosen) {
    Bound bound{.metric = {{.name = chosen.name}}};
    bound.metric.group = chosen.group;
    if (const auto outcome = fill(chosen, bound); !outcome) {
      Error& problem =
          bound.metric.problem.emplace(as_metric_problem(chosen.name, outcome.error()));
      // As with a profile, it is no typing error that a CPU lacks part of a group.
      if (!chosen.group.empty() && problem.reason == Reason::kUnknownEvent)
        problem.reason = Reason::kNotSupported;
      bound.events.clear();
      bound.constants.clear();
    }
    return bound;
  }

 private:
  Result<> fill(const ChosenMetric& chosen, Bound& bound) {
    const auto portable = make_portable(library_, chosen, catalog_, listed_);
    PMU_TRY(portable);
    bound.metric.unit = portable->unit;
    bound.metric.scope = portable->scope;
    Formula formula = portable->formula;
    for (FormulaStep& step : formula.steps) {
      if (!is_host_constant(step.op)) continue;
      if (const auto value = constant(*portable, step)) {
        bound.constants[constant_name(step)] = *value;
        step = {.number = *value};
      }
    }
    // What is left after this is in a branch that is taken.
    formula = simplify(formula);
    for (const FormulaStep& step : formula.steps) {
      if (is_host_constant(step.op)) return constant(*portable, step).error();
    }
    for (const std::string& name : formula.events()) {
      auto event = events_.find(*portable, name);
      PMU_TRY(event);
      bound.events.push_back(*std::move(event));
    }
    if (bound.events.empty()) {
      return Error{.reason = Reason::kNotSupported,
                   .cause = "it is for hardware that this host lacks, and here comes to " +
                            to_text(formula) + " whatever runs",
                   .remedy = "leave it out"};
    }
    bound.metric.formula = std::move(formula);
    bound.metric.id = portable->id;
    return {};
  }

  Result<double> constant(const PortableMetric& metric, const FormulaStep& step) {
    if (step.op == Op::kLiteral) {
      PMU_TRY(check_literal(step.name));
      return literals_.at(step.name);
    }
    if (step.op == Op::kCpuid) return is_cpu_of(catalog_, step.name) ? 1.0 : 0.0;
    const auto event = events_.find(metric, step.name);
    if (step.op == Op::kHasEvent) return event ? 1.0 : 0.0;
    PMU_TRY(event);
    if (step.op == Op::kSourceCount) return static_cast<double>(event->specs.size());
    double counters = 0;
    for (const EventSpec& spec : event->specs) counters += static_cast<double>(spec.cpus.size());
    return event->scope == Scope::kCore ? counters : counters / *literals_.at("num_packages");
  }

  const Catalog& catalog_;
  std::span<const GroupRequest> listed_;
  MetricLibrary library_;
  HostLiterals literals_;
  MetricEvents events_;
};

/// A label is counted in the first group that has it, so a metric that took one of the `basic`
/// profile's pair away from the other would turn IPC into an estimate.
void keep_ipc_together(MetricBinder& binder, std::vector<std::vector<MetricEvent>>& by_metric) {
  const std::string name = "ipc";
  std::vector<MetricEvent> pair = binder.bind(binder.library().choose({&name, 1}).front()).events;
  std::erase_if(pair, [](const MetricEvent& event) {
    return event.source != MetricEvent::Source::kOwnGroup;
  });
  const auto is_of_pair = [&](const MetricEvent& event) {
    return std::ranges::count(pair, event.request.label,
                              [](const MetricEvent& one) { return one.request.label; }) > 0;
  };
  if (std::ranges::any_of(by_metric, [&](const std::vector<MetricEvent>& events) {
        return std::ranges::any_of(events, is_of_pair);
      })) {
    by_metric.insert(by_metric.begin(), pair);
  }
}

}  // namespace

MetricPlan plan_metrics(const Catalog& catalog, const HostPaths& paths,
                        const MetricSettings& settings, std::span<const GroupRequest> listed,
                        const TryGroup& try_group) {
  MetricPlan plan;
  plan.groups.assign(listed.begin(), listed.end());
  if (settings.empty()) return plan;
  const auto has_profile = [&](std::string_view profile) {
    return std::ranges::count(plan.groups, profile, &GroupRequest::profile) > 0;
  };

  MetricBinder binder{catalog, paths, settings.custom, listed};
  std::vector<std::vector<MetricEvent>> by_metric;
  for (const ChosenMetric& chosen : binder.library().choose(settings.names)) {
    MetricBinder::Bound bound = binder.bind(chosen);
    plan.metrics.push_back(std::move(bound.metric));
    plan.constants.merge(bound.constants);
    std::vector<MetricEvent>& own = by_metric.emplace_back();
    for (MetricEvent& event : bound.events) {
      if (event.source == MetricEvent::Source::kOwnGroup) {
        own.push_back(std::move(event));
      } else if (event.source == MetricEvent::Source::kProfile && !has_profile(event.profile)) {
        plan.groups.push_back({.profile = event.profile});
      }
    }
  }
  if (has_profile("basic")) keep_ipc_together(binder, by_metric);

  // Before the profiles, so that a metric's events are reported from the group that has them all.
  const auto groups = group_events(catalog, std::move(by_metric), try_group);
  const auto first_profile = std::ranges::find_if(
      plan.groups, [](const GroupRequest& group) { return !group.profile.empty(); });
  plan.groups.insert(first_profile, groups.begin(), groups.end());
  return plan;
}

std::vector<OfferedMetric> list_metrics(const Catalog& catalog, const HostPaths& paths,
                                        std::span<const CustomMetric> custom,
                                        std::span<const GroupRequest> listed, bool assume_cpu_pmu) {
  Catalog host = catalog;
  if (assume_cpu_pmu && host.absent_cpu_pmu)
    host.pmus.push_back(*std::exchange(host.absent_cpu_pmu, {}));
  MetricBinder binder{host, paths, custom, listed};
  std::vector<OfferedMetric> offered;
  std::map<std::string, std::string> groups;
  for (const MetricDefinition* definition : binder.library().all()) {
    const HostMetric metric = binder.bind({definition, definition->full_name()}).metric;
    offered.push_back({metric.name, false, metric.scope, definition->about, metric.problem});
    for (const std::string& group : definition->groups) groups.emplace(to_lower(group), group);
  }
  for (const auto& [key, group] : groups) {
    std::string members;
    for (const MetricDefinition* member : binder.library().members_of(group)) {
      members.append(members.empty() ? "" : ", ").append(member->full_name());
    }
    offered.push_back({.name = group, .is_group = true, .description = members});
  }
  return offered;
}

}  // namespace pmu
