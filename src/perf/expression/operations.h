#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

namespace pmu {

enum class Op {
  kNumber,
  /// An event, or until references are expanded, another metric.
  kName,
  kDuration,
  // What the host decides: `#smt_on`, and the functions of a name.
  kLiteral,
  kHasEvent,
  kSourceCount,
  kAggrNr,
  kCpuid,
  kNegate,
  kOr,
  kXor,
  kAnd,
  kLess,
  kGreater,
  kAtMost,
  kAtLeast,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kRemainder,
  kMin,
  kMax,
  kRatio,
  /// `A if B else C`
  kChoose,
};

struct OpSyntax {
  enum class Form { kOwn, kOfName, kInfix, kCall };
  static constexpr int kTightest = 7;

  Op op;
  Form form;
  std::string_view text;
  std::size_t operands = 0;
  int precedence = kTightest;
};

/// In the order of `Op`.
inline constexpr auto kOpSyntax = std::to_array<OpSyntax>({
    {Op::kNumber, OpSyntax::Form::kOwn, "NaN"},
    {Op::kName, OpSyntax::Form::kOwn, ""},
    {Op::kDuration, OpSyntax::Form::kOwn, "duration_time"},
    {Op::kLiteral, OpSyntax::Form::kOwn, "#"},
    {Op::kHasEvent, OpSyntax::Form::kOfName, "has_event"},
    {Op::kSourceCount, OpSyntax::Form::kOfName, "source_count"},
    {Op::kAggrNr, OpSyntax::Form::kOfName, "aggr_nr"},
    {Op::kCpuid, OpSyntax::Form::kOfName, "strcmp_cpuid_str"},
    {Op::kNegate, OpSyntax::Form::kOwn, "-", 1},
    {Op::kOr, OpSyntax::Form::kInfix, "|", 2, 1},
    {Op::kXor, OpSyntax::Form::kInfix, "^", 2, 2},
    {Op::kAnd, OpSyntax::Form::kInfix, "&", 2, 3},
    {Op::kLess, OpSyntax::Form::kInfix, "<", 2, 4},
    {Op::kGreater, OpSyntax::Form::kInfix, ">", 2, 4},
    {Op::kAtMost, OpSyntax::Form::kInfix, "<=", 2, 4},
    {Op::kAtLeast, OpSyntax::Form::kInfix, ">=", 2, 4},
    {Op::kAdd, OpSyntax::Form::kInfix, "+", 2, 5},
    {Op::kSubtract, OpSyntax::Form::kInfix, "-", 2, 5},
    {Op::kMultiply, OpSyntax::Form::kInfix, "*", 2, 6},
    {Op::kDivide, OpSyntax::Form::kInfix, "/", 2, 6},
    {Op::kRemainder, OpSyntax::Form::kInfix, "%", 2, 6},
    {Op::kMin, OpSyntax::Form::kCall, "min", 2},
    {Op::kMax, OpSyntax::Form::kCall, "max", 2},
    {Op::kRatio, OpSyntax::Form::kCall, "d_ratio", 2},
    {Op::kChoose, OpSyntax::Form::kOwn, "if", 3, 0},
});

constexpr const OpSyntax& syntax_of(Op op) {
  return kOpSyntax.at(static_cast<std::size_t>(op));
}

constexpr bool is_host_constant(Op op) {
  return op == Op::kLiteral || syntax_of(op).form == OpSyntax::Form::kOfName;
}

/// For an operation that has operands. NaN stands for no value, and gives none unless it is the
/// branch that a choice does not take.
double apply_op(Op op, std::span<const double> operands);

}  // namespace pmu
