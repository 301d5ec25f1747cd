#include "app/diagnosis/findings.h"

#include <gmock/gmock.h>

#include "support/temp_tree.h"

namespace pmu {
namespace {

using testing::HasSubstr;
using Level = Finding::Level;

/// A server on which all is well, until a test changes it.
class Findings : public testing::Test {
 protected:
  [[nodiscard]] Finding on(std::string_view topic) const {
    const auto findings = judge(host, forecast);
    return *std::ranges::find(findings, topic, &Finding::topic);
  }
  [[nodiscard]] bool passes() const { return counts_all(forecast, judge(host, forecast)); }
  void refuse(Reason reason) { forecast.events[0].problem = Error{.reason = reason}; }

  HostSurvey host{.kernel_release = "6.8.0-45-generic",
                  .has_btf = true,
                  .hierarchy = Hierarchy{"/sys/fs/cgroup", 2},
                  .privileges = {.held = {.perfmon = true, .bpf = true},
                                 .attainable = {true, true, true},
                                 .program = "/opt/it's here/pmu-exporter"},
                  .paranoid = 2,
                  .descriptor_limit = 4096,
                  .cpu_pmus = {{.name = "cpu"}},
                  .nmi_watchdog = true,
                  .free_counters = 5};
  Forecast forecast{.events = {{.label = "cycles", .profile = "basic"}},
                    .engine = "shared",
                    .counters_asked = 5,
                    .selected_cgroups = 100,
                    .max_cgroups = 1000,
                    .descriptors = 50,
                    .max_open_events = 65536};
};

TEST_F(Findings, AreAllOkOnAHealthyHost) {
  for (const Finding& finding : judge(host, forecast)) {
    EXPECT_EQ(finding.level, Level::kOk) << finding.summary;
    EXPECT_EQ(finding.remedy, "");
  }
  EXPECT_TRUE(passes());
}

TEST_F(Findings, BlameTheWatchdogOnlyWhenCountersAreShort) {
  forecast.counters_asked = 6;
  EXPECT_EQ(on("counters").level, Level::kWarning);
  EXPECT_EQ(on("nmi_watchdog").command, "sysctl -w kernel.nmi_watchdog=0");
  EXPECT_TRUE(passes());
  host.nmi_watchdog = false;
  EXPECT_EQ(on("nmi_watchdog").level, Level::kOk);
}

TEST_F(Findings, TellAVirtualMachineWithoutAPmu) {
  host.cpu_pmus.clear();
  host.free_counters.reset();
  host.virtualized = true;
  refuse(Reason::kNoPmu);
  EXPECT_THAT(on("pmu").summary, HasSubstr("virtual machine without a PMU"));
  EXPECT_TRUE(passes());
  forecast.events[0].profile.clear();
  EXPECT_FALSE(passes());
}

TEST_F(Findings, AskForSysAdminBeforeLinux58) {
  host.kernel_release = "5.4.0";
  host.privileges.held = {};
  refuse(Reason::kPermission);
  EXPECT_EQ(on("capabilities").command,
            R"(setcap cap_sys_admin+ep '/opt/it'\''s here/pmu-exporter')");
  host.kernel_release = "5.15.0";
  EXPECT_THAT(on("capabilities").command, HasSubstr("cap_perfmon,cap_bpf+ep"));
}

TEST_F(Findings, BlameAnOldKernelForTheFallback) {
  host.kernel_release = "5.10.0";
  forecast.shared_engine_problem = Error{};
  EXPECT_EQ(on("kernel").level, Level::kOk);
  host.kernel_release = "5.9.0";
  EXPECT_EQ(on("kernel").level, Level::kWarning);
  EXPECT_EQ(on("capabilities").level, Level::kOk);
}

TEST_F(Findings, SayHowManyCgroupsTheFallbackHolds) {
  forecast.engine = "per-cgroup";
  forecast.descriptors_per_cgroup = std::size_t{9} * 192;
  forecast.max_open_events = 65536;
  host.descriptor_limit = 1 << 20;
  EXPECT_THAT(on("engine").summary, HasSubstr("descriptors for 37 cgroups"));
}

TEST_F(Findings, NeedNoPrivilegeWhereNoEventIsAskedFor) {
  host.privileges.held = {};
  host.paranoid = 3;
  forecast.events.clear();
  EXPECT_TRUE(passes());
}

TEST_F(Findings, GiveTheCommandForANewlyMountedTree) {
  forecast.refused_cgroups = 99;
  EXPECT_EQ(on("cgroups").command, "echo +pids > /sys/fs/cgroup/cgroup.subtree_control");
  EXPECT_FALSE(passes());
}

TEST(Privileges, AreReadFromTheStatusFile) {
  const std::string status =
      "Uid:\t7\t7\t7\t7\nCapEff:\t0000004000000000\nCapBnd:\t000000c000000000\n";
  const Privileges plain = parse_privileges(status + "Seccomp:\t2\n", "  0  0 4294967295");
  EXPECT_EQ(plain.user, 7);
  EXPECT_TRUE(plain.held.perfmon && plain.attainable.bpf && plain.has_seccomp_filter);
  EXPECT_FALSE(plain.held.bpf || plain.attainable.sys_admin || plain.in_user_namespace);

  const Privileges confined = parse_privileges(status + "NoNewPrivs:\t1\n", "0 100000 65536");
  EXPECT_TRUE(confined.in_user_namespace);
  EXPECT_FALSE(confined.attainable.bpf);
}

TEST(HostSurvey, ReadsTheHostsTrees) {
  const test::TempTree procfs{{"sys/kernel/osrelease", "5.10.1\n"},
                              {"sys/kernel/perf_event_paranoid", "-1\n"},
                              {"sys/kernel/nmi_watchdog", "1\n"},
                              {"cpuinfo", "flags\t: fpu vme\n"}};
  const test::TempTree sysfs{{"bus/event_source/devices/cpu/type", "4"},
                             {"bus/event_source/devices/software/type", "1"}};
  const HostSettings settings{.paths = {.sysfs = sysfs.root(), .procfs = procfs.root()}};
  const HostSurvey survey = survey_host(settings);
  EXPECT_TRUE(survey.kernel_is_before(6, 1));
  EXPECT_FALSE(survey.kernel_is_before(5, 8));
  EXPECT_EQ(survey.paranoid, -1);
  EXPECT_EQ(survey.nmi_watchdog, true);
  EXPECT_EQ(survey.cpu_pmus.size(), 1);
  EXPECT_FALSE(survey.virtualized);
  procfs.write("cpuinfo", "flags\t: fpu hypervisor\n");
  EXPECT_TRUE(survey_host(settings).virtualized);
}

}  // namespace
}  // namespace pmu
