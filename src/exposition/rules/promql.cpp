#include "exposition/rules/promql.h"

#include <fmt/core.h>

#include <cmath>

#include "base/display/text.h"
#include "exposition/rules/metric_series.h"
#include "perf/metrics/portable_metric.h"

namespace pmu {
namespace {

/// A part with fewer selectors costs less to repeat than to store.
constexpr std::size_t kLeastRecordedPart = 6;

struct Operand {
  std::string text;
  bool is_scalar = false;
};

Operand combine(const Operand& left, std::string_view op, const Operand& right) {
  const bool are_vectors = !left.is_scalar && !right.is_scalar;
  return {fmt::format("({} {} {}{})", left.text, op, are_vectors ? "ignoring (event) " : "",
                      right.text),
          left.is_scalar && right.is_scalar};
}

Operand with_number(const Operand& left, std::string_view op, std::string number) {
  return combine(left, op, {std::move(number), true});
}

Operand truncated(const Operand& value) {
  return combine(value, "-", with_number(value, "%", "1"));
}

Operand truth_of(const Operand& value) {
  return with_number(value, "!= bool", "0");
}

/// Whether the PromQL for an operation has this operand twice.
bool is_repeated(Op op, std::size_t operand) {
  return op == Op::kMin || op == Op::kMax || op == Op::kRemainder ||
         ((op == Op::kRatio || op == Op::kChoose) && operand == 1);
}

Operand extreme(Op op, const Operand& left, const Operand& right) {
  if (left.is_scalar || right.is_scalar) {
    return {fmt::format("{}({}, {})", op == Op::kMin ? "clamp_max" : "clamp_min",
                        (left.is_scalar ? right : left).text,
                        (left.is_scalar ? left : right).text)};
  }
  const std::string_view wins = op == Op::kMin ? "<=" : ">=";
  return combine(combine(left, wins, right), "or", combine(right, wins, left));
}

Operand nonzero(const Operand& divisor) {
  return divisor.is_scalar ? divisor : with_number(divisor, "!=", "0");
}

}  // namespace

std::size_t PromqlWriter::add(const Formula& formula) {
  // The inputs are rates, so the time is one second.
  Formula per_second = formula;
  for (FormulaStep& step : per_second.steps) {
    if (step.op == Op::kDuration) step = {.number = 1};
  }
  const auto whole =
      simplify(per_second)
          .reduce<std::size_t>([&](const FormulaStep& step, std::span<std::size_t> operands) {
            return intern(step, {operands.begin(), operands.end()});
          });
  ++terms_[whole].uses;
  return whole;
}

std::size_t PromqlWriter::intern(const FormulaStep& step, std::vector<std::size_t> operands) {
  const std::string name = step.op == Op::kNumber ? fmt::format("{}", step.number) : step.name;
  const auto [entry, is_new] = interned_.try_emplace({step.op, name, operands}, terms_.size());
  if (!is_new) return entry->second;
  if (step.op == Op::kName) events_.insert(step.name);
  for (std::size_t i = 0; i < operands.size(); ++i) {
    terms_[operands[i]].uses += is_repeated(step.op, i) ? 2 : 1;
  }
  terms_.push_back({.step = step, .operands = std::move(operands)});
  return entry->second;
}

bool PromqlWriter::is_scalar(std::size_t term) const {
  return terms_[term].step.op == Op::kNumber && !std::isnan(terms_[term].step.number);
}

std::string PromqlWriter::write(std::size_t formula) {
  return is_scalar(formula) ? fmt::format("({} * {})", ones(), text_of(formula)) : text_of(formula);
}

const std::string& PromqlWriter::text_of(std::size_t term) {
  Term& own = terms_[term];
  if (!own.text.empty()) return own.text;
  own.text = compose(own);
  own.size = own.operands.empty() && !is_scalar(term) ? 1 : 0;
  for (std::size_t i = 0; i < own.operands.size(); ++i) {
    own.size += terms_[own.operands[i]].size * (is_repeated(own.step.op, i) ? 2 : 1);
  }
  if (own.uses > 1 && own.size >= kLeastRecordedPart) {
    own.text = record(digest_of(own.text), own.text);
    own.size = 1;
  }
  return own.text;
}

std::string PromqlWriter::compose(const Term& term) {
  const std::vector<std::size_t>& operands = term.operands;
  if (operands.empty()) return compose_leaf(term.step);
  if (term.step.op == Op::kNegate) return fmt::format("(-1 * {})", text_of(operands[0]));
  if (term.step.op != Op::kChoose) return compose_binary(term.step.op, operands[0], operands[1]);
  const Operand condition{write(operands[1])};
  const Operand taken = combine({write(operands[0])}, "and", with_number(condition, "!=", "0"));
  const Operand other = combine({write(operands[2])}, "and", with_number(condition, "==", "0"));
  return combine(taken, "or", other).text;
}

std::string PromqlWriter::compose_leaf(const FormulaStep& step) {
  if (step.op == Op::kName)
    return fmt::format("{}{{event={}}}", inputs_name_, json_string(step.name));
  if (step.op != Op::kNumber) {
    return fmt::format("({0} * on ({1}) group_left () max by ({1}) ({2}{{constant={3}}}))", ones(),
                       kNodeLabels, kMetricConstant.name, json_string(constant_name(step)));
  }
  return std::isnan(step.number) ? fmt::format("({} < 0)", ones()) : fmt::format("{}", step.number);
}

std::string PromqlWriter::compose_binary(Op op, std::size_t left, std::size_t right) {
  const Operand a{text_of(left), is_scalar(left)};
  // A divisor that may be 0 must be a vector, so that it can be filtered.
  const bool divides = op == Op::kDivide || op == Op::kRatio || op == Op::kRemainder;
  const double number = terms_[right].step.number;
  const bool may_be_zero = divides && (op == Op::kRemainder ? std::trunc(number) : number) == 0;
  const Operand b =
      is_scalar(right) && !may_be_zero ? Operand{text_of(right), true} : Operand{write(right)};
  switch (op) {
    case Op::kOr:
      return truth_of(combine(truth_of(a), "+", truth_of(b))).text;
    case Op::kXor:
      return combine(truth_of(a), "!= bool", truth_of(b)).text;
    case Op::kAnd:
      return combine(truth_of(a), "*", truth_of(b)).text;
    case Op::kLess:
    case Op::kGreater:
    case Op::kAtMost:
    case Op::kAtLeast:
      return combine(a, fmt::format("{} bool", syntax_of(op).text), b).text;
    case Op::kDivide:
      return combine(a, "/", nonzero(b)).text;
    case Op::kRemainder:
      return combine(truncated(a), "%", nonzero(truncated(b))).text;
    case Op::kMin:
    case Op::kMax:
      return extreme(op, a, b).text;
    case Op::kRatio: {
      if (b.is_scalar) return combine(a, "/", b).text;
      const Operand infinite = with_number(with_number(b, "==", "0"), "+", "Inf");
      return combine(a, "/", combine(nonzero(b), "or", infinite)).text;
    }
    default:
      return combine(a, syntax_of(op).text, b).text;
  }
}

std::string PromqlWriter::ones() {
  if (ones_.empty()) ones_ = record("1", fmt::format("group without (event) ({})", inputs_name_));
  return ones_;
}

std::string PromqlWriter::record(std::string key, std::string expr) {
  std::string selector = fmt::format(R"({}{{event="{}"}})", parts_name_, key);
  if (keys_.insert(key).second) parts_.push_back({std::move(key), std::move(expr)});
  return selector;
}

}  // namespace pmu
