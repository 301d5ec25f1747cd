#include "perf/expression/formula.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>

namespace pmu {

std::vector<std::string> Formula::events() const {
  std::vector<std::string> names;
  std::set<std::string_view> seen;
  for (const FormulaStep& step : steps) {
    if (step.op == Op::kName && seen.insert(step.name).second) names.push_back(step.name);
  }
  return names;
}

std::optional<double> evaluate(const Formula& formula, const CountOf& count_of, double seconds) {
  if (formula.steps.empty()) return std::nullopt;
  const auto value =
      formula.reduce<double>([&](const FormulaStep& step, std::span<double> operands) -> double {
        if (!operands.empty()) return apply_op(step.op, operands);
        if (step.op == Op::kName) return count_of(step.name).value_or(NAN);
        if (step.op == Op::kDuration) return seconds;
        return step.op == Op::kNumber ? step.number : NAN;
      });
  // Adding 0 turns -0 into 0.
  return std::isfinite(value) ? std::optional{value + 0.0} : std::nullopt;
}

Result<Formula> substitute(const Formula& formula,
                           const std::function<Result<Formula>(const FormulaStep&)>& replace) {
  Formula result;
  for (const FormulaStep& step : formula.steps) {
    if (syntax_of(step.op).operands > 0) {
      result.steps.push_back(step);
      continue;
    }
    auto part = replace(step);
    PMU_TRY(part);
    std::ranges::move(part->steps, std::back_inserter(result.steps));
    if (result.steps.size() > kMaxFormulaSteps) break;
  }
  PMU_TRY(check_formula_limits(result));
  return result;
}

Formula simplify(const Formula& formula) {
  return formula.reduce<Formula>([](const FormulaStep& step, std::span<Formula> operands) {
    const auto is_number = [](const Formula& part) { return part.steps.back().op == Op::kNumber; };
    if (operands.empty()) return Formula{{step}};
    if (step.op == Op::kChoose && is_number(operands[1])) {
      const double condition = operands[1].steps.back().number;
      if (std::isnan(condition)) return std::move(operands[1]);
      return std::move(operands[condition != 0 ? 0 : 2]);
    }
    if (std::ranges::all_of(operands, is_number)) {
      std::vector<double> numbers;
      for (const Formula& part : operands) numbers.push_back(part.steps.back().number);
      return Formula{{{.number = apply_op(step.op, numbers)}}};
    }
    Formula whole = std::move(operands[0]);
    for (Formula& part : operands.subspan(1)) {
      std::ranges::move(part.steps, std::back_inserter(whole.steps));
    }
    whole.steps.push_back(step);
    return whole;
  });
}

Result<> check_formula_limits(const Formula& formula) {
  if (formula.steps.size() > kMaxFormulaSteps) {
    return Error{.reason = Reason::kLimit,
                 .cause = fmt::format("written out, the formula has more than {} operands and "
                                      "operators",
                                      kMaxFormulaSteps),
                 .remedy = "shorten it, or refer to other metrics less often"};
  }
  const auto depth =
      formula.reduce<std::size_t>([](const FormulaStep&, std::span<std::size_t> operands) {
        return 1 + (operands.empty() ? 0 : std::ranges::max(operands));
      });
  if (depth > kMaxFormulaDepth) return formula_too_deep();
  return {};
}

Error formula_too_deep() {
  return {.reason = Reason::kLimit,
          .cause = fmt::format("the formula is nested more than {} deep", kMaxFormulaDepth),
          .remedy = "use fewer levels of parentheses, operators and references"};
}

}  // namespace pmu
