#include "views/formulas/figures.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/display/text.h"
#include "base/text.h"
#include "perf/events/units.h"
#include "perf/expression/built_in.h"

namespace pmu {
namespace {

constexpr std::string_view kCycles = "cycles cpu-cycles";
/// Events that may stand in for the first of their row, in a built-in metric.
constexpr auto kSpellings =
    std::to_array<std::string_view>({kCycles, kClockEvents, "branches branch-instructions"});

/// The default events have to fit into 80 columns.
std::string rate_title(const std::string& event) {
  if (event == "context-switches") return "switches/s";
  if (event == "cpu-migrations") return "migrations/s";
  if (event == "page-faults") return "faults/s";
  return for_terminal(event) + "/s";
}

std::optional<std::size_t> find_spelling(std::span<const std::string> events,
                                         std::string_view spellings) {
  for (const std::string_view spelling : words(spellings)) {
    const auto found = std::ranges::find(events, spelling);
    if (found != events.end()) return found - events.begin();
  }
  return std::nullopt;
}

std::optional<Figure> built_in_figure(const BuiltInMetric& metric,
                                      std::span<const std::string> events) {
  const auto decide = [&](const FormulaStep& step) -> Result<Formula> {
    if (step.op != Op::kHasEvent) return Formula{{step}};
    return Formula{{{.number = find_spelling(events, step.name) ? 1.0 : 0.0}}};
  };
  Figure figure{.key = std::string{metric.name},
                .title = std::string{metric.title},
                .kind = metric.is_share ? Figure::Kind::kShare : Figure::Kind::kNumber,
                .formula = simplify(*substitute(formula_of(metric), decide))};
  for (const std::string& name : figure.formula.events()) {
    const auto* row = std::ranges::find(
        kSpellings, name, [](std::string_view spellings) { return words(spellings).front(); });
    const auto position = find_spelling(events, row == kSpellings.end() ? name : *row);
    if (!position) return std::nullopt;
    figure.inputs.emplace_back(name, *position);
  }
  return figure;
}

Figure rate_figure(const std::string& event, std::size_t position) {
  return {
      .key = event,
      .title = rate_title(event),
      .formula = {{{.op = Op::kName, .name = event}, {.op = Op::kDuration}, {.op = Op::kDivide}}},
      .inputs = {{event, position}}};
}

/// The built-in metrics and the config's, which come first but for the CPUs in use.
std::vector<Figure> formula_figures(std::span<const std::string> events,
                                    std::span<const NamedFormula> metrics) {
  std::vector<Figure> figures;
  const auto add = [&](std::optional<Figure> figure) {
    if (figure && std::ranges::count(figures, figure->key, &Figure::key) == 0)
      figures.push_back(*std::move(figure));
  };
  for (const NamedFormula& metric : metrics) add(figure_of(metric, events));
  for (const BuiltInMetric& metric : kBuiltInMetrics) add(built_in_figure(metric, events));
  std::stable_partition(figures.begin(), figures.end(),
                        [](const Figure& figure) { return figure.key == "cpus"; });
  return figures;
}

}  // namespace

std::optional<double> Figure::value(std::span<const std::optional<double>> counts,
                                    double seconds) const {
  const auto count_of = [&](const std::string& name) {
    return counts[std::ranges::find(inputs, name, &decltype(inputs)::value_type::first)->second];
  };
  return evaluate(formula, count_of, seconds);
}

std::string Figure::show(std::optional<double> value) const {
  if (!value) return "-";
  if (kind == Kind::kRate || kind == Kind::kLevel) return with_si_prefix(*value);
  if (kind == Kind::kMetric) {
    if (std::abs(*value) < 1000) return fmt::format("{:.3g}", *value);
    return (*value < 0 ? "-" : "") + with_si_prefix(std::abs(*value));
  }
  return kind == Kind::kShare ? fmt::format("{:.1f}%", *value * 100)
                              : fmt::format("{:.2f}", *value);
}

std::optional<Figure> figure_of(const NamedFormula& metric, std::span<const std::string> events) {
  if (auto built_in = find_formula(metric.name, events);
      built_in && to_text(built_in->formula) == to_text(metric.formula)) {
    return built_in;
  }
  Figure figure{.key = metric.name,
                .title = for_terminal(metric.unit == "%" ? metric.name + "%" : metric.name),
                .kind = Figure::Kind::kMetric,
                .formula = metric.formula};
  for (const std::string& name : metric.formula.events()) {
    const auto found = std::ranges::find(events, name);
    if (found == events.end()) return std::nullopt;
    figure.inputs.emplace_back(name, found - events.begin());
  }
  if (figure.inputs.empty()) return std::nullopt;
  return figure;
}

std::vector<Figure> figures_for(std::span<const std::string> events,
                                std::span<const NamedFormula> metrics) {
  std::vector<Figure> figures = formula_figures(events, metrics);
  std::vector<bool> in_a_formula(events.size());
  for (const Figure& figure : figures) {
    for (const auto& [name, position] : figure.inputs) in_a_formula[position] = true;
  }
  // The order of the events may differ from one scrape to the next.
  std::vector<std::size_t> by_name(events.size());
  std::iota(by_name.begin(), by_name.end(), 0);
  std::ranges::sort(by_name, {}, [&](std::size_t event) { return events[event]; });
  const auto clock = find_spelling(events, kClockEvents);
  for (const bool shown_already : {false, true}) {
    for (const std::size_t event : by_name) {
      if (in_a_formula[event] != shown_already || event == clock) continue;
      figures.push_back(rate_figure(events[event], event));
    }
  }
  return figures;
}

std::optional<Figure> find_formula(std::string_view key, std::span<const std::string> events) {
  const auto* metric = std::ranges::find(kBuiltInMetrics, key, &BuiltInMetric::name);
  return metric == kBuiltInMetrics.end() ? std::nullopt : built_in_figure(*metric, events);
}

std::optional<std::size_t> find_load_event(std::span<const std::string> events) {
  const auto clock = find_spelling(events, kClockEvents);
  return clock ? clock : find_spelling(events, kCycles);
}

}  // namespace pmu
