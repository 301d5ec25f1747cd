#include <fmt/core.h>
#include <sys/stat.h>

#include <csignal>
#include <deque>
#include <thread>

#include "base/text.h"
#include "system/engines.h"

namespace pmu::test {
namespace {

using namespace std::chrono_literals;

// No scrape comes before the load, because a scrape looks for new cgroups itself.
TEST_P(EachEngine, CountsANewCgroupWithin100Milliseconds) {
  const Exporter exporter{with_engine(config("page-faults"))};
  const TestCgroup pod{top(), "pod"};
  const TestCgroup container{pod, "container"};
  std::this_thread::sleep_for(100ms);
  container.run(touch_pages(5000));
  EXPECT_NEAR(exporter.scrape().total("page-faults", container), 5000, kStrayFaults);
}

TEST_P(EachEngine, KeepsTheCountsOfARemovedCgroupUntilItHasLingered) {
  const Exporter exporter{with_engine(config("page-faults", "linger: 1s"))};
  const TestCgroup job{top(), "job"};
  exporter.wait_for(job);
  job.run(touch_pages(5000));
  job.remove();
  const Scrape scrape = exporter.scrape();
  EXPECT_NEAR(scrape.total("page-faults", job), 5000, kStrayFaults);
  EXPECT_EQ(scrape.cgroups("lingering"), 1);

  std::this_thread::sleep_for(1100ms);
  const Scrape later = exporter.scrape();
  EXPECT_FALSE(later.has(job));
  EXPECT_EQ(later.total("page-faults", top()), scrape.total("page-faults", top()));
}

TEST_P(EachEngine, KeepsAJobThatNoScrapeHasSeenPastLinger) {
  const Exporter exporter{with_engine(config("page-faults", "linger: 10ms"))};
  const TestCgroup job{top(), "job"};
  std::this_thread::sleep_for(300ms);
  job.run(touch_pages(5000));
  job.remove();
  std::this_thread::sleep_for(300ms);
  EXPECT_NEAR(exporter.scrape().total("page-faults", job), 5000, kStrayFaults);
}

TEST_P(EachEngine, ContinuesTheSeriesOfAPathThatIsMadeAgain) {
  Exporter exporter{with_engine(config("page-faults"))};
  const TestCgroup unit{top(), "unit"};
  exporter.wait_for(unit);
  for (int life = 1; life <= 3; ++life) {
    unit.run(touch_pages(5000));
    // Stopped, so that it finds the path in place and only the id changed.
    if (life == 2) exporter.process().signal(SIGSTOP);
    unit.remove();
    unit.create();
    exporter.process().signal(SIGCONT);
    EXPECT_NEAR(exporter.scrape().total("page-faults", unit), 5000 * life, kStrayFaults * life);
  }
  EXPECT_EQ(exporter.scrape().cgroups("counted"), 2);
}

TEST_P(EachEngine, CountsAnExcludedCgroupInItsParentAndItsChildOnItsOwn) {
  const Exporter exporter{with_engine(config("page-faults", "exclude: ['.*/hidden']"))};
  const TestCgroup hidden{top(), "hidden"};
  const TestCgroup child{hidden, "child"};
  exporter.wait_for(child);
  hidden.run(touch_pages(3000));
  child.run(touch_pages(5000));
  const Scrape scrape = exporter.scrape();
  EXPECT_FALSE(scrape.has(hidden));
  EXPECT_NEAR(scrape.total("page-faults", child), 5000, kStrayFaults);
  EXPECT_NEAR(scrape.total("page-faults", top()), 8000, 2 * kStrayFaults);
}

TEST_P(EachEngine, DropsCgroupsPastTheMaximumUntilAPlaceIsFree) {
  const Exporter exporter{with_engine(config("page-faults", "max: 2"))};
  const TestCgroup first{top(), "first"};
  const TestCgroup second{top(), "second"};
  second.run(touch_pages(5000));
  const Scrape full = exporter.scrape();
  EXPECT_FALSE(full.has(second));
  EXPECT_EQ(full.cgroups("dropped"), 1);
  EXPECT_EQ(full.value("pmu_exporter_dropped_cgroups", {{"reason", "cgroups_max"}}), 1);
  EXPECT_NEAR(full.total("page-faults", top()), 5000, kStrayFaults);
  EXPECT_THAT(exporter.log(), testing::HasSubstr(second.id()));

  first.remove();
  exporter.wait_for(second);
  EXPECT_EQ(exporter.scrape().cgroups("dropped"), 0);
}

TEST_P(EachEngine, KeepsCgroupsWithAnyBytesInTheirNamesApart) {
  const Exporter exporter{with_engine(config("page-faults"))};
  std::deque<TestCgroup> cgroups;
  for (const char* name : {"a \"b\" \\c", "\xff", "\xfe", "\\xff", "\uFFFDff", "größe"}) {
    cgroups.emplace_back(top(), name);
  }
  const Scrape scrape = exporter.scrape();
  std::set<std::string> ids;
  for (const Series& series : scrape.select("container_perf_events_total")) {
    ids.insert(series.labels.at("id"));
  }
  EXPECT_EQ(ids.size(), cgroups.size() + 1);
  EXPECT_TRUE(scrape.has(cgroups.front()) && scrape.has(cgroups.back()));
  const Outcome checked = run_with_input("promtool check metrics", scrape.text());
  EXPECT_EQ(checked.status, 0) << checked.err;
}

TEST_P(EachEngine, FindsEveryCgroupAfterEventsWereLost) {
  Exporter exporter{with_engine(config("page-faults", "linger: 0, exclude: '.*/filler.*'"))};
  const TestCgroup doomed{top(), "doomed"};
  exporter.wait_for(doomed);

  // Enough to overflow inotify's queue and the hook's ring buffer.
  exporter.process().signal(SIGSTOP);
  const int queue = std::stoi(content_of("/proc/sys/fs/inotify/max_queued_events"));
  for (int i = 0; i <= std::max(queue / 2, 10000); ++i) TestCgroup{top(), "filler"};
  doomed.remove();
  const TestCgroup late{top(), "late"};
  TestCgroup{top(), "unheard-of"}.run(touch_pages(5000));
  exporter.process().signal(SIGCONT);

  exporter.wait_for(late);
  const Scrape scrape = exporter.scrape();
  EXPECT_FALSE(scrape.has(doomed));
  EXPECT_NEAR(scrape.total("page-faults", top()), 5000, kStrayFaults);
  EXPECT_THAT(exporter.log(), testing::HasSubstr("cgroup events were lost"));
}

int dying_below(const TestCgroup& cgroup) {
  const std::string text = content_of(cgroup.directory() + "/cgroup.stat");
  const auto fields = words(text);
  const auto key = std::ranges::find(fields, "nr_dying_descendants");
  if (key != fields.end()) return std::stoi(std::string{key[1]});
  // cgroup v1 has only the machine's count, in which the living are the root and this one.
  const std::string table = content_of("/proc/cgroups");
  return std::stoi(
             std::string{words(std::string_view{table}.substr(table.find("perf_event")))[2]}) -
         2;
}

TEST_P(EachEngine, ReturnsToWhereItBeganAfter5000Cgroups) {
  Exporter exporter{with_engine(config("[task-clock, page-faults]", "linger: 1s"))};
  const auto churn = [&](int batches) {
    for (int batch = 0; batch < batches; ++batch) {
      std::deque<TestCgroup> jobs;
      for (int i = 0; i < 100; ++i) jobs.emplace_back(top(), fmt::format("job-{}-{}", batch, i));
      jobs.back().run(touch_pages(10));
      ASSERT_EQ(exporter.scrape().cgroups("counted"), 101);
    }
    ASSERT_TRUE(eventually([&] { return exporter.scrape().cgroups("lingering") == 0; }));
  };
  // The first scrapes page in the workers' stacks.
  churn(20);
  const double memory_before = exporter.memory("RssAnon");
  const std::size_t descriptors_before = exporter.descriptors();

  churn(50);
  double memory_after = 0;
  // A sanitizer keeps freed memory; there its leak check at exit does this job.
  EXPECT_TRUE(eventually([&] {
    (void)exporter.scrape();
    memory_after = exporter.memory("RssAnon");
    return Exporter::is_sanitized() || memory_after - memory_before < 512 * 1024;
  }));
  std::printf("heap and stacks: %.0f before, %.0f after; descriptors: %zu before, %zu after\n",
              memory_before, memory_after, descriptors_before, exporter.descriptors());
  EXPECT_EQ(exporter.descriptors(), descriptors_before);
  EXPECT_TRUE(eventually([&] { return dying_below(top()) == 0; })) << dying_below(top());
  const Outcome watches =
      run({"grep", "-rh", "^inotify", fmt::format("/proc/{}/fdinfo", exporter.process().pid())});
  const Outcome directories = run({"find", cgroup_mount(), "-type", "d"});
  EXPECT_LE(count_of("\n", watches.out), count_of("\n", directories.out));
}

}  // namespace
}  // namespace pmu::test
