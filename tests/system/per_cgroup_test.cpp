#include <fcntl.h>
#include <fmt/core.h>

#include <deque>
#include <filesystem>

#include "system/engines.h"

namespace pmu::test {
namespace {

using testing::HasSubstr;

class PerCgroup : public Privileged {
 protected:
  [[nodiscard]] Exporter::Options limited(const std::string& nofile) const {
    return {.config = config("[task-clock, page-faults]"),
            .flags = {"--engine=per-cgroup"},
            .wrapper = {"prlimit", "--nofile=" + nofile}};
  }

  [[nodiscard]] std::deque<TestCgroup> make_cgroups(int count) const {
    std::deque<TestCgroup> cgroups;
    for (int i = 0; i < count; ++i) cgroups.emplace_back(top(), std::to_string(i));
    return cgroups;
  }
};

TEST_F(PerCgroup, RaisesTheSoftDescriptorLimit) {
  const Exporter exporter{limited("64:8192")};
  const auto cgroups = make_cgroups(20);
  const Scrape scrape = exporter.scrape();
  EXPECT_EQ(scrape.value("process_max_fds"), 8192);
  EXPECT_EQ(scrape.cgroups("dropped"), 0);
}

TEST_F(PerCgroup, KeepsServingAtTheDescriptorLimitAndSaysWhatWasDropped) {
  Exporter exporter{limited("512:512")};
  auto cgroups = make_cgroups(300);
  const Scrape scrape = exporter.scrape();
  EXPECT_EQ(scrape.cgroups("counted") + scrape.cgroups("dropped"), 301);
  EXPECT_EQ(scrape.value("pmu_exporter_dropped_cgroups", {{"reason", "descriptor_limit"}}),
            scrape.cgroups("dropped"));
  EXPECT_LE(exporter.descriptors("perf_event"), 512 - 64);
  EXPECT_EQ(count_of("reason=descriptor_limit", exporter.log()), 1);
  EXPECT_THAT(exporter.log(), HasSubstr("ulimit -Hn"));

  while (cgroups.size() > 1) cgroups.pop_front();
  exporter.wait_for(cgroups.back());
}

TEST_F(PerCgroup, MarksTheEventsDownWhenNoCgroupFits) {
  const Exporter exporter{{.config = config("[task-clock, page-faults]"),
                           .flags = {"--engine=per-cgroup", "--engine.per-cgroup.max-events=1"}}};
  const Scrape scrape = exporter.scrape();
  EXPECT_EQ(scrape.reason("page-faults"), "descriptor_limit");
  EXPECT_FALSE(scrape.has(top()));
}

TEST_F(PerCgroup, OpensEveryEventCloseOnExecAndClosesItWithItsCgroup) {
  Exporter exporter{limited("4096")};
  const std::size_t for_one = exporter.descriptors("perf_event");
  EXPECT_EQ(for_one, 2 * ::sysconf(_SC_NPROCESSORS_ONLN));
  {
    const TestCgroup job{top(), "job"};
    EXPECT_TRUE(eventually([&] { return exporter.descriptors("perf_event") == 2 * for_one; }));
  }
  EXPECT_TRUE(eventually([&] { return exporter.descriptors("perf_event") == for_one; }));

  const std::filesystem::path process = fmt::format("/proc/{}", exporter.process().pid());
  std::size_t close_on_exec = 0;
  for (const auto& entry : std::filesystem::directory_iterator{process / "fd"}) {
    std::error_code closed;
    if (std::filesystem::read_symlink(entry, closed) != "anon_inode:[perf_event]") continue;
    const std::string info = content_of(process / "fdinfo" / entry.path().filename());
    if (std::stoi(info.substr(info.find("flags:") + 6), nullptr, 8) & O_CLOEXEC) ++close_on_exec;
  }
  EXPECT_EQ(close_on_exec, for_one);
}

TEST_F(PerCgroup, TakesASubtreeAsItsRoot) {
  const TestCgroup job{top(), "job"};
  const Exporter exporter{{.config = "core: {events: [page-faults]}",
                           .flags = {"--engine=per-cgroup", "--path.cgroupfs", top().directory()}}};
  job.run(touch_pages(5000));
  touch_pages(5000)();
  const Scrape scrape = exporter.scrape();
  EXPECT_NEAR(scrape.total("page-faults", "/job"), 5000, kStrayFaults);
  EXPECT_EQ(scrape.total("page-faults", "/"), scrape.total("page-faults", "/job"));
  EXPECT_THAT(exporter.log(), HasSubstr("/ is not the machine"));
}

}  // namespace
}  // namespace pmu::test
