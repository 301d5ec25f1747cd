#include "exposition/rules/recording_rules.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/display/text.h"
#include "exposition/rules/metric_series.h"
#include "exposition/rules/promql.h"

namespace pmu {
namespace {

struct RuleVariant {
  const PortableMetric* metric;
  std::size_t formula;
};

std::string rule_text(std::string_view record, std::string_view label, const std::string& value,
                      std::string_view expr) {
  const std::string labels =
      label.empty() ? "" : fmt::format("        labels: {{{}: {}}}\n", label, json_string(value));
  return fmt::format("      - record: {}\n{}        expr: |\n          {}\n", record, labels, expr);
}

std::string any_of_events(const std::set<std::string>& events) {
  std::string pattern;
  for (const std::string& event : events) {
    if (!pattern.empty()) pattern += '|';
    for (const char character : event) {
      if (std::string_view{R"(\.+*?()|[]{}^$)"}.find(character) != std::string_view::npos)
        pattern += '\\';
      pattern += character;
    }
  }
  return json_string(pattern);
}

std::string inputs_expr(Scope scope, const std::set<std::string>& events) {
  if (scope == Scope::kCore) {
    return fmt::format("sum without (cpu) (rate(container_perf_events_total{{event=~{}}}[5m]))",
                       any_of_events(events));
  }
  // While one of its PMUs fails, the sum of the others would look like the whole socket.
  return fmt::format(
      "sum without (id, pmu) (rate(container_perf_uncore_events_total{{event=~{}}}[5m]))\n"
      R"(          unless on ({}, event) (pmu_exporter_event_up{{scope="uncore"}} == 0))",
      any_of_events(events), kNodeLabels);
}

bool is_same_everywhere(const PortableMetric& metric) {
  return !metric.uses_tables &&
         std::ranges::none_of(metric.formula.steps,
                              [](const FormulaStep& step) { return is_host_constant(step.op); });
}

std::string metric_expr(std::span<const RuleVariant> variants, PromqlWriter& writer) {
  std::vector<std::string> lines;
  for (const auto& [metric, formula] : variants) {
    std::string& line =
        lines.emplace_back(fmt::format("sum without (event) ({})", writer.write(formula)));
    if (variants.size() == 1 && is_same_everywhere(*metric)) continue;
    line += fmt::format("\n            and on ({}) {}{{metric={}, formula=\"{}\"}}", kNodeLabels,
                        kMetricInfo.name, json_string(metric->name), metric->id);
  }
  return fmt::to_string(fmt::join(lines, "\n          or\n          "));
}

std::string rules_of_scope(std::span<const PortableMetric> metrics, Scope scope) {
  const std::string_view level = scope == Scope::kCore ? "cgroup" : "socket";
  const std::string inputs = fmt::format("{}:pmu_metric_input:rate5m", level);
  const std::string parts = fmt::format("{}:pmu_metric_part:rate5m", level);
  PromqlWriter writer{inputs, parts};
  std::map<std::string, std::vector<RuleVariant>> by_name;
  for (const PortableMetric& metric : metrics) {
    if (metric.scope == scope)
      by_name[metric.name].push_back({&metric, writer.add(metric.formula)});
  }
  if (by_name.empty()) return {};

  std::string results;
  for (const auto& [name, variants] : by_name) {
    results += rule_text(fmt::format("{}:pmu_metric:rate5m", level), "metric", name,
                         metric_expr(variants, writer));
  }
  std::string text = rule_text(inputs, "", "", inputs_expr(scope, writer.events()));
  for (const PromqlWriter::Part& part : writer.parts()) {
    text += rule_text(parts, "event", part.key, part.expr);
  }
  return text + results;
}

}  // namespace

std::string recording_rules(std::span<const PortableMetric> metrics) {
  // One group, because Prometheus evaluates a group's rules in order and at one time.
  return "# Made by `pmu-exporter rules`. Make it again when the metrics or the tables change.\n"
         "groups:\n"
         "  - name: pmu-exporter.metrics\n"
         "    rules:\n" +
         rules_of_scope(metrics, Scope::kCore) + rules_of_scope(metrics, Scope::kUncore);
}

}  // namespace pmu
