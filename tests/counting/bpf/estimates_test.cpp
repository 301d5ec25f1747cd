#include "counting/bpf/estimates.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <numeric>

namespace pmu {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

/// What the hook knows of one cgroup, for one counter.
struct Seen {
  /// Short slices that were read, and their count.
  std::uint32_t read = 0;
  std::uint64_t count = 0;
  std::uint32_t unread = 0;
  std::uint64_t slice_time = 1000;
  /// Long slices that began unread, their count, and the unread slices that it includes.
  std::uint32_t long_slices = 0;
  std::uint64_t mixed_count = 0;
  std::uint32_t unread_before = 0;
  bool idle = false;
};

class Tables {
 public:
  explicit Tables(bool on_pmu = false)
      : estimator_(HookShape{.counters = 1, .on_pmu = on_pmu ? 1U : 0U}) {}

  /// Each cgroup's count, when the slices that nobody read had `unread_count` together.
  std::vector<std::uint64_t> complete(const std::vector<Seen>& cgroups, std::uint64_t unread_count,
                                      Duration later = 1s) {
    constexpr std::uint64_t kWeight = 1000;
    struct Stored {
      hook_entry head;
      hook_entry mixed;
      std::uint64_t sample;
      std::uint64_t mixed_count;
    };
    std::vector<Stored> stored(cgroups.size());
    std::vector<std::uint64_t> counts(cgroups.size());
    std::vector<HookEntry> entries;
    hook_entry unread{};
    for (std::size_t i = 0; i < cgroups.size(); ++i) {
      const Seen& seen = cgroups[i];
      stored[i] = {.head = {.cgroup = i + 1,
                            .unread_time = seen.unread * seen.slice_time,
                            .unread_slices = seen.unread,
                            .samples = seen.read,
                            .sample_weight = seen.read * kWeight,
                            .sample_time = seen.read * kWeight * seen.slice_time},
                   .mixed = {.unread_slices = seen.unread_before, .samples = seen.long_slices},
                   .sample = seen.count * kWeight,
                   .mixed_count = seen.mixed_count};
      counts[i] = seen.count;
      unread.unread_slices += seen.unread - seen.unread_before;
      unread.unread_time += stored[i].head.unread_time;
      entries.push_back({.index = seen.idle ? std::size_t{HOOK_ENTRY_IDLE} : HOOK_FIXED_ENTRIES + i,
                         .head = &stored[i].head,
                         .words = {&counts[i], 1},
                         .sample = {&stored[i].sample, 1},
                         .mixed = seen.long_slices > 0 ? &stored[i].mixed : nullptr,
                         .mixed_words = {&stored[i].mixed_count, 1}});
    }
    estimator_.complete(entries, {.head = &unread, .words = {&unread_count, 1}}, now_ += later);
    return counts;
  }

 private:
  Estimator estimator_;
  Instant now_;
};

TEST(Estimates, FollowEachCgroupsRateHoweverFewOfItsSlicesWereRead) {
  EXPECT_THAT(Tables{}.complete({{.read = 70, .count = 70},
                                 {.read = 1, .count = 3, .unread = 999},
                                 {.read = 100, .count = 100, .unread = 900},
                                 {.read = 100, .count = 0, .unread = 900}},
                                2997 + 900),
              ElementsAre(70, 3000, 1000, 0));
}

TEST(Estimates, FollowTimeForAPmusCounters) {
  const Seen known{.read = 10, .count = 100, .unread = 100};
  const Seen twice_as_long{.unread = 100, .slice_time = 2000};
  EXPECT_THAT(Tables{true}.complete({known, twice_as_long}, 3000), ElementsAre(1100, 2000));
  EXPECT_THAT(Tables{false}.complete({known, twice_as_long}, 3000), ElementsAre(1600, 1500));
}

TEST(Estimates, DivideAnEventThatNoSampleSawByTheSharesOfWhatWasNotRead) {
  EXPECT_THAT(Tables{}.complete(
                  {{.read = 50}, {.read = 10, .unread = 400}, {.read = 10, .unread = 100}}, 5),
              ElementsAre(0, 4, 1));
}

TEST(Estimates, DoNotGiveAWholeBurstToTheOneCgroupWithALuckySample) {
  std::vector<Seen> cgroups(100, {.read = 10, .unread = 100});
  cgroups[0].count = 1;
  const auto counts = Tables{}.complete(cgroups, 50'040);
  EXPECT_EQ(counts[0], 1 + 4 * 10 + 500);
  EXPECT_EQ(counts[1], 500);
}

TEST(Estimates, RememberARateForATableWithoutSamplesButNotForEver) {
  Tables tables;
  tables.complete({{.read = 40, .count = 120, .unread = 1}, {.read = 40, .count = 40, .unread = 1}},
                  4);
  const std::vector<Seen> unsampled(2, {.unread = 100});
  EXPECT_THAT(tables.complete(unsampled, 400), ElementsAre(300, 100));
  EXPECT_THAT(tables.complete(unsampled, 400, 5min), ElementsAre(200, 200));
}

TEST(Estimates, PutRightWhatACgroupGotBeforeItsRateWasKnown) {
  Tables tables;
  const std::vector<Seen> unsampled(2, {.unread = 10});
  EXPECT_THAT(tables.complete(unsampled, 80), ElementsAre(40, 40));
  // The rates are 1 and 7, so the first has had 30 too many.
  const std::vector<Seen> sampled{{.read = 1, .count = 1, .unread = 20},
                                  {.read = 1, .count = 7, .unread = 20}};
  EXPECT_THAT(tables.complete(sampled, 160), ElementsAre(1, 7 + 160));
  EXPECT_THAT(tables.complete(sampled, 160), ElementsAre(1 + 11, 7 + 149));
  EXPECT_THAT(tables.complete(sampled, 160), ElementsAre(1 + 20, 7 + 140));
}

TEST(Estimates, PutRightWhatAnUnluckyFirstSampleDid) {
  Tables tables;
  const Seen steady{.read = 40, .count = 160, .unread = 10};
  EXPECT_THAT(tables.complete({{.read = 1, .count = 0, .unread = 10}, steady}, 40),
              ElementsAre(0, 200));
  // Its rate is now 124 in 32 slices, for the 10 slices before as for these.
  EXPECT_THAT(tables.complete({{.read = 31, .count = 124, .unread = 6}, steady}, 62 + 40),
              ElementsAre(124 + 62, 200));
}

// A crowded CPU's table is flushed after a turn or two, so most cgroups start without a sample.
RC_GTEST_PROP(Estimates, AreCloseForSteadyRatesHoweverLateTheFirstSampleComes, ()) {
  constexpr std::uint32_t kTables = 150;
  const auto first_samples =
      *rc::gen::container<std::vector<std::uint32_t>>(16, rc::gen::inRange(0U, 15U));
  const auto rate = [](std::size_t cgroup) { return 100 * (1 + cgroup % 8); };
  Tables tables;
  std::vector<std::uint64_t> totals(first_samples.size());
  for (std::uint32_t table = 0; table < kTables; ++table) {
    std::vector<Seen> cgroups(totals.size(), {.unread = 1});
    std::uint64_t unread_count = 0;
    for (std::size_t i = 0; i < cgroups.size(); ++i) {
      if (table == first_samples[i]) cgroups[i] = {.read = 1, .count = rate(i)};
      unread_count += cgroups[i].unread * rate(i);
    }
    std::ranges::transform(totals, tables.complete(cgroups, unread_count), totals.begin(),
                           std::plus{});
  }
  for (std::size_t i = 0; i < totals.size(); ++i) {
    const auto truth = static_cast<double>(kTables * rate(i));
    RC_ASSERT(std::abs(static_cast<double>(totals[i]) / truth - 1) < 0.10);
  }
}

TEST(Estimates, GiveALongSliceItsBurstLessTheUnreadSlicesBeforeIt) {
  const Seen bursting{.read = 40,
                      .count = 40,
                      .unread = 500,
                      .long_slices = 1,
                      .mixed_count = 5000 + 100,
                      .unread_before = 100};
  EXPECT_THAT(Tables{}.complete({bursting, {.read = 40, .count = 40, .unread = 500}}, 900),
              ElementsAre(5540, 540));
}

TEST(Estimates, DoNotChargeASmallCgroupThatWasInterruptedWithItsNeighboursSlices) {
  // The 100 slices before the long one were mostly the larger cgroup's, at 9 each.
  const Seen small{.read = 40,
                   .count = 40,
                   .unread = 500,
                   .long_slices = 1,
                   .mixed_count = 1 + 820,
                   .unread_before = 100};
  EXPECT_THAT(Tables{}.complete({small, {.read = 40, .count = 360, .unread = 500}}, 5000 - 820),
              ElementsAre(541, 4860));
}

TEST(Estimates, GiveNeitherARareEventToALongSliceNorABurstToAnIdleOne) {
  const Seen busy{.read = 40, .unread = 500};
  Seen sleeper{.read = 40, .long_slices = 1, .mixed_count = 2};
  EXPECT_THAT(Tables{}.complete({sleeper, busy}, 0), ElementsAre(0, 2));
  sleeper.idle = true;
  sleeper.mixed_count = 1000;
  EXPECT_THAT(Tables{}.complete({sleeper, busy}, 0), ElementsAre(0, 1000));
}

std::vector<Seen> any_cgroups() {
  std::vector<Seen> cgroups(*rc::gen::inRange(1, 20));
  for (Seen& one : cgroups) {
    one.read = *rc::gen::inRange(0U, 50U);
    one.count = one.read > 0 ? *rc::gen::inRange(0U, 500U) : 0;
    one.unread = *rc::gen::inRange(1U, 5000U);
  }
  return cgroups;
}

RC_GTEST_PROP(Estimates, AddUpToTheCpusTotal, ()) {
  std::vector<Seen> cgroups = any_cgroups();
  const std::uint64_t unread_count = *rc::gen::inRange(0U, 100'000U);
  std::uint64_t whole = unread_count;
  for (Seen& one : cgroups) {
    one.long_slices = *rc::gen::inRange(0U, 3U);
    if (one.long_slices > 0) {
      one.mixed_count = *rc::gen::inRange(0U, 10'000U);
      one.unread_before = *rc::gen::inRange(0U, one.unread);
    }
    whole += one.count + one.mixed_count;
  }
  const auto counts = Tables{}.complete(cgroups, unread_count);
  RC_ASSERT(std::reduce(counts.begin(), counts.end()) == whole);
}

RC_GTEST_PROP(Estimates, ChargeACgroupWithoutTheEventAtMostItsShareOfWhatWasNotRead, ()) {
  std::vector<Seen> cgroups = any_cgroups();
  cgroups.back().count = 0;
  const std::uint64_t unread_count = *rc::gen::inRange(0U, 100'000U);
  std::uint64_t unread = 0;
  for (const Seen& one : cgroups) unread += one.unread;
  RC_ASSERT(Tables{}.complete(cgroups, unread_count).back() <=
            unread_count * cgroups.back().unread / unread + 1);
}

}  // namespace
}  // namespace pmu
