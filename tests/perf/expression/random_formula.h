#pragma once

#include <fmt/core.h>

#include <random>
#include <string>
#include <vector>

#include "perf/expression/operations.h"

namespace pmu::test {

/// The text of a formula with any of the grammar's operators, over these operands and some numbers.
inline std::string random_formula(std::mt19937& random, const std::vector<std::string>& names,
                                  int depth) {
  const std::vector<std::string> numbers{"0", "1", "2.5", "7", "duration_time"};
  if (depth == 0 || random() % 8 == 0) {
    if (random() % 64 == 0) return "NaN";
    const auto& leaves = random() % 3 == 0 ? numbers : names;
    return leaves[random() % leaves.size()];
  }
  constexpr auto kFirst = static_cast<std::size_t>(Op::kNegate);
  const OpSyntax& syntax = kOpSyntax.at(kFirst + (random() % (kOpSyntax.size() - kFirst)));
  std::vector<std::string> parts(syntax.operands);
  for (std::string& part : parts) part = random_formula(random, names, depth - 1);
  if (syntax.op == Op::kNegate) return "-" + parts[0];
  if (syntax.op == Op::kChoose)
    return fmt::format("({} if {} else {})", parts[0], parts[1], parts[2]);
  return syntax.form == OpSyntax::Form::kCall
             ? fmt::format("{}({}, {})", syntax.text, parts[0], parts[1])
             : fmt::format("({} {} {})", parts[0], syntax.text, parts[1]);
}

}  // namespace pmu::test
