#include "resctrl/meter.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <map>

namespace pmu::resctrl {
namespace {

constexpr std::size_t kTotalCell = 1;

GroupReading reading_of(std::uint64_t inode, std::uint64_t bytes, GroupName name = {"", "a"}) {
  return {std::move(name), inode, {{Status::kRead, bytes}, {Status::kRead, bytes}, {}}};
}

Cells measure(Meter& meter, const std::vector<GroupReading>& all) {
  for (const GroupReading& reading : all) {
    if (!reading.name.monitor.empty()) meter.observe(reading);
  }
  return meter.measure_machine(all);
}

TEST(Meter, GivesAGroupsGrowthThroughAResetAndAMissingValue) {
  Meter meter;
  EXPECT_THAT(meter.observe(reading_of(7, 100)),
              testing::ElementsAre(std::nullopt, 100, std::nullopt));
  GroupReading unavailable = reading_of(7, 0);
  unavailable.values[kTotalCell] = {Status::kUnavailable};
  EXPECT_EQ(meter.observe(unavailable)[kTotalCell], std::nullopt);
  EXPECT_EQ(meter.observe(reading_of(7, 130))[kTotalCell], 30);
  EXPECT_EQ(meter.observe(reading_of(7, 5))[kTotalCell], 5);
  // Another group of the same name.
  EXPECT_EQ(meter.observe(reading_of(8, 50))[kTotalCell], 50);
}

TEST(Meter, AddsUpTheControlGroupsAndNotTheirMonitoringGroups) {
  Meter meter;
  const Cells machine =
      measure(meter, {reading_of(4, 20, {"gold", "a"}), reading_of(3, 25, {"gold", ""}),
                      reading_of(2, 100), reading_of(1, 1000, {})});
  EXPECT_THAT(machine, testing::ElementsAre(1025, 1025, std::nullopt));
}

TEST(Meter, TakesAGroupThatGoesInTheMiddleOfAReadForNoTraffic) {
  Meter meter;
  EXPECT_EQ(measure(meter, {reading_of(2, 900), reading_of(1, 1000, {})})[kTotalCell], 1000);
  EXPECT_EQ(measure(meter, {reading_of(2, 900), reading_of(1, 110, {})})[kTotalCell], 1000);
  EXPECT_EQ(measure(meter, {reading_of(1, 120, {})})[kTotalCell], 1020);
}

TEST(Meter, GoesOnAfterTheMachinesCounterStartsAgain) {
  Meter meter;
  for (const std::uint64_t bytes : {1000, 10, 20}) {
    EXPECT_EQ(measure(meter, {reading_of(1, bytes, {})})[kTotalCell], 1000);
  }
  EXPECT_EQ(measure(meter, {reading_of(1, 50, {})})[kTotalCell], 1030);
}

RC_GTEST_PROP(Meter, KeepsTheMachinesTrueTotalWhileGroupsComeAndGo, ()) {
  Meter meter;
  std::map<std::uint64_t, std::uint64_t> groups;
  std::uint64_t next_inode = 2;
  std::uint64_t ungrouped = 0;
  std::uint64_t truth = 0;
  const auto traffic = [&] {
    const auto bytes = *rc::gen::inRange<std::uint64_t>(0, 1'000'000'000'000);
    truth += bytes;
    return bytes;
  };
  for (int step = 0; step < 30; ++step) {
    std::erase_if(groups, [](const auto&) { return *rc::gen::inRange(0, 4) == 3; });
    if (*rc::gen::arbitrary<bool>()) groups[next_inode++] = 0;
    std::uint64_t sum = ungrouped += traffic();
    std::vector<GroupReading> all;
    for (auto& [inode, bytes] : groups) {
      all.push_back(reading_of(inode, bytes += traffic()));
      sum += bytes;
    }
    all.push_back(reading_of(1, sum, {}));
    RC_ASSERT(static_cast<std::uint64_t>(measure(meter, all)[kTotalCell].value()) == truth);
  }
}

}  // namespace
}  // namespace pmu::resctrl
