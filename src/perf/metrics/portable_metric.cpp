#include "perf/metrics/portable_metric.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "perf/events/event_list.h"
#include "perf/events/generic_events.h"

namespace pmu {
namespace {

bool is_pmu_of_tasks(std::string_view pmu) {
  return pmu.starts_with("cpu") || pmu.starts_with("armv") || pmu == "msr" || pmu == "software" ||
         pmu == "tracepoint" || pmu.find(':') != std::string_view::npos || find_generic_event(pmu);
}

/// Needs no PMU for an event that is in the tables or names its own.
Scope scope_of_event(const MetricLibrary& library, const Catalog& catalog,
                     const std::string& text) {
  const auto name = parse_event_name(text);
  if (!name) return Scope::kCore;
  const std::string& word = name->pmu.empty() ? name->terms.front().key : name->pmu;
  auto is_uncore = is_uncore_in_table(library.is_uncore(), word);
  if (!is_uncore && name->pmu.empty()) return scope_of(catalog, *name);
  if (!is_uncore) {
    const auto pmu =
        std::ranges::find_if(catalog.pmus, [&](const Pmu& one) { return one.answers_to(word); });
    is_uncore =
        pmu == catalog.pmus.end() ? !is_pmu_of_tasks(word) : pmu->kind == Pmu::Kind::kUncore;
  }
  return *is_uncore ? Scope::kUncore : Scope::kCore;
}

/// Vendors write for the whole machine. `first_event` is one of the metric's.
Result<Formula> for_scope(const FormulaStep& step, Scope scope, const std::string& first_event) {
  if (step.op == Op::kName && is_time_stamp_counter(step.name)) {
    // For a socket, each core or package whose count is in the sum has its ticks.
    return parse_formula(scope == Scope::kCore
                             ? "#system_tsc_freq * duration_time"
                             : fmt::format("#system_tsc_freq * duration_time * aggr_nr({})",
                                           escape_formula_name(first_event)));
  }
  if (scope == Scope::kUncore && step.op == Op::kLiteral && step.name.starts_with("num_")) {
    return parse_formula(step.name == "num_packages"
                             ? "1"
                             : fmt::format("#{} / #num_packages", escape_formula_name(step.name)));
  }
  return Formula{{step}};
}

}  // namespace

std::optional<std::pair<EventRequest, Scope>> find_listed(std::span<const GroupRequest> listed,
                                                          const std::string& label) {
  for (const GroupRequest& group : listed) {
    const auto event = std::ranges::find(group.events, label, &EventRequest::label);
    if (event != group.events.end()) return std::pair{*event, group.scope};
  }
  return std::nullopt;
}

std::string digest_of(std::string_view text) {
  // FNV-1a
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return fmt::format("{:012x}", (hash ^ hash >> 48) & 0xffffffffffff);
}

Result<PortableMetric> make_portable(MetricLibrary& library, const ChosenMetric& chosen,
                                     const Catalog& catalog, std::span<const GroupRequest> listed) {
  if (chosen.definition == nullptr) return library.unknown(chosen.name);
  auto written = library.write_out(*chosen.definition);
  PMU_TRY(written);
  PortableMetric metric{*std::move(written), chosen.name, chosen.definition->unit};
  metric.formula = simplify(metric.formula);

  std::map<Scope, std::string> first_events;
  for (const std::string& event : metric.formula.events()) {
    if (is_time_stamp_counter(event)) continue;
    const auto own = find_listed(listed, event);
    first_events.emplace(own ? own->second : scope_of_event(library, catalog, event), event);
  }
  if (first_events.empty()) {
    return Error{.reason = Reason::kNotSupported,
                 .cause = "its formula has no event",
                 .remedy = "leave it out"};
  }
  if (first_events.size() > 1) {
    return Error{.reason = Reason::kNotSupported,
                 .cause = fmt::format("it mixes {}, which is counted for a cgroup, with {}, which "
                                      "only a whole socket has",
                                      first_events[Scope::kCore], first_events[Scope::kUncore]),
                 .remedy = "count both events, and divide the machine's totals in a query"};
  }
  metric.scope = first_events.begin()->first;

  if (const double scale = chosen.definition->scale; scale != 1) {
    metric.formula.steps.insert(metric.formula.steps.end(),
                                {{.number = scale}, {.op = Op::kMultiply}});
  }
  const auto formula = substitute(metric.formula, [&](const FormulaStep& step) {
    return for_scope(step, metric.scope, first_events.begin()->second);
  });
  PMU_TRY(formula);
  metric.formula = simplify(*formula);
  metric.id = digest_of(to_text(metric.formula));
  return metric;
}

}  // namespace pmu
