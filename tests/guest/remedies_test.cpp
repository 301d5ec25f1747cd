// The remedies of `check` that change the whole machine.
#include "guest/guest.h"
#include "support/check_report.h"

namespace pmu::test {
namespace {

using testing::HasSubstr;

class X86Paranoid : public InGuest {
 protected:
  void TearDown() override {
    if (!IsSkipped()) set_level(2);
  }

  static void set_level(int level) { set("/proc/sys/kernel/perf_event_paranoid", level); }

  static CheckReport check_with(const std::string& capabilities) {
    return CheckReport{
        {.config = "core: {events: [page-faults]}", .wrapper = as_nobody(capabilities)}};
  }
};

TEST_F(X86Paranoid, IsNamedAtDebiansLevelAndItsCommandWorks) {
  set_level(3);
  const CheckReport refused = check_with("+perfmon,+bpf");
  EXPECT_EQ(refused.status(), 3);
  EXPECT_EQ(refused.reason("page-faults"), "permission");
  EXPECT_EQ(refused.finding("capabilities").level, "ok");
  const Finding finding = refused.finding("perf_event_paranoid");
  EXPECT_EQ(finding.level, "problem");
  EXPECT_THAT(finding.remedy, HasSubstr("CAP_SYS_ADMIN"));
  EXPECT_EQ(check_with("+sys_admin").status(), 0);

  ASSERT_EQ(run({"sh", "-c", finding.command}).status, 0) << finding.command;
  const CheckReport mended = check_with("+perfmon,+bpf");
  EXPECT_EQ(mended.status(), 0) << mended.text();
  EXPECT_EQ(mended.engine(), "shared");
}

TEST_F(X86Paranoid, LetsAnyUserCountAtLevel0) {
  set_level(0);
  const CheckReport report = check_with("");
  EXPECT_EQ(report.status(), 0) << report.text();
  EXPECT_EQ(report.engine(), "per-cgroup");
  EXPECT_EQ(report.finding("capabilities").level, "warning");
}

using UntouchedTree = InGuest;

// It needs a boot of its own, because the remedy cannot be undone.
TEST_F(UntouchedTree, IsNamedAndItsCommandWorks) {
  const Exporter::Options options{.config = "core: {events: [page-faults]}",
                                  .flags = {"--engine=per-cgroup"}};
  const CheckReport refused{options};
  EXPECT_EQ(refused.status(), 3) << refused.text();
  const Finding finding = refused.finding("cgroups");
  EXPECT_EQ(finding.level, "problem");

  ASSERT_EQ(run({"sh", "-c", finding.command}).status, 0) << finding.command;
  const CheckReport mended{options};
  EXPECT_EQ(mended.status(), 0) << mended.text();
}

using LockedDown = InGuest;

TEST_F(LockedDown, IsNamedAsTheCauseAndTheOtherEngineCounts) {
  const Exporter exporter{{.config = config("page-faults")}};
  EXPECT_THAT(exporter.log(), testing::ContainsRegex("falling back.*lockdown=integrity"));
  top().run(touch_pages(1000));
  EXPECT_GE(exporter.scrape().total("page-faults", top()), 1000);
  const CheckReport report{{.config = config("page-faults")}};
  EXPECT_THAT(report.text(), HasSubstr("lockdown=integrity"));
  EXPECT_THAT(report.text(), testing::Not(HasSubstr("Linux 5.10 or later")));
}

/// For Linux 5.10, which counts BPF's memory as locked.
class LockedMemory : public InGuest {
 protected:
  [[nodiscard]] Exporter::Options under(const std::string& limits,
                                        const std::string& capabilities) const {
    Arguments wrapper{"prlimit", "--memlock=" + limits};
    std::ranges::copy(as_nobody("+perfmon,+bpf" + capabilities), std::back_inserter(wrapper));
    return {.config = config("page-faults"), .wrapper = wrapper};
  }

  static void expect_both_take(const std::string& engine, const Exporter::Options& options) {
    EXPECT_EQ(CheckReport{options}.engine(), engine);
    const Exporter exporter{options};
    EXPECT_THAT(exporter.scrape().select("pmu_exporter_engine_info", {{"engine", engine}}),
                testing::SizeIs(1))
        << exporter.log();
  }
};

TEST_F(LockedMemory, IsNamedAsTheCauseOfTheFallback) {
  expect_both_take("per-cgroup", under("65536:65536", ""));
  const Finding finding = CheckReport{under("65536:65536", "")}.finding("engine");
  EXPECT_THAT(finding.summary, HasSubstr("64 KiB"));
  EXPECT_THAT(finding.remedy, HasSubstr("LimitMEMLOCK=infinity"));
}

TEST_F(LockedMemory, IsRaisedToItsHardLimit) {
  expect_both_take("shared", under("65536:unlimited", ""));
}

TEST_F(LockedMemory, IsLiftedWithCapSysResource) {
  expect_both_take("shared", under("65536:65536", ",+sys_resource"));
}

}  // namespace
}  // namespace pmu::test
