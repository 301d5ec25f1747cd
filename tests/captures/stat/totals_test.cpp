#include "captures/stat/totals.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "captures/stat/stat_report.h"
#include "captures/stat/task_sample.h"

namespace pmu::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::Pair;

constexpr std::int64_t kOneSecond = 1'000'000'000;

TEST(Totals, ShowTheShareThatWasMeasuredAndNoZeroForWhatWasNot) {
  Totals totals;
  totals.add({.interval_ns = kOneSecond,
              .id = "/a",
              .values = {{"cycles", 1'000'000}},
              .ratios = {{"branches", 0}}});
  totals.add({.interval_ns = 3 * kOneSecond,
              .id = "/a",
              .values = {{"cycles", 234'567}},
              .ratios = {{"cycles", 0.5}, {"branches", 0}}});
  const std::string text = stat_text(make_stat_report(totals.take().at(0), {}));
  EXPECT_THAT(text, ContainsRegex(" 1,234,567 +cycles [^\n]* \\(62.50%\\)\n"));
  EXPECT_THAT(text, ContainsRegex("<not counted> +branches +# never_scheduled\n"));
  EXPECT_THAT(text, ContainsRegex(" 4.000000000 seconds time elapsed"));
  EXPECT_THAT(totals.take(), testing::IsEmpty());
}

TEST(Totals, GiveTheRatiosOfTheirSums) {
  Totals totals;
  totals.add({.interval_ns = kOneSecond,
              .values = {{"cycles", 100}, {"instructions", 400}, {"branches", 0}}});
  totals.add({.interval_ns = kOneSecond,
              .values = {{"cycles", 300}, {"instructions", 200}, {"task-clock", kOneSecond}}});
  const StatReport report = make_stat_report(totals.take().at(0), {});
  const auto ratios = nlohmann::json::parse(stat_json(report)).at("ratios");
  EXPECT_EQ(ratios.at("ipc"), 1.5);
  EXPECT_EQ(ratios.at("cpus"), 0.5);
  EXPECT_THAT(stat_text(report), ContainsRegex(" 600 +instructions +# +1.500 ipc\n"));
}

TEST(Totals, SumTheUncorePmusOfEachSocket) {
  Totals totals;
  for (const auto& [id, count] : {std::pair{"imc_0@0", 1}, {"imc_1@0", 20}, {"imc_0@1", 300}}) {
    totals.add({.interval_ns = kOneSecond,
                .source = SampleSource::kUncore,
                .id = id,
                .values = {{"reads", count}}});
  }
  std::vector<std::pair<std::string, double>> sums;
  for (const TargetTotals& target : totals.take()) {
    sums.emplace_back(target.name, static_cast<double>(target.find("reads")->count.value_or(0)));
    EXPECT_EQ(target.seconds, 1);
  }
  EXPECT_THAT(sums, ElementsAre(Pair("socket 0", 21), Pair("socket 1", 300)));
}

/// One event, with a part for each of two kinds of core.
Sample on_two_kinds(std::uint64_t enabled, std::uint64_t first, std::uint64_t second) {
  const PlannedGroup part{.members = {{.event = 0}}};
  const Plan plan{.events = {{.label = "cycles"}}, .groups = {part, part}};
  // Three and two cycles a nanosecond.
  const std::array counts{3 * first, 2 * second};
  return task_sample(
      plan,
      std::vector<std::optional<Interval>>{
          Interval{.enabled = enabled, .running = first, .counts = std::span{counts}.first(1)},
          Interval{.enabled = enabled, .running = second, .counts = std::span{counts}.last(1)}});
}

TEST(TaskSample, IsNotScaledForTheTimeOnAnotherKindOfCore) {
  EXPECT_EQ(on_two_kinds(100, 60, 40).value_of("cycles"), 260);
  EXPECT_EQ(on_two_kinds(100, 60, 40).ratio_of("cycles"), 1);
}

TEST(TaskSample, IsScaledForTheTimeOffThePmu) {
  EXPECT_EQ(on_two_kinds(200, 60, 40).value_of("cycles"), 520);
  EXPECT_EQ(on_two_kinds(200, 60, 40).ratio_of("cycles"), 0.5);
}

TEST(TaskSample, IsZeroForASleepingTaskAndAbsentForACounterThatNeverRan) {
  EXPECT_EQ(on_two_kinds(0, 0, 0).value_of("cycles"), 0);
  EXPECT_EQ(on_two_kinds(100, 0, 0).value_of("cycles"), std::nullopt);
}

}  // namespace
}  // namespace pmu::test
