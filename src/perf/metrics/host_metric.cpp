#include "perf/metrics/host_metric.h"

#include <fmt/core.h>

namespace pmu {

std::string constant_name(const FormulaStep& step) {
  if (step.op == Op::kLiteral) return "#" + step.name;
  return fmt::format("{}({})", syntax_of(step.op).text, step.name);
}

Error as_metric_problem(const std::string& metric, Error error) {
  if (!error.what.empty()) error.cause = fmt::format("{}: {}", error.what, error.cause);
  error.what = "cannot give the metric " + metric;
  return error;
}

}  // namespace pmu
