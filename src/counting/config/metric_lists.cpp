#include "counting/config/metric_lists.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "counting/config/assign.h"
#include "perf/metrics/host_literals.h"
#include "perf/metrics/metric_library.h"

namespace pmu {
namespace {

constexpr std::size_t kMostMetrics = 1024;
constexpr std::size_t kMostCustomMetrics = 256;

Result<std::vector<std::string>> read_metric_names(const Field& list) {
  std::vector<std::string> names;
  for (const Field& item : list.items()) {
    const auto text = item.text();
    PMU_TRY(text);
    // As after perf's -M.
    for (const std::string_view name : split(*text, ',')) {
      if (trim(name).empty()) return item.error("a name is empty", "name a metric, such as ipc");
      if (names.size() == kMostMetrics) {
        return item.error(fmt::format("more metrics than the limit of {}", kMostMetrics),
                          "list fewer, or name their groups");
      }
      names.emplace_back(trim(name));
    }
  }
  return names;
}

Result<std::string> read_metric_name(const Field& field) {
  constexpr std::size_t kLongestName = 128;
  const auto text = field.text();
  PMU_TRY(text);
  const std::string_view name = trim(*text);
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '.' || letter == '-';
  };
  if (!name.empty() && name.size() <= kLongestName && std::ranges::all_of(name, is_plain))
    return std::string{name};
  return field.error(fmt::format("\"{}\" is not a metric's name", name),
                     fmt::format("use up to {} ASCII letters, digits and _ . -", kLongestName));
}

Result<std::string> read_expr(const Field& field) {
  auto text = field.text();
  PMU_TRY(text);
  const auto formula = parse_formula(*text);
  if (!formula) return field.error(formula.error());
  for (const FormulaStep& step : formula->steps) {
    const auto known = step.op == Op::kLiteral ? check_literal(step.name) : Result<>{};
    if (!known) return field.error(known.error());
  }
  if (formula->events().empty())
    return field.error("the formula has no event", "name an event or another metric in it");
  return text;
}

Result<CustomMetric> read_custom_metric(const Field& entry) {
  if (entry.node().kind == Node::Kind::kMap) {
    // In YAML's `{a: b}` form a comma ends the formula, and its rest becomes a key.
    const auto& children = entry.node().children;
    const auto rest = std::ranges::find_if(children, [](const Node& child) {
      return child.kind == Node::Kind::kNull && child.key.find_first_of(")@") != std::string::npos;
    });
    if (rest != children.end())
      return entry.error("YAML cuts the formula at its comma", "put it in single quotes");
  }
  PMU_TRY(entry.expect_keys({"name", "expr"}));
  const auto name_field = entry.find("name");
  const auto expr_field = entry.find("expr");
  if (!name_field || !expr_field) {
    return entry.error(fmt::format("the metric has no {}", name_field ? "expr" : "name"),
                       "write {name: cpi, expr: 'cycles / instructions'}");
  }
  auto name = read_metric_name(*name_field);
  PMU_TRY(name);
  auto expr = read_expr(*expr_field);
  PMU_TRY(expr);
  return CustomMetric{*std::move(name), *std::move(expr)};
}

Result<std::vector<CustomMetric>> read_custom_metrics(const Field& list) {
  const std::vector<Field> entries = list.items();
  if (entries.size() > kMostCustomMetrics) {
    return list.error(fmt::format("more metrics than the limit of {}", kMostCustomMetrics),
                      "define fewer");
  }
  std::vector<CustomMetric> metrics;
  std::map<std::string, int> lines;
  for (const Field& entry : entries) {
    auto metric = read_custom_metric(entry);
    PMU_TRY(metric);
    const auto [first, is_new] = lines.emplace(to_lower(metric->name), entry.node().line);
    if (!is_new) {
      return entry.error(
          fmt::format("{} is already defined on line {}", metric->name, first->second),
          "give each metric a name of its own");
    }
    metrics.push_back(*std::move(metric));
  }
  MetricLibrary library{metrics, {}};
  const std::vector<ChosenMetric> chosen = library.choose({});
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const auto written = library.write_out(*chosen[i].definition);
    if (!written) return entries[i].error(written.error());
  }
  return metrics;
}

}  // namespace

Result<MetricSettings> read_metrics(const Field& root) {
  MetricSettings settings;
  PMU_TRY(assign(root, "metrics", settings.names, read_metric_names));
  PMU_TRY(assign(root, "custom_metrics", settings.custom, read_custom_metrics));
  return settings;
}

}  // namespace pmu
