#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/check_report.h"
#include "support/loads.h"
#include "support/privileged.h"
#include "system/reloads.h"

namespace pmu::test {
namespace {

using testing::HasSubstr;

class Metrics : public Privileged {
 protected:
  /// Every fault is minor or major, so whatever runs, this is `factor`.
  [[nodiscard]] static std::string metrics_with(int factor) {
    return fmt::format(R"(
profiles: []
custom_metrics:
  - {{name: whole, expr: '{} * (minor\-faults + major\-faults) / page\-faults'}}
)",
                       factor);
  }
  [[nodiscard]] std::string config_with(int factor) const {
    return "cgroups: {include: ['" + top().id() + "(/.*)?']}" + metrics_with(factor);
  }

  TempTree files_;
};

TEST_F(Metrics, BringTheirEventsAndShowInTop) {
  const Exporter exporter{{.config = config_with(7) + "metrics: [cpu]"}};
  const TestCgroup job{top(), "job"};
  exporter.wait_for(job);
  const auto load = job.start(touch_pages(100'000'000));
  const Scrape scrape = exporter.scrape();
  EXPECT_EQ(scrape.reason("whole"), "");
  EXPECT_EQ(scrape.reason("cpu"), "unknown_event");
  EXPECT_THAT(exporter.log(), HasSubstr("did you mean cpus?"));

  const Outcome shown = run({PMU_EXPORTER, "top", "--url=" + exporter.url(), "--count=1",
                             "--interval=1s", "--format=json", "--sort=whole", "--filter=job"});
  ASSERT_EQ(shown.status, 0) << shown.err;
  EXPECT_NEAR(nlohmann::json::parse(shown.out).at("metrics").at("whole").get<double>(), 7, 0.1);
}

TEST_F(Metrics, AreReloadedWholeOrNotAtAll) {
  const Exporter exporter{reloadable(files_.write("pmu.yaml", config_with(7)), "auto")};
  const auto expr = [&] {
    return exporter.scrape()
        .select("pmu_exporter_metric_expr_info", {{"metric", "whole"}})
        .at(0)
        .labels.at("expr");
  };
  const std::string more = config_with(9) + R"(  - {name: more, expr: 'cpu\-migrations )";
  files_.write("pmu.yaml", more + "/ more'}");
  EXPECT_THAT(post_reload(exporter), testing::ContainsRegex("more refers to itself.*500"));
  EXPECT_THAT(expr(), testing::StartsWith("7 * "));
  EXPECT_FALSE(counts(exporter, "cpu-migrations"));

  files_.write("pmu.yaml", more + "/ whole'}");
  EXPECT_THAT(post_reload(exporter), testing::EndsWith("200"));
  EXPECT_THAT(expr(), testing::StartsWith("9 * "));
  EXPECT_TRUE(counts(exporter, "cpu-migrations"));
}

TEST_F(Metrics, OfACaptureAreInItsReport) {
  const std::string capture = files_.path("run.pmu");
  const Outcome recorded =
      run({PMU_EXPORTER, "record", "--config.file", files_.write("pmu.yaml", metrics_with(7)), "-o",
           capture, "--", "sh", "-c", "for i in 1 2 3 4 5; do ls /; done"});
  ASSERT_EQ(recorded.status, 0) << recorded.err;
  const auto report =
      nlohmann::json::parse(run({PMU_EXPORTER, "report", "--format=json", capture}).out);
  EXPECT_NEAR(report.at("subjects").at(0).at("metrics").at("whole").get<double>(), 7, 0.5);
  EXPECT_THAT(run({PMU_EXPORTER, "report", capture}).out, HasSubstr("\n  whole = "));
}

TEST_F(Metrics, AreJudgedByCheck) {
  const CheckReport fine{{.config = config_with(7)}};
  EXPECT_EQ(fine.status(), 0) << fine.text();
  EXPECT_EQ(fine.finding("metrics").summary, "1 of 1 given, with no counter of the CPU");
  const CheckReport mistyped{{.config = config_with(7) + "metrics: [icp]"}};
  EXPECT_EQ(mistyped.status(), 3);
  EXPECT_THAT(mistyped.text(), HasSubstr("no metric or group named icp"));
}

TEST(MetricCommands, PrintRulesThatPromtoolAccepts) {
  const TempTree files{{"pmu.yaml", "metrics: [ipc, TopdownL2]"}, {"typo.yaml", "metrics: [ipcc]"}};
  const Outcome rules = run({PMU_EXPORTER, "rules", "--config.file", files.path("pmu.yaml")});
  ASSERT_EQ(rules.status, 0) << rules.err;
  EXPECT_EQ(count_of("record: cgroup:pmu_metric:rate5m", rules.out), 9);
  const Outcome checked =
      run({"promtool", "check", "rules", "--lint-fatal", files.write("rules.yaml", rules.out)});
  EXPECT_EQ(checked.status, 0) << checked.out << checked.err;

  const Outcome typo = run({PMU_EXPORTER, "rules", "--config.file", files.path("typo.yaml")});
  EXPECT_EQ(typo.status, 1);
  EXPECT_EQ(typo.out, "");
  EXPECT_THAT(typo.err, HasSubstr("did you mean ipc?"));
  EXPECT_THAT(run({PMU_EXPORTER, "rules"}).err, HasSubstr("the config has no metrics"));
}

TEST(MetricCommands, FindMetricsOrSayThatNothingMatches) {
  EXPECT_THAT(run({PMU_EXPORTER, "events", "IPC"}).out,
              testing::ContainsRegex("metric +ipc +Instructions per cycle"));
  const Outcome nothing = run({PMU_EXPORTER, "events", "no such thing"});
  EXPECT_EQ(nothing.out, "");
  EXPECT_THAT(nothing.err, HasSubstr("No event, metric or profile matches"));
}

}  // namespace
}  // namespace pmu::test
