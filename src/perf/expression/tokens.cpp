#include "perf/expression/tokens.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "perf/expression/operations.h"

namespace pmu {
namespace {

using TokenKind = FormulaToken::Kind;

constexpr std::string_view kFormulaSpaces = " \t\r\n";

std::size_t skip_over(std::string_view text, std::string_view characters, std::size_t position) {
  return std::min(text.find_first_not_of(characters, position), text.size());
}

/// `begin` if no number starts there.
std::size_t end_of_number(std::string_view text, std::size_t begin) {
  constexpr std::string_view kDigits = "0123456789";
  const auto is_at = [&](std::size_t at, std::string_view characters) {
    return at < text.size() && characters.find(text[at]) != std::string_view::npos;
  };
  std::size_t end = skip_over(text, kDigits, begin);
  if (is_at(end, ".") && (end > begin || is_at(end + 1, kDigits))) {
    end = skip_over(text, kDigits, end + 1);
  }
  if (end == begin || !is_at(end, "eE")) return end;
  const std::size_t exponent = end + (is_at(end + 1, "+-") ? 2 : 1);
  return is_at(exponent, kDigits) ? skip_over(text, kDigits, exponent) : end;
}

FormulaToken read_name(std::string_view text, std::size_t begin) {
  FormulaToken token{.kind = TokenKind::kName, .begin = begin, .end = begin};
  for (; token.end < text.size(); ++token.end) {
    const char character = text[token.end];
    if (character == '\\' && token.end + 1 < text.size()) {
      token.text += text[++token.end];
    } else if (is_formula_name_character(character)) {
      token.text += character == '@' ? '/' : character;
    } else {
      break;
    }
  }
  return token;
}

}  // namespace

bool is_formula_name_character(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 ||
         std::string_view{"_.:@?"}.find(character) != std::string_view::npos;
}

FormulaToken next_formula_token(std::string_view text, std::size_t position) {
  const std::size_t begin = skip_over(text, kFormulaSpaces, position);
  if (begin == text.size()) return {.begin = begin, .end = begin};
  if (text[begin] == '#') {
    const FormulaToken name = read_name(text, begin + 1);
    if (!name.text.empty()) return {TokenKind::kLiteral, to_lower(name.text), begin, name.end};
  }

  // As in perf, the longer match wins: `1e9` is a number, and `4k_misses` a name.
  FormulaToken name = read_name(text, begin);
  if (const std::size_t end = end_of_number(text, begin); end > begin && end >= name.end) {
    return {TokenKind::kNumber, std::string{text.substr(begin, end - begin)}, begin, end};
  }
  if (!name.text.empty()) {
    const std::string_view written = text.substr(begin, name.end - begin);
    if (written == "else" || std::ranges::count(kOpSyntax, written, &OpSyntax::text) > 0) {
      name.kind = TokenKind::kSyntax;
    }
    return name;
  }

  const std::size_t length = std::max<std::size_t>(utf8_character_length(text.substr(begin)), 1);
  FormulaToken sign{TokenKind::kSyntax, std::string{text.substr(begin, length)}, begin,
                    begin + length};
  // Intel's files write `> =`.
  const std::size_t after = skip_over(text, kFormulaSpaces, sign.end);
  if ((sign.text == "<" || sign.text == ">") && text.substr(after, 1) == "=") {
    sign.text += '=';
    sign.end = after + 1;
  }
  return sign;
}

}  // namespace pmu
