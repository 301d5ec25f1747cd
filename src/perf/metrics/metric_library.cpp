#include "perf/metrics/metric_library.h"

#include <fmt/ranges.h>
#include <linux/perf_event.h>

#include <algorithm>

#include "base/text.h"
#include "perf/events/generic_events.h"
#include "perf/events/suggestions.h"
#include "perf/expression/built_in.h"

namespace pmu {
namespace {

using Origin = MetricDefinition::Origin;
using Definitions = std::vector<const MetricDefinition*>;

/// A few lines of references could otherwise take hundreds of megabytes.
constexpr std::size_t kMostCustomSteps = 4 * kMaxFormulaSteps;

MetricDefinition built_in_definition(const BuiltInMetric& metric) {
  MetricDefinition definition{.name = std::string{metric.name},
                              .expr = std::string{metric.expr},
                              .origin = Origin::kBuiltIn,
                              .about = std::string{metric.about}};
  if (metric.topdown_level > 0)
    definition.groups = {fmt::format("TopdownL{}", metric.topdown_level)};
  return definition;
}

/// A metric for one kind of core means that kind's event by a bare name.
std::string on_kind_of_core(const std::string& event, const std::string& pmu,
                            const std::map<std::string, bool>& is_uncore) {
  if (event.starts_with("cpu/")) return pmu + event.substr(event.find('/'));
  const std::size_t colon = std::min(event.find(':'), event.size());
  const std::string name = event.substr(0, colon);
  const auto generic = find_generic_event(name);
  if (event.find('/') != std::string::npos || is_time_stamp_counter(name) ||
      is_uncore_in_table(is_uncore, name).value_or(false) ||
      (generic && generic->type == PERF_TYPE_SOFTWARE)) {
    return event;
  }
  return fmt::format("{}/{}/{}", pmu, name, event.substr(std::min(colon + 1, event.size())));
}

}  // namespace

MetricLibrary::MetricLibrary(std::span<const CustomMetric> custom, MetricTable table)
    : is_uncore_(std::move(table.is_uncore)), problem_(std::move(table.problem)) {
  for (const CustomMetric& metric : custom) {
    metrics_.push_back({.name = metric.name,
                        .expr = metric.expr,
                        .origin = Origin::kCustom,
                        .about = metric.expr});
  }
  for (const BuiltInMetric& metric : kBuiltInMetrics)
    metrics_.push_back(built_in_definition(metric));
  std::ranges::move(table.metrics, std::back_inserter(metrics_));
  for (const MetricDefinition& metric : metrics_) {
    for (const std::string& name : std::set{metric.name, metric.full_name(), metric.other_name}) {
      if (!name.empty()) by_name_.emplace(to_lower(name), &metric);
    }
  }
}

Definitions MetricLibrary::named(std::string_view name) const {
  Definitions found;
  const auto [first, last] = by_name_.equal_range(to_lower(name));
  for (auto entry = first; entry != last; ++entry) {
    if (entry->second->origin == first->second->origin) found.push_back(entry->second);
  }
  return found;
}

Definitions MetricLibrary::members_of(std::string_view group) const {
  Definitions members;
  for (const MetricDefinition& metric : metrics_) {
    const auto is_it = [&](const std::string& one) { return equal_ignoring_case(one, group); };
    if (std::ranges::any_of(metric.groups, is_it)) members.push_back(&metric);
  }
  const auto is_vendors = [](const MetricDefinition* one) { return one->origin == Origin::kTable; };
  if (std::ranges::any_of(members, is_vendors)) std::erase_if(members, std::not_fn(is_vendors));
  // A name means one thing, whether or not it comes with a group.
  for (const MetricDefinition*& member : members) member = named(member->full_name()).front();
  return members;
}

Definitions MetricLibrary::all() const {
  Definitions metrics;
  for (const MetricDefinition& metric : metrics_) {
    if (named(metric.full_name()).front() == &metric) metrics.push_back(&metric);
  }
  return metrics;
}

std::vector<ChosenMetric> MetricLibrary::choose(std::span<const std::string> names) const {
  std::vector<ChosenMetric> chosen;
  const auto add = [&](ChosenMetric metric) {
    const auto same = std::ranges::find(chosen, metric.name, &ChosenMetric::name);
    if (same == chosen.end()) {
      chosen.push_back(std::move(metric));
    } else if (metric.group.empty()) {
      same->group.clear();
    }
  };
  for (const std::string& name : names) {
    const Definitions metrics = named(name);
    const Definitions members = members_of(name);
    for (const MetricDefinition* metric : metrics) add({metric, metric->full_name()});
    for (const MetricDefinition* member : members) add({member, member->full_name(), name});
    if (metrics.empty() && members.empty()) add({.name = name});
  }
  for (const MetricDefinition& metric : metrics_) {
    if (metric.origin == Origin::kCustom) add({&metric, metric.name});
  }
  return chosen;
}

Error MetricLibrary::unknown(const std::string& name) const {
  std::vector<std::string> known;
  for (const MetricDefinition& metric : metrics_) {
    known.push_back(metric.name);
    known.insert(known.end(), metric.groups.begin(), metric.groups.end());
  }
  const auto close = suggest_names(name, known);
  const bool has_table = metrics_.back().origin == Origin::kTable;
  return {.reason = Reason::kUnknownEvent,
          .cause = fmt::format("there is no metric or group named {}{}", name,
                               problem_.empty() ? "" : " (" + problem_ + ")"),
          .remedy = !close.empty() ? fmt::format("did you mean {}?", fmt::join(close, " or "))
                    : has_table    ? "look it up with `pmu-exporter events`"
                                   : "give the vendor's tables with --path.event-tables"};
}

Result<const MetricDefinition*> MetricLibrary::referred_to(const MetricDefinition& from,
                                                           const std::string& name) const {
  if (from.origin == Origin::kCustom) {
    const Definitions found = named(name);
    if (found.size() < 2) return found.empty() ? nullptr : found.front();
    return Error{.reason = Reason::kInvalidInput,
                 .cause = fmt::format("each kind of core has a metric {}", name),
                 .remedy = "write " + escape_formula_name(found.back()->full_name())};
  }
  // The config's names must not change what a vendor's formula means.
  const MetricDefinition* best = nullptr;
  const auto [first, last] = by_name_.equal_range(to_lower(name));
  for (auto entry = first; entry != last; ++entry) {
    const MetricDefinition* metric = entry->second;
    if (metric->origin == from.origin && (best == nullptr || metric->pmu == from.pmu))
      best = metric;
  }
  return best;
}

Result<WrittenOut> MetricLibrary::write_out(const MetricDefinition& metric) {
  if (const auto known = written_.find(&metric); known != written_.end()) return known->second;
  if (const auto again = std::ranges::find(open_, &metric); again != open_.end()) {
    std::string circle;
    for (const MetricDefinition* one : std::span{again, open_.end()}) circle += one->name + " > ";
    return Error{
        .reason = Reason::kInvalidInput,
        .cause = fmt::format("{} refers to itself ({}{})", metric.name, circle, metric.name),
        .remedy = "take that reference out; if an event is meant, rename the metric"};
  }
  if (open_.size() == kMaxFormulaDepth) return formula_too_deep();
  open_.push_back(&metric);
  auto written = write_out_anew(metric);
  open_.pop_back();
  return written_.emplace(&metric, std::move(written)).first->second;
}

Result<WrittenOut> MetricLibrary::write_out_anew(const MetricDefinition& metric) {
  const auto parsed = parse_formula(metric.expr);
  PMU_TRY(parsed);
  WrittenOut whole{.uses_tables = metric.origin == Origin::kTable};
  auto formula = substitute(*parsed, [&](FormulaStep step) -> Result<Formula> {
    if (step.op == Op::kName) {
      const auto other = referred_to(metric, step.name);
      PMU_TRY(other);
      if (*other != nullptr) {
        auto part = write_out(**other);
        PMU_TRY(part);
        whole.labels.merge(part->labels);
        whole.uses_tables |= part->uses_tables;
        return std::move(part->formula);
      }
    }
    if (step.op == Op::kName || step.op == Op::kHasEvent) {
      if (!metric.pmu.empty()) step.name = on_kind_of_core(step.name, metric.pmu, is_uncore_);
      if (metric.origin != Origin::kTable) whole.labels.insert(step.name);
    }
    return Formula{{std::move(step)}};
  });
  PMU_TRY(formula);
  if (metric.origin == Origin::kCustom) custom_steps_ += formula->steps.size();
  if (metric.origin == Origin::kCustom && custom_steps_ > kMostCustomSteps) {
    return Error{.reason = Reason::kLimit,
                 .cause = fmt::format("written out, the custom metrics together have more than {} "
                                      "operands and operators",
                                      kMostCustomSteps),
                 .remedy = "define fewer, or refer to other metrics less often"};
  }
  whole.formula = *std::move(formula);
  return whole;
}

}  // namespace pmu
