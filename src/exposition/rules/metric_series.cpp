#include "exposition/rules/metric_series.h"

namespace pmu {
namespace {

constexpr Family kMetricExpr{"pmu_exporter_metric_expr_info", MetricType::kGauge,
                             "A metric of cgroups in perf's grammar, in parts from 0."};

/// Hosted Prometheus services refuse a label of more than 2,048 bytes.
constexpr std::size_t kUsualPartLength = 1024;

void describe_expr(OwnMetrics& series, const HostMetric& metric) {
  const std::string text = to_text(metric.formula);
  for (std::size_t begin = 0, part = 0; begin < text.size(); ++part) {
    const std::size_t end = std::min(text.find(' ', begin + kUsualPartLength), text.size());
    series.set(kMetricExpr,
               {{"metric", metric.name},
                {"part", std::to_string(part)},
                {"expr", text.substr(begin, end - begin)}},
               1);
    begin = end;
  }
}

}  // namespace

void describe_formulas(OwnMetrics& series, const HostMetrics& host) {
  for (const HostMetric& metric : host.metrics) {
    if (metric.problem) continue;
    series.set(kMetricInfo,
               {{"metric", metric.name},
                {"scope", std::string{name_of(metric.scope)}},
                {"formula", metric.id},
                {"unit", metric.unit}},
               1);
    if (metric.scope == Scope::kCore) describe_expr(series, metric);
  }
  for (const auto& [name, value] : host.constants) {
    series.set(kMetricConstant, {{"constant", name}}, value);
  }
}

}  // namespace pmu
