#pragma once

#include <string>
#include <string_view>

namespace pmu {

struct FormulaToken {
  enum class Kind {
    kEnd,
    kNumber,
    kName,
    /// `#smt_on`
    kLiteral,
    /// An operator, a bracket, a word of the grammar, or a character that it does not have.
    kSyntax,
  };

  Kind kind = Kind::kEnd;
  /// A name is without its escapes.
  std::string text;
  /// Where it stands in the formula.
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// The first token at or after `position`.
FormulaToken next_formula_token(std::string_view text, std::size_t position);

/// Whether it may stand in a name without a backslash.
bool is_formula_name_character(char character);

}  // namespace pmu
