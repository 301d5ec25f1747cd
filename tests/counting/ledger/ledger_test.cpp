#include "counting/ledger/ledger.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace pmu {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

constexpr Instant kStart{};

Ledger one_event_ledger(std::size_t max_lingering = 100) {
  return {Layout{{{.cpus = {0}, .events = {"e"}}}, false}, Coverage::kOwnTasks, 2min,
          max_lingering};
}

void open(Ledger& ledger, std::uint64_t cgroup, const std::string& path, std::uint64_t parent = 0) {
  ledger.track(cgroup, parent);
  ledger.open(cgroup, path);
}

void count(Ledger& ledger, std::uint64_t cgroup, std::vector<std::uint64_t> counts,
           std::size_t group = 0, int cpu = 0) {
  const Interval interval{.cpu = cpu, .enabled = 10, .running = 10, .counts = counts};
  ledger.add(cgroup, group, {&interval, 1}, kStart);
}

/// By `path event[cpu]`.
std::map<std::string, std::uint64_t> scrape(Ledger& ledger, Duration at = 0s) {
  ledger.expire(kStart + at);
  const CgroupTable table = ledger.expose(kStart + at);
  std::map<std::string, std::uint64_t> totals;
  for (std::size_t row = 0; row < table.paths.size(); ++row) {
    for (std::size_t i = 0; i < table.columns->size(); ++i) {
      const auto& [event, cpu] = table.columns->at(i);
      totals[*table.paths[row] + " " + event + (cpu ? std::to_string(*cpu) : "")] =
          static_cast<std::uint64_t>(table.at(row, i).total.value());
    }
  }
  return totals;
}

TEST(Ledger, WithoutLingerShowsTheLastCountsOfACgroupThatWasRemovedDuringARead) {
  Ledger ledger{Layout{{{.cpus = {0}, .events = {"e"}}}, false}, Coverage::kOwnTasks, 0s, 100};
  open(ledger, 1, "/job");
  count(ledger, 1, {90});
  ledger.close(1, kStart + 1001ms);
  EXPECT_THAT(scrape(ledger, 1s), ElementsAre(Pair("/job e", 90)));
  count(ledger, 1, {10});
  EXPECT_THAT(scrape(ledger, 2s), ElementsAre(Pair("/job e", 100)));
  EXPECT_THAT(scrape(ledger, 3s), IsEmpty());
}

TEST(Ledger, CallsTheMachinesTotalExactHoweverFewSlicesWereRead) {
  Ledger ledger = one_event_ledger();
  ledger.track(1, 0);
  ledger.open(1, "/", true);
  open(ledger, 2, "/a", 1);
  const std::vector<std::uint64_t> counts{100};
  Interval interval{.enabled = 100, .running = 100, .counts = counts, .read_share = 0.25};
  ledger.add(2, 0, {&interval, 1}, kStart);
  EXPECT_EQ(ledger.expose(kStart).at(0, 0).ratio, 1);
  EXPECT_EQ(ledger.expose(kStart).at(1, 0).ratio, 0.25);

  interval.running = 50;
  ledger.add(2, 0, {&interval, 1}, kStart);
  EXPECT_EQ(ledger.expose(kStart).at(0, 0).ratio, 0.75);
}

TEST(Ledger, LingersFromTheRemoval) {
  Ledger ledger = one_event_ledger();
  open(ledger, 2, "/a");
  scrape(ledger);
  count(ledger, 2, {5});
  ledger.close(2, kStart + 10min);
  EXPECT_THAT(scrape(ledger, 12min - 1s), ElementsAre(Pair("/a e", 5)));
  EXPECT_THAT(scrape(ledger, 12min), IsEmpty());
}

TEST(Ledger, LingersFromTheFirstExposureIfThatIsLater) {
  Ledger ledger = one_event_ledger();
  open(ledger, 2, "/a");
  ledger.close(2, kStart);
  EXPECT_EQ(scrape(ledger, 1h).size(), 1);
  EXPECT_EQ(scrape(ledger, 1h + 119s).size(), 1);
  EXPECT_THAT(scrape(ledger, 1h + 2min), IsEmpty());
}

TEST(Ledger, BoundsWhatLingersWhenNobodyScrapes) {
  Ledger ledger = one_event_ledger(2);
  for (const std::uint64_t id : {7, 8, 9}) {
    open(ledger, id, "/" + std::to_string(id));
    ledger.close(id, kStart);
  }
  EXPECT_THAT(scrape(ledger), ElementsAre(Pair("/8 e", 0), Pair("/9 e", 0)));
}

TEST(Ledger, SumsKindsOfCoreOrKeepsEachCpuApart) {
  const auto totals = [](bool per_cpu) {
    Ledger ledger{
        Layout{{{.cpus = {0, 8}, .events = {"a"}}, {.cpus = {9}, .events = {"", "a"}}}, per_cpu},
        Coverage::kOwnTasks, 2min, 1};
    open(ledger, 1, "/");
    count(ledger, 1, {20}, 0, 8);
    count(ledger, 1, {500, 3}, 1, 9);
    return scrape(ledger);
  };
  EXPECT_THAT(totals(false), ElementsAre(Pair("/ a", 23)));
  EXPECT_THAT(totals(true), ElementsAre(Pair("/ a0", 0), Pair("/ a8", 20), Pair("/ a9", 3)));
}

TEST(Ledger, AddsCountsToAncestorsThroughOneWithoutSeriesAndAfterTheRemoval) {
  Ledger ledger = one_event_ledger();
  open(ledger, 1, "/");
  ledger.track(2, 1);
  open(ledger, 3, "/hidden/job", 2);
  count(ledger, 2, {100});
  ledger.close(3, kStart);
  count(ledger, 3, {5});
  ledger.forget(3);
  EXPECT_THAT(scrape(ledger), ElementsAre(Pair("/ e", 105), Pair("/hidden/job e", 5)));
  EXPECT_THAT(scrape(ledger, 1h), ElementsAre(Pair("/ e", 105)));
}

TEST(Ledger, PricesAJobThatEndedUnmeasuredAtItsParentsRate) {
  Ledger ledger = one_event_ledger();
  open(ledger, 1, "/");
  ledger.track(2, 1);
  ledger.track(3, 1);
  count(ledger, 2, {100});
  const std::uint64_t nothing = 0;
  const Interval starved{.enabled = 30, .counts = {&nothing, 1}};
  ledger.add(3, 0, {&starved, 1}, kStart);
  ledger.close(3, kStart);
  ledger.forget(3);
  EXPECT_THAT(scrape(ledger), ElementsAre(Pair("/ e", 400)));
}

TEST(Ledger, SumsTheWeightedMembersOfALabelAndNeverBelowZero) {
  Ledger ledger{Layout{{{{0}, {"flops", "waste", "flops", "waste"}, {2, 1, 8, -1}}}, false},
                Coverage::kOwnTasks, 2min, 1};
  open(ledger, 1, "/");
  count(ledger, 1, {10, 7, 100, 2});
  count(ledger, 1, {0, 1, 0, 3});
  EXPECT_THAT(scrape(ledger), ElementsAre(Pair("/ flops", 820), Pair("/ waste", 5)));
}

TEST(Ledger, CarriesATotalUnseenThroughASuccessorThatDoesNotCountIt) {
  const auto any_path = [](const std::string&) { return true; };
  Ledger first = one_event_ledger();
  open(first, 1, "/");
  count(first, 1, {5});
  Ledger paused{Layout{{{{0}, {"other"}}}, false, first.columns()}, Coverage::kOwnTasks, 2min, 1};
  open(paused, 1, "/");
  paused.inherit(first, any_path, kStart);
  EXPECT_THAT(scrape(paused), ElementsAre(Pair("/ other", 0)));

  Ledger resumed = one_event_ledger();
  open(resumed, 1, "/");
  resumed.inherit(paused, any_path, kStart);
  count(resumed, 1, {2});
  EXPECT_THAT(scrape(resumed), ElementsAre(Pair("/ e", 7)));
}

RC_GTEST_PROP(Ledger, KeepsEveryCountOfPathsThatComeAndGo, ()) {
  Ledger ledger = one_event_ledger();
  std::map<std::string, std::uint64_t> living;
  std::map<std::string, std::uint64_t> expected;
  std::uint64_t next_id = 1;
  for (int step = *rc::gen::inRange(0, 60); step > 0; --step) {
    const auto path = *rc::gen::element<std::string>("/a", "/b", "/c");
    if (!living.contains(path)) {
      open(ledger, living[path] = next_id++, path);
      expected[path + " e"] += 0;
    } else if (*rc::gen::arbitrary<bool>()) {
      ledger.close(living.extract(path).mapped(), kStart);
    } else {
      const std::uint64_t amount = *rc::gen::arbitrary<std::uint32_t>();
      count(ledger, living[path], {amount});
      expected[path + " e"] += amount;
    }
    RC_ASSERT(scrape(ledger) == expected);
    RC_ASSERT(ledger.lingering() == expected.size() - living.size());
  }
}

TEST(Ledger, KeepsOneWorkloadsFinishedJobThroughAnothersChurn) {
  Ledger ledger = one_event_ledger(100);
  open(ledger, 1, "/pods/quiet/job");
  ledger.close(1, kStart);
  for (std::uint64_t id = 2; id < 1000; ++id) {
    open(ledger, id, "/pods/noisy/" + std::to_string(id));
    ledger.close(id, kStart);
    ASSERT_LE(ledger.lingering(), 100);
  }
  EXPECT_TRUE(ledger.has("/pods/quiet/job"));
  EXPECT_TRUE(ledger.has("/pods/noisy/999"));
  EXPECT_FALSE(ledger.has("/pods/noisy/2"));
}

TEST(Ledger, EndsTheSeriesOfACgroupThatLosesItsPlaceAndCountsItInItsParent) {
  Ledger ledger = one_event_ledger();
  open(ledger, 1, "/a");
  open(ledger, 2, "/a/b", 1);
  count(ledger, 2, {5});
  ledger.withdraw(2);
  count(ledger, 2, {7});
  const CgroupTable table = ledger.expose(kStart);
  ASSERT_EQ(table.paths.size(), 1);
  EXPECT_EQ(table.at(0, 0).total, 12);
  EXPECT_EQ(ledger.lingering(), 0);
}

}  // namespace
}  // namespace pmu
