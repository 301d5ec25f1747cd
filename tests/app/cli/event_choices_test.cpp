#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/exporter.h"
#include "support/privileged.h"

namespace pmu::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class EventFlags : public Privileged {
 protected:
  [[nodiscard]] Outcome with_file(const Arguments& arguments) const {
    const std::string file = files_.write(
        "pmu.yaml", config("task-clock") + "custom_metrics: [{name: twice, expr: 2 * cs}]");
    return run(Arguments{PMU_EXPORTER, "--config.file", file} + arguments);
  }

  static std::vector<std::string> names_in(const json& list) {
    std::vector<std::string> names;
    for (const json& entry : list) names.push_back(entry.at("name"));
    return names;
  }

  TempTree files_;
};

TEST_F(EventFlags, TakeThePlaceOfTheDefaultProfileInCheck) {
  const json events = json::parse(
      run({PMU_EXPORTER, "check", "--format=json", "-e", "{faults,cs}:k", "-e", "cpu-clock"})
          .out)["events"];
  EXPECT_THAT(names_in(events), ElementsAre("faults:k", "cs:k", "cpu-clock"));
  EXPECT_EQ(events[0].at("group"), events[1].at("group"));
  EXPECT_NE(events[0].at("group"), events[2].at("group"));

  const json report = json::parse(run({PMU_EXPORTER, "check", "--format=json", "-M", "cpus"}).out);
  EXPECT_THAT(names_in(report.at("events")), ElementsAre("task-clock"));
  EXPECT_THAT(names_in(report.at("metrics")), ElementsAre("cpus"));
}

TEST_F(EventFlags, TakeThePlaceOfTheFilesEventsInScrapeAndLeaveTheRest) {
  const Scrape scrape{with_file({"scrape", "--wait=0", "-e", "page-faults"}).out};
  std::vector<std::string> events;
  for (const Series& series : scrape.select("container_perf_events_total")) {
    EXPECT_EQ(series.labels.at("id"), top().id());
    events.push_back(series.labels.at("event"));
  }
  EXPECT_THAT(events, UnorderedElementsAre("page-faults", "cs"));
}

TEST_F(EventFlags, GiveTopItsColumns) {
  const Outcome outcome = with_file({"top", "--format=csv", "--all", "--count=1",
                                     "--interval=100ms", "-e", "minor-faults", "-M", "cpus"});
  EXPECT_THAT(outcome.out.substr(0, outcome.out.find('\n')),
              testing::AllOf(HasSubstr("minor-faults"), HasSubstr("cpus"), HasSubstr("twice")))
      << outcome.err;

  const Exporter exporter{{.config = config("task-clock")}};
  const Outcome remote =
      run({PMU_EXPORTER, "top", "--count=1", "--url", exporter.url(), "-M", "ipc"});
  EXPECT_EQ(remote.status, 2);
  EXPECT_THAT(remote.err, HasSubstr("stat --url"));
}

TEST_F(EventFlags, LetRecordTakeAGroupInBraces) {
  const std::string file = files_.path("a.pmu");
  const Outcome outcome =
      run({PMU_EXPORTER, "record", "-o", file, "-d", "10ms", "-e", "{faults,cs}"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const json report = json::parse(run({PMU_EXPORTER, "report", "--format=json", file}).out);
  EXPECT_EQ(report.at("header").at("config").at("core").at("events"), R"([["faults", "cs"]])"_json);
}

TEST_F(EventFlags, AreNotBlamedOnTheFile) {
  for (const char* command : {"stat", "top", "record", "scrape", "check"}) {
    const Outcome outcome = with_file({command, "-e", "{faults,cs"});
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr("a group lacks its closing brace"));
    EXPECT_THAT(outcome.err, testing::Not(HasSubstr("pmu.yaml")));
  }
}

}  // namespace
}  // namespace pmu::test
