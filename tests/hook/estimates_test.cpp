#include "hook/estimates.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <numeric>

namespace pmu {
namespace {

using testing::ElementsAre;

struct Sampled {
  hook_entry head;
  std::uint64_t word;
};

std::vector<std::uint64_t> estimates(std::vector<Sampled> table, std::uint64_t whole,
                                     Sampled unread = {}) {
  std::vector<HookEntry> entries;
  entries.reserve(table.size());
  for (Sampled& one : table) entries.push_back({.head = &one.head, .words = {&one.word, 1}});
  estimate_words(entries, {.head = &unread.head, .words = {&unread.word, 1}},
                 {.words = {&whole, 1}});
  std::vector<std::uint64_t> words(table.size());
  std::ranges::transform(table, words.begin(), &Sampled::word);
  return words;
}

constexpr hook_entry kExact{.time = 1000, .read_time = 1000};
constexpr hook_entry kThinned{.time = 1000, .read_time = 100};

TEST(Estimates, AreExactWhenOneThinnedCgroupHasAllTheEvents) {
  EXPECT_THAT(estimates({{kExact, 70}, {kThinned, 480}, {kThinned, 0}}, 570),
              ElementsAre(70, 500, 0));
}

TEST(Estimates, ShareTheErrorByWhatWasGuessed) {
  EXPECT_THAT(estimates({{kThinned, 300}, {kThinned, 100}}, 360), ElementsAre(270, 90));
}

TEST(Estimates, KeepAnEventThatNoSampleSaw) {
  EXPECT_THAT(estimates({{kExact, 0}, {kThinned, 0}}, 3), ElementsAre(0, 3));
}

TEST(Estimates, GiveBackWhatALongSliceBorrowed) {
  const hook_entry with_long_slice{.time = 1000, .read_time = 1000, .borrowed_time = 50};
  EXPECT_THAT(estimates({{with_long_slice, 5100}, {kThinned, 690}}, 5700, {{.time = 300}, 600}),
              ElementsAre(5000, 700));
}

RC_GTEST_PROP(Estimates, AddUpToTheCpusTotal, ()) {
  std::vector<Sampled> table(*rc::gen::inRange(1, 20));
  for (Sampled& one : table) one = {kThinned, *rc::gen::inRange<std::uint64_t>(0, 50)};
  const auto whole = *rc::gen::inRange<std::uint64_t>(0, 1000);
  const auto words = estimates(table, whole);
  RC_ASSERT(std::reduce(words.begin(), words.end()) == whole);
}

}  // namespace
}  // namespace pmu
