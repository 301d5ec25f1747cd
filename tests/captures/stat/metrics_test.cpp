#include "captures/stat/stat_runs.h"
#include "support/exporter.h"
#include "support/privileged.h"

namespace pmu::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class StatMetrics : public Privileged {
 protected:
  /// The software PMU's type gives an uncore PMU real counts.
  StatMetrics() {
    const std::string online = content_of("/sys/devices/system/cpu/online");
    sysfs_.write("devices/system/cpu/online", online);
    sysfs_.write("bus/event_source/devices/uncore_clock_0", {{"type", "1"},
                                                             {"cpumask", "0"},
                                                             {"format/event", "config:0-7"},
                                                             {"events/ticks", "event=0"}});
  }

  [[nodiscard]] Arguments defining(const std::string& expr) const {
    return {"--config.file",
            sysfs_.write("config", "custom_metrics: [{name: mine, expr: '" + expr + "'}]"), "-M",
            "mine"};
  }

  TempTree sysfs_;
};

TEST_F(StatMetrics, BringTheirEventsForACommandTheMachineAndAnExporter) {
  const Exporter exporter{{.config = config("task-clock"), .flags = {"--web.enable-captures"}}};
  for (const Arguments& where :
       {Arguments{}, Arguments{"-a"}, Arguments{"--url", exporter.url()}}) {
    const nlohmann::json report =
        report_of(run(stat_with(defining(R"(page\-faults / task\-clock)") + where +
                                Arguments{"--format=json", "--", "sleep", "0.01"})));
    EXPECT_EQ(report.at("events").size(), 2) << report;
    EXPECT_DOUBLE_EQ(report.at("metrics").at("mine").get<double>(),
                     count_in(report, "page-faults") / count_in(report, "task-clock"));
  }
}

TEST_F(StatMetrics, StandBesideTheirFirstEventAlsoAfterRecord) {
  const Arguments rest = defining(R"(7 * page\-faults / page\-faults)") + Arguments{"--", "true"};
  for (const Arguments& command :
       {Arguments{"stat"}, Arguments{"record", "--cgroup", "/", "-o", sysfs_.path("a.pmu")}}) {
    EXPECT_THAT(run(Arguments{PMU_EXPORTER} + command + rest).err,
                ContainsRegex("page-faults +# +7.000 mine\n"));
  }
}

TEST_F(StatMetrics, TakeTheEventsThatAreListedUnderTheirNames) {
  const nlohmann::json report = report_of(
      run(stat_with({"--format=json", "-M", "ipc", "-e",
                     "faults/name=instructions/,task-clock/name=cycles/", "--", "true"})));
  EXPECT_DOUBLE_EQ(report.at("metrics").at("ipc").get<double>(),
                   count_in(report, "instructions") / count_in(report, "cycles"));
}

TEST_F(StatMetrics, AreAbsentWithTheReasonOrRefusedIfMistyped) {
  const std::string config = sysfs_.write("config", R"(
core: {custom_events: [{name: odd, type: 9914, config: [1]}]}
custom_metrics: [{name: mine, expr: odd / faults}])");
  const nlohmann::json report = report_of(
      run(stat_with({"--format=json", "--config.file", config, "-e", "odd,faults", "--", "true"})));
  EXPECT_THAT(report.at("metrics"), testing::IsEmpty());
  EXPECT_EQ(report.at("not_counted").at("mine").at("reason"), "no_pmu");

  const Outcome mistyped = run(stat_with({"-M", "ipcc", "--", "echo", "ran"}));
  EXPECT_EQ(mistyped.status, 1);
  EXPECT_EQ(mistyped.out, "");
  EXPECT_THAT(mistyped.err, HasSubstr("did you mean ipc?"));
}

TEST_F(StatMetrics, AndEventsOfSocketsAreCountedWhileACommandRuns) {
  const Outcome outcome =
      run(stat_with(defining("uncore_clock@ticks@ / 1e9 / duration_time") +
                    Arguments{"--path.sysfs", sysfs_.root(), "--format=json", "-e",
                              "page-faults,duration_time", "--", "sleep", "0.3"}));
  const auto reports = reports_in(outcome.out);
  ASSERT_EQ(reports.size(), 2) << outcome.out << outcome.err;
  EXPECT_EQ(outcome.err, "");
  EXPECT_NEAR(count_in(reports[0], "duration_time") / 1e9, reports[0].at("seconds"), 1e-6);
  EXPECT_EQ(reports[1].at("source"), "uncore");
  // One CPU's clock counts a second each second.
  EXPECT_NEAR(reports[1].at("metrics").at("mine").get<double>(), 1, 0.5);
}

}  // namespace
}  // namespace pmu::test
