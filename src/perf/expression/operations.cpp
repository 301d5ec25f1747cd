#include "perf/expression/operations.h"

#include <algorithm>
#include <cmath>

namespace pmu {
namespace {

double apply_binary(Op op, double left, double right) {
  const auto truth = [](bool holds) { return holds ? 1.0 : 0.0; };
  switch (op) {
    case Op::kOr:
      return truth(left != 0 || right != 0);
    case Op::kXor:
      return truth((left != 0) != (right != 0));
    case Op::kAnd:
      return truth(left != 0 && right != 0);
    case Op::kLess:
      return truth(left < right);
    case Op::kGreater:
      return truth(left > right);
    case Op::kAtMost:
      return truth(left <= right);
    case Op::kAtLeast:
      return truth(left >= right);
    case Op::kAdd:
      return left + right;
    case Op::kSubtract:
      return left - right;
    case Op::kMultiply:
      return left * right;
    case Op::kDivide:
      return right == 0 ? NAN : left / right;
    case Op::kRemainder:
      return std::fmod(std::trunc(left), std::trunc(right));
    case Op::kMin:
      return std::min(left, right);
    case Op::kMax:
      return std::max(left, right);
    case Op::kRatio:
      return right == 0 ? 0 : left / right;
    default:
      return NAN;
  }
}

}  // namespace

double apply_op(Op op, std::span<const double> operands) {
  if (op == Op::kNegate) return -operands[0];
  if (std::isnan(operands[1])) return NAN;
  if (op == Op::kChoose) return operands[1] != 0 ? operands[0] : operands[2];
  if (std::isnan(operands[0])) return NAN;
  const double value = apply_binary(op, operands[0], operands[1]);
  return std::isfinite(value) ? value : NAN;
}

}  // namespace pmu
