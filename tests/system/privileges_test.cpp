#include <fmt/core.h>
#include <linux/capability.h>

#include <filesystem>
#include <set>

#include "system/engines.h"

namespace pmu::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::uint64_t capability_bit(int number) {
  return std::uint64_t{1} << number;
}

/// The different values that the threads have for a line of their status.
std::set<std::uint64_t> in_each_thread(Exporter& exporter, const std::string& key) {
  std::set<std::uint64_t> values;
  for (const auto& task : std::filesystem::directory_iterator{
           fmt::format("/proc/{}/task", exporter.process().pid())}) {
    const std::string status = content_of(task.path() / "status");
    const std::size_t at = status.find(key + ":");
    if (at != std::string::npos)
      values.insert(std::stoull(status.substr(at + key.size() + 1), nullptr, 16));
  }
  return values;
}

std::uint64_t capabilities_for_counting() {
  const bool paranoid = std::stoi(content_of("/proc/sys/kernel/perf_event_paranoid")) > 2;
  return capability_bit(CAP_PERFMON) | capability_bit(CAP_BPF) |
         (paranoid ? capability_bit(CAP_SYS_ADMIN) : 0);
}

int reload_status(const Exporter& exporter) {
  return http_raw(exporter.port(), "POST /-/reload HTTP/1.0\r\n\r\n").status;
}

TEST_P(EachEngine, KeepsOnlyWhatAReloadNeedsOfRootsCapabilities) {
  const TempTree files;
  const std::string file = files.write("config.yaml", config("task-clock"));
  auto options = with_engine("");
  options.flags = options.flags + Arguments{"--web.enable-lifecycle", "--config.file=" + file};
  Exporter exporter{options};

  // A tracepoint needs tracefs, which may be mounted nowhere.
  files.write("config.yaml", config("page-faults, 'sched:sched_process_exit'"));
  ASSERT_EQ(reload_status(exporter), 200);
  const TestCgroup job{top(), "job"};
  exporter.wait_for(job);
  job.run(touch_pages(5000));
  const Scrape scrape = exporter.scrape();
  EXPECT_NEAR(scrape.total("page-faults", job), 5000, kStrayFaults);
  EXPECT_EQ(scrape.reason("sched:sched_process_exit"), "");
  EXPECT_EQ(scrape.value("pmu_exporter_engine_info", {{"engine", GetParam()}}), 1);

  for (const char* set : {"CapEff", "CapPrm", "CapBnd"}) {
    EXPECT_THAT(in_each_thread(exporter, set),
                ElementsAre(capabilities_for_counting() | capability_bit(CAP_DAC_READ_SEARCH)))
        << set;
  }
  EXPECT_THAT(in_each_thread(exporter, "NoNewPrivs"), ElementsAre(1));
}

TEST_P(EachEngine, CountsAsAnOrdinaryUserWithCapabilities) {
  auto options = with_engine(config("page-faults"));
  options.flags.emplace_back("--web.enable-lifecycle");
  // Reading is for the test's own files, which are root's.
  const std::string granted = "+perfmon,+bpf,+sys_admin,+dac_read_search,+net_bind_service,+kill";
  options.wrapper = {"setpriv",
                     "--reuid=65534",
                     "--regid=65534",
                     "--clear-groups",
                     "--pdeathsig=keep",
                     "--inh-caps=" + granted,
                     "--ambient-caps=" + granted};
  Exporter exporter{options};
  ASSERT_EQ(reload_status(exporter), 200);
  const TestCgroup job{top(), "job"};
  exporter.wait_for(job);
  job.run(touch_pages(5000));
  EXPECT_NEAR(exporter.scrape().total("page-faults", job), 5000, kStrayFaults);

  EXPECT_THAT(in_each_thread(exporter, "Uid"), ElementsAre(0x65534));
  EXPECT_THAT(in_each_thread(exporter, "CapPrm"),
              ElementsAre(capabilities_for_counting() | capability_bit(CAP_DAC_READ_SEARCH)));
  EXPECT_THAT(in_each_thread(exporter, "CapAmb"), ElementsAre(0));
  EXPECT_THAT(in_each_thread(exporter, "CapInh"), ElementsAre(0));
}

TEST_F(Privileged, OpensALowPortBeforeItGivesThatRightUp) {
  const Program exporter{{"unshare", "--net", PMU_EXPORTER, "--web.listen-address=:80"}};
  EXPECT_TRUE(eventually([&] {
    return count_of("address=:80", exporter.err()) + count_of("level=error", exporter.err()) > 0;
  }));
  EXPECT_THAT(exporter.err(), HasSubstr("msg=listening"));
}

TEST(Binary, IsHardened) {
  const std::string elf =
      run({"readelf", "--wide", "--program-headers", "--dynamic", "--dyn-syms", PMU_EXPORTER}).out;
  const auto has = [&](const char* expression) {
    return testing::Value(elf, ContainsRegex(expression));
  };
  EXPECT_TRUE(has("GNU_RELRO"));
  EXPECT_TRUE(has("Flags: NOW PIE"));
  EXPECT_TRUE(has("GNU_STACK[ 0-9a-fx]* RW "));
#ifdef NDEBUG
  EXPECT_TRUE(has("__stack_chk_fail"));
  EXPECT_TRUE(has("__[a-z]+_chk@"));
#endif
}

}  // namespace
}  // namespace pmu::test
