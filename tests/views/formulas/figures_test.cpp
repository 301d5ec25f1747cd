#include "views/formulas/figures.h"

#include <gtest/gtest.h>

namespace pmu {
namespace {

using Names = std::vector<std::string>;
using Counts = std::vector<std::optional<double>>;

TEST(Formulas, TakeEitherSpellingOfAnEvent) {
  for (const char* cycles : {"cycles", "cpu-cycles"}) {
    const Figure ipc = find_formula("ipc", Names{cycles, "faults", "instructions"}).value();
    EXPECT_EQ(ipc.event(), 2);
    EXPECT_EQ(ipc.value(Counts{200, {}, 300}, 1), 1.5);
    EXPECT_EQ(ipc.value(Counts{0, 7, 300}, 1), std::nullopt);
    EXPECT_EQ(ipc.value(Counts{200, 7, {}}, 1), std::nullopt);
  }
  EXPECT_FALSE(find_formula("ipc", Names{"instructions"}));
}

TEST(Formulas, OfTheConfigComeAfterTheCpusInUse) {
  const std::vector<NamedFormula> metrics{{"stalled", "%", *parse_formula("100 * stalls / cycles")},
                                          {"uncounted", "", *parse_formula("loads / cycles")},
                                          {"ipc", "", *parse_formula("instructions / cycles")}};
  const auto figures =
      figures_for(Names{"cycles", "instructions", "stalls", "task-clock"}, metrics);
  Names shown;
  for (const Figure& figure : figures) {
    shown.push_back(figure.title + " " + figure.show(figure.value(Counts{4e9, 6e9, 1e9, 2e9}, 4)));
  }
  shown.resize(4);
  EXPECT_EQ(shown, (Names{"CPUS 0.50", "stalled% 25", "IPC 1.50", "GHZ 2.00"}));
}

TEST(Formulas, OfLevel2TakeEachVendorsEvents) {
  const Names intel{"topdown-slots", "topdown-backend-bound", "topdown-memory-bound"};
  EXPECT_EQ(find_formula("core_bound_ratio", intel).value().value(Counts{80, 40, 10}, 1), 0.375);
  const Names amd{"topdown-slots", "topdown-backend-bound", "retire-stalls-on-load",
                  "retire-stalls"};
  EXPECT_EQ(find_formula("core_bound_ratio", amd).value().value(Counts{80, 40, 3, 4}, 1), 0.125);
}

TEST(Formulas, JudgeLoadByAClockBeforeTheCycles) {
  EXPECT_EQ(find_load_event(Names{"cycles", "cpu-clock"}), 1);
  EXPECT_EQ(find_load_event(Names{"faults", "cpu-cycles"}), 1);
  EXPECT_EQ(find_load_event(Names{"faults"}), std::nullopt);
}

}  // namespace
}  // namespace pmu
