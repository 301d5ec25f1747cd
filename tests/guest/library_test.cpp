// The library on the arm64 guest's PMU.
#include <fmt/core.h>

#include "guest/guest.h"
#include "library/counting.h"

namespace pmu::test {
namespace {

constexpr double kNops = 2e9;

void run_nops() {
  for (int round = 0; round < 1'000'000; ++round) asm volatile(".rept 2000\nnop\n.endr");
}

std::vector<Event> instruction_counters(int number) {
  std::vector<Event> events;
  events.reserve(number);
  for (int i = 0; i < number; ++i) {
    events.emplace_back(fmt::format("armv8_pmuv3/inst_retired,name=copy{}/", i));
  }
  return events;
}

using ArmLibrary = InGuest;

// scripts/test-guests builds the program against the installed library.
TEST_F(ArmLibrary, CountsForAnOutsideProgram) {
  const auto counted = [](const std::string& event) {
    const Outcome outcome = run({PMU_CONSUMER, event});
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    fmt::print("{}: {}", event, outcome.out);
    return std::stod(outcome.out);
  };
  EXPECT_NEAR(counted("instructions"), 1e7, 1e5);
  EXPECT_NEAR(counted("page-faults"), 1000, 10);
}

TEST_F(ArmLibrary, ScalesEventsThatTakeTurns) {
  for (const Count& one : count(instruction_counters(12), run_nops)) {
    const double share = std::chrono::duration<double>{one.time_running} / one.time_enabled;
    fmt::print("{}: ran {:.2f} of the time, scaled to {}\n", one.name, share, one.scaled.value());
    EXPECT_NEAR(share, 0.5, 0.1);
    EXPECT_NEAR(static_cast<double>(*one.scaled), kNops, kNops * 0.02);
  }
}

TEST_F(ArmLibrary, GivesNoEstimateForAnEventThatNeverRan) {
  perf_event_attr pinned = attributes_of("instructions").at(0);
  pinned.pinned = 1;
  std::vector<Event> events;
  events.reserve(7);
  for (int i = 0; i < 7; ++i) events.emplace_back(fmt::format("pinned{}", i), pinned);
  Counts crowded_out;
  const Counts counts = count(
      events, [&] { crowded_out = count({"instructions"}, spin(std::chrono::milliseconds{20})); });
  EXPECT_GT(crowded_out[0].time_enabled.count(), 0);
  EXPECT_EQ(crowded_out[0].scaled, std::nullopt);
  EXPECT_GT(counts.at("pinned0").scaled, 0);
  EXPECT_EQ(counts.at("pinned6").scaled, std::nullopt);
}

TEST_F(ArmLibrary, RefusesAGroupThatDoesNotFit) {
  const auto grouped = [](int size) {
    return refusal_of([&] { count(instruction_counters(size), {.grouped = true}, [] {}); });
  };
  EXPECT_EQ(grouped(6), "no error");
  EXPECT_THAT(grouped(7), testing::StartsWith("group_too_large: cannot count copy6"));
}

}  // namespace
}  // namespace pmu::test
