#include "perf/expression/formula.h"

#include <gmock/gmock.h>

#include <map>
#include <random>

#include "perf/expression/built_in.h"
#include "perf/expression/random_formula.h"
#include "support/results.h"

namespace pmu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::optional<double> value_of_formula(const Formula& formula) {
  const std::map<std::string, double> counts{{"a", 6}, {"b", 4}, {"zero", 0}};
  const auto count_of = [&](const std::string& name) {
    return counts.contains(name) ? std::optional{counts.at(name)} : std::nullopt;
  };
  return evaluate(formula, count_of, 2);
}

std::optional<double> value_of_text(std::string_view text) {
  return value_of_formula(value_of(parse_formula(text)));
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string whole;
  for (std::size_t i = 0; i < times; ++i) whole += text;
  return whole;
}

TEST(Formula, BindsAsPerfDoes) {
  for (const auto& [text, value] : std::map<std::string, double>{
           {"a + b * 2", 14},
           {"a - b - 1", 1},
           {"a / b / 2", 0.75},
           {"-a * -b", 24},
           {"2 * (a + b)", 20},
           {"7.9 % 4.5", 3},
           {"-7 % 4", -3},
           {"a > b + 3", 0},
           {"1 | 1 ^ 1", 1},
           {"1 ^ 1 & 0", 1},
           {"2 & 1", 1},
           {"2 ^ 1", 0},
           {"0 & 0 < 1", 0},
           {"a > = 6", 1},
           {"a <= 5", 0},
           {"1 + 1 if zero else 2 + 2", 4},
           {"1 if zero else 2 if a else 3", 2},
           {"min(a, b) + max(a, b) * 10", 64},
           {"d_ratio(a, b)", 1.5},
           {"d_ratio(a, zero)", 0},
           {"a / duration_time", 3},
           {"1e3 + .5 + 2. + 25e-2", 1002.75},
       }) {
    EXPECT_EQ(value_of_text(text), value) << text;
  }
}

TEST(Formula, HasNoValueWithoutAnInputOrWhenItDividesByZero) {
  for (const char* text :
       {"gone", "0 * gone", "max(gone, a)", "min(a, gone)", "d_ratio(gone, zero)",
        "d_ratio(a, gone)", "gone > 1", "1 | gone", "1 if gone else 1", "a / zero", "a % 0.5",
        "max(a / zero, 1)", "NaN", "1e308 * a", "#smt_on", "source_count(a)"}) {
    EXPECT_EQ(value_of_text(text), std::nullopt) << text;
  }
  EXPECT_EQ(value_of_text("a / zero if zero > 0 else 7"), 7);
  EXPECT_EQ(value_of_text("a if b else gone"), 6);
}

TEST(Formula, ReadsPerfsNames) {
  const Formula formula = value_of(parse_formula(
      R"(cpu@UOPS.ANY\,cmask\=1@k + topdown\-retiring - 4k_misses*X.Y:u / topdown\-retiring)"));
  EXPECT_THAT(formula.events(),
              ElementsAre("cpu/UOPS.ANY,cmask=1/k", "topdown-retiring", "4k_misses", "X.Y:u"));
  EXPECT_THAT(value_of(parse_formula("has_event(x) + minimum + #SMT_on")).events(),
              ElementsAre("minimum"));
}

TEST(Formula, WritesAnyNameSoThatItReadsBack) {
  for (const char* name : {"cpu/a,b=1/", "if", "else", "12", "1e5", "a b", "a@b", "é", "\\", "#x",
                           "duration_time", "NaN", ".5"}) {
    EXPECT_THAT(value_of(parse_formula(escape_formula_name(name))).events(), ElementsAre(name));
  }
}

TEST(Formula, SaysWhereItIsWrong) {
  for (const auto& [text, message] : std::map<std::string, std::string>{
           {"", "ends where it needs a number"},
           {"a +", "ends where it needs a number"},
           {"(a", "ends where it needs \")\""},
           {"a b", "has \"b\" at character 3, where it needs an operator"},
           {"a if b", "needs \"else\""},
           {"min(a)", "has \")\" at character 6, where it needs \",\""},
           {"has_event(1)", "needs a name"},
           {"cpu/event=1/", "has \"=\" at character 10"},
           {"a $ b", "has \"$\" at character 3"},
           {"1e999", "a number that 64 bits can hold"},
       }) {
    EXPECT_THAT(message_of(parse_formula(text)), HasSubstr(message)) << text;
  }
}

TEST(Formula, IsRefusedPastItsDepth) {
  const auto nested = [](std::string_view open, std::size_t times, std::string_view close) {
    return message_of(parse_formula(repeated(open, times) + "a" + repeated(close, times)));
  };
  for (const auto& [open, close] : std::map<std::string, std::string>{
           {"(", ")"}, {"-", ""}, {"min(1,", ")"}, {"a+", ""}, {"1 if a else ", ""}}) {
    EXPECT_EQ(nested(open, kMaxFormulaDepth - 1, close), "no error") << open;
    EXPECT_THAT(nested(open, kMaxFormulaDepth, close), HasSubstr("more than 256 deep")) << open;
    EXPECT_THAT(nested(open, 80'000, close), HasSubstr("more than")) << open;
  }
}

TEST(Formula, LosesTheBranchesThatAreNeverTaken) {
  const auto simplified = [](std::string_view text) {
    return to_text(simplify(value_of(parse_formula(text))));
  };
  EXPECT_EQ(simplified("(a if 1 > 2 else b / (2 * 3)) + 0 * c"), "b / 6 + 0 * c");
  EXPECT_EQ(simplified("a if 1 / 0 else b"), "NaN");
}

TEST(Formula, KeepsItsValueWhenPrintedOrSimplified) {
  std::mt19937 random{1};
  int with_value = 0;
  for (int i = 0; i < 2000; ++i) {
    const std::string text = random_formula(random, {"a", "b", "zero", "a", "b", "gone"}, 4);
    const Formula formula = value_of(parse_formula(text));
    const auto value = value_of_formula(formula);
    with_value += value ? 1 : 0;
    ASSERT_EQ(value_of_text(to_text(formula)), value) << text;
    ASSERT_EQ(value_of_text(to_text(simplify(formula))), value) << text;
  }
  EXPECT_GT(with_value, 500);
}

TEST(Formula, ThatIsBuiltInParses) {
  for (const BuiltInMetric& metric : kBuiltInMetrics) {
    EXPECT_EQ(message_of(parse_formula(metric.expr)), "no error") << metric.name;
  }
}

}  // namespace
}  // namespace pmu::test
