#include <fmt/core.h>

#include <ctime>

#include "counting/config/config.h"
#include "support/results.h"

namespace pmu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// It must come within a second of this process's own CPU time.
std::string verdict_on_metrics(const std::string& entries) {
  const std::clock_t start = std::clock();
  std::string message = message_of(parse_config("custom_metrics:\n" + entries, "f"));
  EXPECT_LT(std::clock() - start, CLOCKS_PER_SEC) << message;
  return message;
}

/// m1 and on, each made from the one before it.
std::string chain_of_metrics(int length, const std::string& expr) {
  std::string entries;
  for (int i = length; i > 0; --i) {
    entries += fmt::format("- {{name: m{}, expr: '{}'}}\n", i,
                           fmt::format(fmt::runtime(expr), fmt::format("m{}", i - 1)));
  }
  return entries;
}

TEST(ConfigMetrics, AreListedAsInYamlOrAsForPerf) {
  for (const std::string list : {"[ipc, TopdownL2]", "ipc,TopdownL2", "['ipc, TopdownL2']"}) {
    const Config config = value_of(parse_config("metrics: " + list, "f"));
    EXPECT_THAT(config.counting.metrics.names, ElementsAre("ipc", "TopdownL2")) << list;
    EXPECT_EQ(config.counting.groups.at(0).profile, "basic");
  }
}

TEST(ConfigMetrics, SayWhatIsWrongAndWhere) {
  for (const auto& [entry, message] : std::map<std::string, std::string>{
           {"{name: a, expr: 'cycles /'}", "f:3"},
           {"{name: a}", "has no expr"},
           {"{expr: cycles}", "has no name"},
           {"{name: a b, expr: cycles}", "is not a metric's name"},
           {"{name: FINE, expr: cycles}", "already defined on line 2"},
           {"{name: a, expr: 'cycles / #smt'}", "there is no constant #smt"},
           {"{name: a, expr: '1 + 1'}", "has no event"},
           {"{name: a, expr: min(cycles, 1)}", "put it in single quotes"},
           {"{name: a, exp: cycles}", "did you mean expr"},
       }) {
    EXPECT_THAT(verdict_on_metrics("- {name: fine, expr: 1 / ipc}\n- " + entry),
                HasSubstr(message));
  }
}

TEST(ConfigMetrics, ThatReferToThemselvesAreRefusedWithinASecond) {
  EXPECT_THAT(verdict_on_metrics("- {name: a, expr: 2 * A}"),
              HasSubstr("a refers to itself (a > a)"));
  EXPECT_THAT(verdict_on_metrics("- {name: a, expr: cycles if 1 else b}\n- {name: b, expr: a}"),
              HasSubstr("(a > b > a)"));
  EXPECT_THAT(verdict_on_metrics(chain_of_metrics(255, "{0} + {0}") + "- {name: m0, expr: m255}"),
              testing::AnyOf(HasSubstr("refers to itself"), HasSubstr("256 deep")));
}

TEST(ConfigMetrics, ThatAreNestedTooDeepAreRefusedWithinASecond) {
  const std::string nested = std::string(400'000, '(') + "cycles" + std::string(400'000, ')');
  EXPECT_THAT(verdict_on_metrics("- {name: a, expr: '" + nested + "'}"), HasSubstr("256 deep"));
  EXPECT_EQ(verdict_on_metrics(chain_of_metrics(127, "--{}")), "no error");
  EXPECT_THAT(verdict_on_metrics(chain_of_metrics(128, "--{}")), HasSubstr("256 deep"));
}

TEST(ConfigMetrics, ThatDoubleWithEachReferenceAreRefusedWithinASecond) {
  EXPECT_EQ(verdict_on_metrics(chain_of_metrics(13, "{0} + {0}")), "no error");
  for (const int length : {14, 256}) {
    EXPECT_THAT(verdict_on_metrics(chain_of_metrics(length, "{0} + {0}")),
                HasSubstr("more than 16384 operands and operators"));
  }
  std::string copies = chain_of_metrics(13, "{0} + {0}");
  for (int i = 0; i < 200; ++i) copies += fmt::format("- {{name: copy{}, expr: m13}}\n", i);
  EXPECT_THAT(verdict_on_metrics(copies), HasSubstr("together have more than 65536"));
}

}  // namespace
}  // namespace pmu::test
