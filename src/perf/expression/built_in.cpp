#include "perf/expression/built_in.h"

#include <map>

namespace pmu {

const Formula& formula_of(const BuiltInMetric& metric) {
  static const auto kFormulas = [] {
    std::map<std::string_view, Formula> formulas;
    // Each refers only to those before it.
    const auto write_out = [&](const FormulaStep& step) -> Result<Formula> {
      const auto earlier = step.op == Op::kName ? formulas.find(step.name) : formulas.end();
      return earlier == formulas.end() ? Formula{{step}} : earlier->second;
    };
    for (const BuiltInMetric& one : kBuiltInMetrics) {
      formulas.emplace(one.name, *substitute(*parse_formula(one.expr), write_out));
    }
    return formulas;
  }();
  return kFormulas.at(metric.name);
}

}  // namespace pmu
