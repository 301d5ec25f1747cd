// For machines that have a hardware PMU. Elsewhere these skip, and say so.
#include <fmt/core.h>

#include <numeric>
#include <random>

#include "app/selftest/selftest_run.h"
#include "base/text.h"
#include "support/perf_stat.h"
#include "system/engines.h"

namespace pmu::test {
namespace {

/// Cache misses, branches that cannot be predicted, and page faults.
void shuffle_and_sort() {
  std::vector<std::uint64_t> numbers(1'000'000);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::shuffle(numbers.begin(), numbers.end(), std::minstd_rand{});
  std::sort(numbers.begin(), numbers.end());
}

/// By perf's word, so that a fault of the exporter's cannot make these tests skip.
bool perf_counts(const std::string& event) {
  // A current perf fails unless it can open one of the events. `dummy` always reads 0.
  const Outcome outcome =
      run({"env", "LC_ALL=C", "perf", "stat", "-x;", "-e", "dummy," + event, "true"});
  if (outcome.status != 0) throw std::runtime_error{"perf failed:\n" + outcome.err};
  return std::ranges::any_of(split(outcome.err, '\n'), [](std::string_view line) {
    return !line.empty() && line[0] >= '1' && line[0] <= '9';
  });
}

void expect_perfs_count(const std::string& event, const TestCgroup& top,
                        Exporter::Options options) {
  const TestCgroup job{top, event};
  const TestCgroup neighbour{top, "beside-" + event};
  options.config += fmt::format("\ncgroups: {{include: ['{}']}}", job.id());
  const Exporter exporter{options};
  exporter.wait_for(job);
  const auto noise = neighbour.start([] {
    pin_to(0);
    steady_faults(200, std::chrono::milliseconds{5})();
  });
  PerfStat perf{{event}, {job.id()}};
  job.run([] {
    pin_to(0);
    shuffle_and_sort();
  });

  // On a hybrid CPU, perf gives a count for each kind of core.
  double expected = 0;
  for (const auto& [key, count] : perf.finish()) expected += count;
  const double measured = exporter.scrape().total(event, job);
  fmt::print("{}: {:.0f}, and by perf {:.0f}\n", event, measured, expected);
  EXPECT_GT(expected, 0) << event;
  // The two cut each context switch at a different instruction.
  EXPECT_NEAR(measured, expected, 0.03 * expected) << event;
}

class WithHardwarePmu : public EachEngine {
 protected:
  void SetUp() override {
    EachEngine::SetUp();
    if (!IsSkipped() && !perf_counts("instructions")) {
      GTEST_SKIP() << "NOT TESTED: this machine has no hardware PMU";
    }
  }
};

INSTANTIATE_TEST_SUITE_P(Engine, WithHardwarePmu, testing::Values("shared", "per-cgroup"),
                         [](const auto& engine) {
                           std::string name = engine.param;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

TEST_P(WithHardwarePmu, PassesTheSelftest) {
  const SelftestRun selftest{{std::string{"--engine="} + GetParam()}};
  fmt::print("{}", selftest.text());
  EXPECT_EQ(selftest.status(), 0);
  EXPECT_THAT(selftest.verdicts("instructions"), testing::ElementsAre("pass"));
  EXPECT_THAT(selftest.verdicts("cycles"), testing::ElementsAre("pass"));
}

TEST_P(WithHardwarePmu, CountsWhatPerfStatCounts) {
  // One at a time, so that the exporter and perf each have a counter all the time.
  for (const std::string event :
       {"cycles", "instructions", "branches", "branch-misses", "cache-references"}) {
    if (perf_counts(event)) {
      expect_perfs_count(event, top(), with_engine("core: {events: [" + event + "]}"));
    } else {
      fmt::print("NOT TESTED: perf counts no {} here\n", event);
    }
  }
}

// The same comparison, so that it also runs where those tests skip.
TEST_P(EachEngine, CountsThePageFaultsOfASortAsPerfStatDoes) {
  ASSERT_TRUE(perf_counts("page-faults"));
  expect_perfs_count("page-faults", top(), with_engine("core: {events: [page-faults]}"));
}

}  // namespace
}  // namespace pmu::test
