#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "perf/expression/operations.h"

namespace pmu {

// Both hold for a formula with its references written out. A sum of N terms is N deep.
inline constexpr std::size_t kMaxFormulaDepth = 256;
inline constexpr std::size_t kMaxFormulaSteps = 16384;

struct FormulaStep {
  Op op = Op::kNumber;
  double number = 0;
  /// Without escapes, and with `/` for `@`. A literal's is in lower case, without the `#`.
  std::string name;
};

/// An expression of perf's metric grammar.
struct Formula {
  /// Each comes after its operands, so nothing that walks a formula needs recursion.
  std::vector<FormulaStep> steps;

  /// The names in it, each once, in the order of the text.
  [[nodiscard]] std::vector<std::string> events() const;

  /// What `combine(step, operands)` makes of the last step. There must be one.
  template <typename Value, typename Combine>
  [[nodiscard]] Value reduce(const Combine& combine) const {
    std::vector<Value> stack;
    for (const FormulaStep& step : steps) {
      const std::size_t count = syntax_of(step.op).operands;
      Value value = combine(step, std::span{stack}.last(count));
      stack.resize(stack.size() - count);
      stack.push_back(std::move(value));
    }
    return std::move(stack.back());
  }
};

// The errors here have a cause and a remedy, but no `what`.

Result<Formula> parse_formula(std::string_view text);
std::string to_text(const Formula& formula);
/// A name as a formula writes it.
std::string escape_formula_name(std::string_view name);

using CountOf = std::function<std::optional<double>(const std::string& event)>;

/// Empty if it needs a count that is missing or a constant of the host, or if it divides by 0.
std::optional<double> evaluate(const Formula& formula, const CountOf& count_of, double seconds);

/// Puts what `replace` gives in the place of each step without operands.
Result<Formula> substitute(const Formula& formula,
                           const std::function<Result<Formula>(const FormulaStep&)>& replace);

/// Works out what depends on numbers alone, and drops the branches that are never taken.
Formula simplify(const Formula& formula);

Result<> check_formula_limits(const Formula& formula);
Error formula_too_deep();

}  // namespace pmu
