#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "perf/expression/formula.h"

namespace pmu {

/// The labels that tell one exporter from another.
inline constexpr std::string_view kNodeLabels = "job, instance, node";

/// Turns formulas into PromQL over the recorded rates of their events, with the engine's meaning:
/// where that has no value, this has no series.
///
/// PromQL has no variables, and needs an operand of `min` or `if` twice. So a larger part that is
/// used more than once gets a rule of its own, and the text grows no faster than the formulas.
class PromqlWriter {
 public:
  struct Part {
    /// Its value of the label `event`.
    std::string key;
    std::string expr;
  };

  /// `inputs` has the rate of each `event`, and `parts` is to record the parts.
  PromqlWriter(std::string inputs, std::string parts)
      : inputs_name_(std::move(inputs)), parts_name_(std::move(parts)) {}

  /// Add them all before any is written.
  std::size_t add(const Formula& formula);
  /// Its series may have any value of the label `event`.
  std::string write(std::size_t formula);

  [[nodiscard]] const std::set<std::string>& events() const { return events_; }
  /// Of those written so far. Each needs only those before it.
  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }

 private:
  struct Term {
    FormulaStep step;
    std::vector<std::size_t> operands;
    std::size_t uses = 0;
    /// How many selectors it has, once it is written.
    std::size_t size = 0;
    std::string text;
  };

  std::size_t intern(const FormulaStep& step, std::vector<std::size_t> operands);
  [[nodiscard]] bool is_scalar(std::size_t term) const;
  const std::string& text_of(std::size_t term);
  std::string compose(const Term& term);
  std::string compose_leaf(const FormulaStep& step);
  std::string compose_binary(Op op, std::size_t left, std::size_t right);
  /// 1 for each cgroup or socket that has any input.
  std::string ones();
  std::string record(std::string key, std::string expr);

  std::string inputs_name_;
  std::string parts_name_;
  std::vector<Term> terms_;
  std::map<std::tuple<Op, std::string, std::vector<std::size_t>>, std::size_t> interned_;
  std::set<std::string> events_;
  std::vector<Part> parts_;
  std::set<std::string> keys_;
  std::string ones_;
};

}  // namespace pmu
