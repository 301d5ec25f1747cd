#include <fmt/core.h>
#include <sys/stat.h>

#include <filesystem>

#include "captures/stat/stat_runs.h"
#include "support/privileged.h"

namespace pmu::test {
namespace {

using testing::HasSubstr;

constexpr const char* kComparedEvents = "task-clock,page-faults,context-switches";

// perf runs stat, which runs this, so both count the same run. perf counts only while told to,
// which leaves out stat's own start and end.
constexpr const char* kComparedWork = R"(
  tell() { echo "$1" >"$0/control"; read -r _ <"$0/answer"; }
  tell enable
  for _ in $(seq 1000); do /bin/true; done
  perf bench sched pipe -l 10000 >/dev/null
  tell disable)";

class AgainstPerf : public Privileged {
 protected:
  void count_as(const Arguments& user) {
    for (const char* name : {"control", "answer"}) {
      ASSERT_EQ(::mkfifo(files_.path(name).c_str(), 0), 0);
      ASSERT_EQ(::chmod(files_.path(name).c_str(), 0666), 0);
    }
    // Another user may not be able to reach the build directory.
    const std::string program = files_.path("pmu-exporter");
    std::filesystem::copy_file(PMU_EXPORTER, program);
    outcome_ = run(
        user + Arguments{"env",
                         "LC_ALL=C",
                         "perf",
                         "stat",
                         "-x;",
                         "-e",
                         kComparedEvents,
                         "-D",
                         "-1",
                         "--control=fifo:" + files_.path("control") + ',' + files_.path("answer"),
                         "--",
                         program,
                         "stat",
                         "--format=json",
                         "-e",
                         kComparedEvents,
                         "--",
                         "sh",
                         "-c",
                         kComparedWork,
                         files_.root()});
  }

  /// `label` is perf's, which gains `:u` where it counts only user space.
  [[nodiscard]] double perfs(const std::string& label) const {
    for (const std::string_view line : split(outcome_.err, '\n')) {
      const auto fields = split(line, ';');
      if (fields.size() > 4 && fields[2] == label)
        return std::stod(std::string{fields[0]}) * (fields[1] == "msec" ? 1e6 : 1);
    }
    throw std::runtime_error{"perf did not count " + label + ":\n" + outcome_.err};
  }

  void expect_within_a_percent(const std::string& event, const std::string& suffix = "") const {
    const double ours = count_in(report_of(outcome_), event);
    const double theirs = perfs(event + suffix);
    fmt::print("{}: {:.0f}, and by perf {:.0f}: {:+.2f}%\n", event + suffix, ours, theirs,
               (ours / theirs - 1) * 100);
    EXPECT_NEAR(ours, theirs, theirs / 100) << event;
    EXPECT_GT(ours, 10'000) << event;
  }

  TempTree files_;
  Outcome outcome_{};
};

TEST_F(AgainstPerf, IsWithinAPercentAsRoot) {
  count_as({});
  for (const char* event : {"task-clock", "page-faults", "context-switches"}) {
    expect_within_a_percent(event);
  }
  EXPECT_FALSE(report_of(outcome_).contains("user_space_only"));
}

TEST_F(AgainstPerf, IsWithinAPercentWithoutPrivileges) {
  const Arguments nobody{"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"};
  if (run(nobody + Arguments{"perf", "stat", "-e", "task-clock", "true"}).status != 0)
    GTEST_SKIP() << "NOT TESTED: this kernel lets no ordinary user run perf stat";
  count_as(nobody);
  if (std::stoi(content_of("/proc/sys/kernel/perf_event_paranoid")) < 2) {
    for (const char* event : {"task-clock", "page-faults", "context-switches"}) {
      expect_within_a_percent(event);
    }
    return;
  }
  expect_within_a_percent("task-clock", ":u");
  expect_within_a_percent("page-faults", ":u");
  // Switches happen in the kernel. For 20,000 of them perf prints 0, and stat says why it has none.
  EXPECT_EQ(perfs("context-switches:u"), 0);
  const nlohmann::json report = report_of(outcome_);
  EXPECT_FALSE(report.at("events").contains("context-switches"));
  EXPECT_EQ(report.at("not_counted").at("context-switches").at("reason"), "permission");
  EXPECT_THAT(report.at("user_space_only"), testing::ElementsAre("page-faults"));
  EXPECT_THAT(outcome_.err, HasSubstr("counting user space only"));
}

}  // namespace
}  // namespace pmu::test
