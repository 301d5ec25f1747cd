#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "base/text.h"
#include "perf/expression/formula.h"
#include "perf/expression/tokens.h"

namespace pmu {
namespace {

class FormulaParser {
 public:
  explicit FormulaParser(std::string_view text)
      : text_(text), token_(next_formula_token(text, 0)) {}

  Result<Formula> parse() {
    PMU_TRY(conditional(1));
    if (token_.kind != Kind::kEnd) return expected("an operator");
    PMU_TRY(check_formula_limits(formula_));
    return std::move(formula_);
  }

 private:
  using Kind = FormulaToken::Kind;
  using Form = OpSyntax::Form;

  Result<> conditional(std::size_t depth) {
    std::size_t choices = 0;
    PMU_TRY(binary(1, depth));
    for (; accept("if"); ++choices) {
      PMU_TRY(binary(1, depth));
      PMU_TRY(expect("else"));
      PMU_TRY(binary(1, depth));
    }
    formula_.steps.insert(formula_.steps.end(), choices, {.op = Op::kChoose});
    return {};
  }

  Result<> binary(int weakest, std::size_t depth) {
    PMU_TRY(operand(depth));
    for (const OpSyntax* infix = syntax_here(Form::kInfix);
         infix != nullptr && infix->precedence >= weakest; infix = syntax_here(Form::kInfix)) {
      advance();
      PMU_TRY(binary(infix->precedence + 1, depth));
      formula_.steps.push_back({.op = infix->op});
    }
    return {};
  }

  Result<> operand(std::size_t depth) {
    if (depth > kMaxFormulaDepth) return formula_too_deep();
    if (formula_.steps.size() > kMaxFormulaSteps) return check_formula_limits(formula_);
    if (accept("-")) {
      PMU_TRY(operand(depth + 1));
      return add({.op = Op::kNegate});
    }
    if (accept("(")) {
      PMU_TRY(conditional(depth + 1));
      return expect(")");
    }
    if (const OpSyntax* function = syntax_here(Form::kCall)) return call(function->op, depth);
    if (const OpSyntax* function = syntax_here(Form::kOfName)) return call_on_name(function->op);
    if (accept(syntax_of(Op::kDuration).text)) return add({.op = Op::kDuration});
    if (accept("NaN")) return add({.number = NAN});
    if (token_.kind == Kind::kName) return add({.op = Op::kName, .name = advance()});
    if (token_.kind == Kind::kLiteral) return add({.op = Op::kLiteral, .name = advance()});
    if (token_.kind != Kind::kNumber) return expected("a number, a name or \"(\"");
    const auto number = parse_real(token_.text);
    if (!number) return expected("a number that 64 bits can hold");
    advance();
    return add({.number = *number});
  }

  Result<> call(Op function, std::size_t depth) {
    advance();
    for (const std::string_view before : {"(", ","}) {
      PMU_TRY(expect(before));
      PMU_TRY(conditional(depth + 1));
    }
    PMU_TRY(expect(")"));
    return add({.op = function});
  }

  Result<> call_on_name(Op function) {
    advance();
    PMU_TRY(expect("("));
    if (token_.kind != Kind::kName) return expected("a name");
    formula_.steps.push_back({.op = function, .name = advance()});
    return expect(")");
  }

  [[nodiscard]] const OpSyntax* syntax_here(Form form) const {
    const auto* found = std::ranges::find_if(kOpSyntax, [&](const OpSyntax& syntax) {
      return token_.kind == Kind::kSyntax && syntax.form == form && syntax.text == token_.text;
    });
    return found == kOpSyntax.end() ? nullptr : found;
  }

  Result<> add(FormulaStep step) {
    formula_.steps.push_back(std::move(step));
    return {};
  }

  /// Returns the text of the token that it leaves.
  std::string advance() {
    return std::exchange(token_, next_formula_token(text_, token_.end)).text;
  }

  bool accept(std::string_view syntax) {
    if (token_.kind != Kind::kSyntax || token_.text != syntax) return false;
    advance();
    return true;
  }

  Result<> expect(std::string_view syntax) {
    if (accept(syntax)) return {};
    return expected(fmt::format("\"{}\"", syntax));
  }

  [[nodiscard]] Error expected(std::string_view wanted) const {
    constexpr std::size_t kLongestQuote = 40;
    const std::string_view found =
        text_.substr(token_.begin, std::min(token_.end - token_.begin, kLongestQuote));
    return {.reason = Reason::kInvalidInput,
            .cause = found.empty()
                         ? fmt::format("the formula ends where it needs {}", wanted)
                         : fmt::format("the formula has \"{}\" at character {}, where it needs {}",
                                       to_valid_utf8(found), token_.begin + 1, wanted),
            .remedy = R"(write it as perf does: in a name, / is @, and - , = are \- \, \=)"};
  }

  std::string_view text_;
  FormulaToken token_;
  Formula formula_;
};

}  // namespace

Result<Formula> parse_formula(std::string_view text) {
  return FormulaParser{text}.parse();
}

}  // namespace pmu
