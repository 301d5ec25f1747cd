#include <fmt/core.h>

#include <cmath>

#include "perf/expression/formula.h"
#include "perf/expression/tokens.h"

namespace pmu {
namespace {

struct Printed {
  std::string text;
  int precedence = OpSyntax::kTightest;

  /// As the operand of something that binds this tightly.
  std::string within(int least) {
    return precedence >= least ? std::move(text) : fmt::format("({})", text);
  }
};

std::string print_step(const FormulaStep& step, std::span<Printed> operands) {
  const OpSyntax& syntax = syntax_of(step.op);
  switch (syntax.form) {
    case OpSyntax::Form::kOfName:
      return fmt::format("{}({})", syntax.text, escape_formula_name(step.name));
    case OpSyntax::Form::kCall:
      return fmt::format("{}({}, {})", syntax.text, operands[0].text, operands[1].text);
    case OpSyntax::Form::kInfix:
      return operands[0].within(syntax.precedence) +
             fmt::format(" {} {}", syntax.text, operands[1].within(syntax.precedence + 1));
    case OpSyntax::Form::kOwn:
      break;
  }
  switch (step.op) {
    case Op::kNumber:
      return std::isnan(step.number) ? "NaN" : fmt::format("{}", step.number);
    case Op::kName:
      return escape_formula_name(step.name);
    case Op::kLiteral:
      return "#" + escape_formula_name(step.name);
    case Op::kNegate:
      return "-" + operands[0].within(syntax.precedence);
    case Op::kChoose:
      return fmt::format("{} if {} else {}", operands[0].within(1), operands[1].within(1),
                         operands[2].text);
    default:
      return std::string{syntax.text};
  }
}

}  // namespace

std::string escape_formula_name(std::string_view name) {
  std::string text;
  for (const char character : name) {
    if (character == '@' || (character != '/' && !is_formula_name_character(character)))
      text += '\\';
    text += character == '/' ? '@' : character;
  }
  // It might read as a number, or as a word of the grammar.
  return next_formula_token(text, 0).kind == FormulaToken::Kind::kName ? text : '\\' + text;
}

std::string to_text(const Formula& formula) {
  if (formula.steps.empty()) return {};
  return formula
      .reduce<Printed>([](const FormulaStep& step, std::span<Printed> operands) {
        return Printed{print_step(step, operands), syntax_of(step.op).precedence};
      })
      .text;
}

}  // namespace pmu
