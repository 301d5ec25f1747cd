#include <csignal>

#include "captures/stat/stat_runs.h"
#include "support/exporter.h"
#include "support/loads.h"
#include "support/privileged.h"

namespace pmu::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr double kFaultsOfAChild = PMU_SANITIZED ? 6000 : 200;

class StatOfCgroups : public Privileged {
 protected:
  void SetUp() override {
    Privileged::SetUp();
    if (IsSkipped()) return;
    small_.emplace(top(), "small");
    large_.emplace(top(), "large");
  }

  /// Runs `pmu-exporter ARGUMENTS` around 20,000 faults in one cgroup and 50,000 in the other.
  [[nodiscard]] Outcome around_work(const Arguments& arguments) const {
    const TempTree files;
    Program program{Arguments{PMU_EXPORTER} + arguments +
                    Arguments{"-e", "page-faults", "--", "sh", "-c",
                              R"(echo; until [ -e "$0" ]; do sleep 0.02; done)",
                              files.path("done")}};
    EXPECT_TRUE(eventually([&] { return !program.out().empty(); })) << program.err();
    small_->run(touch_pages(20'000));
    large_->run(touch_pages(50'000));
    files.write("done", "");
    const int status = program.child().wait();
    return {status, program.out(), program.err()};
  }

  void expect_both(const Outcome& outcome) const {
    std::map<std::string, double> faults;
    for (const nlohmann::json& report : reports_in(outcome.out)) {
      faults[report.at("id")] += count_in(report, "page-faults");
    }
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(faults.size(), 2) << outcome.err;
    EXPECT_NEAR(faults[small_->id()], 20'000, kFaultsOfAChild);
    EXPECT_NEAR(faults[large_->id()], 50'000, kFaultsOfAChild);
  }

  [[nodiscard]] Arguments both_targets() const {
    return {"--target", "id=" + small_->id(), "--target", "id=" + large_->id()};
  }

  std::optional<TestCgroup> small_;
  std::optional<TestCgroup> large_;
};

TEST_F(StatOfCgroups, CountsEachByItsIdOrItsDirectory) {
  expect_both(around_work(
      {"stat", "--format=json", "--cgroup", small_->id(), "--cgroup", large_->directory() + '/'}));
}

TEST_F(StatOfCgroups, CountsEachTargetInIntervals) {
  expect_both(around_work(Arguments{"stat", "--format=json", "-a", "-I", "10"} + both_targets()));
}

TEST_F(StatOfCgroups, CountsInAnExporterAndLeavesNoCaptureThere) {
  const Exporter exporter{{.config = config("task-clock"), .flags = {"--web.enable-captures"}}};
  const Arguments remote =
      Arguments{"stat", "--format=json", "--url", exporter.url()} + both_targets();
  expect_both(around_work(remote));
  expect_both(around_work(remote + Arguments{"-I", "10"}));
  EXPECT_THAT(http_get(exporter.port(), "/api/v1/captures").body,
              testing::Not(HasSubstr("\"id\"")));
}

TEST_F(StatOfCgroups, CountsTheMachineUntilItsDurationOrCtrlC) {
  const nlohmann::json busy = report_of(around_work({"stat", "--format=json", "-a"}));
  EXPECT_EQ(busy.at("id"), "/");
  EXPECT_GE(count_in(busy, "page-faults"), 70'000);
  EXPECT_GE(report_of(run(stat_with({"--format=json", "-d", "50ms"}))).at("seconds"), 0.049);

  Program endless{stat_with({"--format=json", "-I", "10"})};
  ASSERT_TRUE(eventually([&] { return !endless.out().empty(); }));
  endless.child().signal(SIGINT);
  EXPECT_EQ(endless.child().wait(), 0);
}

TEST_F(StatOfCgroups, FailsWhenNoneMatches) {
  const Outcome outcome = run(stat_with({"-d", "10ms", "--cgroup", top().id() + "/none"}));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("no cgroup matched"));
}

using RecordOfCgroups = StatOfCgroups;

TEST_F(RecordOfCgroups, EndsWithTheTotalsOfEachTarget) {
  const TempTree files;
  const Outcome outcome = around_work(Arguments{"record", "-o", files.path("a")} + both_targets());
  EXPECT_EQ(outcome.status, 0);
  const auto shows = [](const TestCgroup& cgroup, const std::string& thousands) {
    return testing::ContainsRegex("stats for '" + cgroup.id() + "':\n\n +" + thousands +
                                  ",[0-9]{3} +page-faults");
  };
  EXPECT_THAT(outcome.err, AllOf(shows(*small_, "2[0-5]"), shows(*large_, "5[0-5]")));
  EXPECT_EQ(around_work({"record", "-q", "-o", files.path("b"), "--cgroup", top().id()})
                .err.find("stats"),
            std::string::npos);
}

TEST_F(RecordOfCgroups, TakesADirectoryForItsCgroup) {
  const TempTree files;
  EXPECT_THAT(around_work({"record", "-o", files.path("a"), "--cgroup", small_->directory()}).err,
              HasSubstr("stats for '" + small_->id() + "'"));
}

}  // namespace
}  // namespace pmu::test
