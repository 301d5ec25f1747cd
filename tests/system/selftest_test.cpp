#include <fmt/ranges.h>

#include <filesystem>

#include "app/selftest/selftest_run.h"
#include "base/os/files.h"
#include "base/text.h"
#include "support/check_report.h"
#include "system/engines.h"

namespace pmu::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Arguments basic_selftest(const std::string& engine) {
  return {"--profile=basic", "--engine=" + engine};
}

/// A config that counts the labels with the software event of that number.
std::string misencoding(const std::vector<std::string>& labels, int software_event) {
  std::string custom;
  for (const std::string& label : labels) {
    custom += fmt::format("{{name: {}, type: 1, config: ['{}']}}, ", label, software_event);
  }
  return fmt::format("core: {{events: [{}], custom_events: [{}]}}", fmt::join(labels, ", "),
                     custom);
}

TEST_P(EachEngine, PassesTheSelftestForTheSoftwareEvents) {
  const SelftestRun selftest{basic_selftest(GetParam())};
  SCOPED_TRACE(selftest.text());
  EXPECT_EQ(selftest.status(), 0);
  EXPECT_EQ(selftest.json().at("engine"), GetParam());
  for (const char* event : {"task-clock", "context-switches", "page-faults"}) {
    EXPECT_THAT(selftest.verdicts(event), ElementsAre("pass")) << event;
  }
  if (::sysconf(_SC_NPROCESSORS_ONLN) > 1) {
    EXPECT_THAT(selftest.verdicts("cpu-migrations"), ElementsAre("pass"));
  }
  EXPECT_GT(selftest.json().at("read_cost").at("nanoseconds").get<double>(), 0);
}

TEST_P(EachEngine, FailsTheSelftestWithExit3ForAWrongEncoding) {
  constexpr int kContextSwitches = 3;
  const SelftestRun selftest{basic_selftest(GetParam()),
                             misencoding({"page-faults"}, kContextSwitches)};
  SCOPED_TRACE(selftest.text());
  EXPECT_EQ(selftest.status(), 3);
  EXPECT_EQ(selftest.check("page-faults", "touch-pages").at("reason"), "too_low");
  EXPECT_THAT(selftest.verdicts("context-switches"), ElementsAre("pass"));
}

class Selftest : public Privileged {
 protected:
  /// A selftest that starts in the test's cgroup, and so makes its own below that.
  [[nodiscard]] Arguments inside_top(const Arguments& flags = {}) const {
    return Arguments{"sh",
                     "-c",
                     R"(echo $$ > "$0/cgroup.procs" && exec "$@")",
                     top().directory(),
                     PMU_EXPORTER,
                     "selftest"} +
           flags;
  }

  [[nodiscard]] std::vector<std::string> cgroups_below_top() const {
    std::vector<std::string> directories;
    for (const auto& entry : std::filesystem::directory_iterator{top().directory()}) {
      if (entry.is_directory()) directories.push_back(entry.path());
    }
    return directories;
  }

  /// Returns once the worker is in its cgroup.
  [[nodiscard]] pid_t wait_for_worker() const {
    pid_t worker = 0;
    const bool started = eventually([&] {
      for (const std::string& directory : cgroups_below_top()) {
        if (!directory.ends_with("-worker")) continue;
        worker = static_cast<pid_t>(read_number(directory + "/cgroup.procs").value_or(0));
      }
      return worker != 0;
    });
    if (!started) throw std::runtime_error{"no worker started"};
    return worker;
  }

  void expect_nothing_left() const {
    EXPECT_THAT(cgroups_below_top(), IsEmpty());
    EXPECT_EQ(content_of(top().directory() + "/cgroup.procs"), "");
  }
};

TEST_F(Selftest, PrintsATableAndLeavesNothingBehind) {
  const Outcome outcome = run(inside_top({"--profile=basic"}));
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_THAT(outcome.out, testing::ContainsRegex("basic +page-faults +touch-pages .* pass\n"));
  EXPECT_THAT(outcome.out, testing::ContainsRegex("takes [0-9]+ ns.\n[0-9]+ passed, 0 failed"));
  EXPECT_EQ(outcome.err, "");
  expect_nothing_left();
}

TEST_F(Selftest, ReadsEverySliceWhateverTheBudget) {
  const SelftestRun selftest{{"--profile=basic", "--engine=shared"}, "overhead: {budget: 0.02%}"};
  SCOPED_TRACE(selftest.text());
  EXPECT_EQ(selftest.status(), 0);
  for (const nlohmann::json& check : selftest.json().at("checks")) {
    if (check.at("event") == "cpu-migrations") {
      EXPECT_EQ(check.at("ratio"), 1);
    }
  }
  EXPECT_THAT(selftest.verdicts("cpu-migrations"), ElementsAre("pass"));
}

TEST_F(Selftest, StaysOffExcludedCpus) {
  const auto last = ::sysconf(_SC_NPROCESSORS_ONLN) - 1;
  if (last == 0) GTEST_SKIP() << "NOT TESTED: this needs two CPUs";
  const SelftestRun selftest{{"--profile=basic"},
                             fmt::format("core: {{exclude_cpus: '{}'}}", last)};
  SCOPED_TRACE(selftest.text());
  EXPECT_EQ(selftest.status(), 0);
  EXPECT_LT(selftest.json().at("host").at("cpu").get<int>(), last);
  EXPECT_THAT(selftest.verdicts("page-faults"), ElementsAre("pass"));
}

TEST_F(Selftest, LeavesNothingBehindWhenItIsInterrupted) {
  Program selftest{inside_top()};
  // With the worker stopped, it cannot finish before the signal comes.
  ::kill(wait_for_worker(), SIGSTOP);
  selftest.child().signal(SIGINT);
  EXPECT_EQ(selftest.child().wait(), 1);
  EXPECT_THAT(selftest.err(), HasSubstr("the selftest was stopped: Interrupt"));
  EXPECT_EQ(selftest.out(), "");
  expect_nothing_left();
}

TEST_F(Selftest, GivesNoVerdictWhenItsWorkerDies) {
  Program selftest{inside_top()};
  ::kill(wait_for_worker(), SIGKILL);
  EXPECT_EQ(selftest.child().wait(), 1);
  EXPECT_THAT(selftest.err(), HasSubstr("the worker process died"));
  expect_nothing_left();
}

TEST_F(Selftest, TakesItsProcessesWithItWhenItIsKilled) {
  Program selftest{inside_top()};
  (void)wait_for_worker();
  selftest.child().signal(SIGKILL);
  EXPECT_TRUE(eventually([&] {
    return std::ranges::all_of(cgroups_below_top(), [](const std::string& directory) {
      return content_of(directory + "/cgroup.procs").empty();
    });
  }));
}

TEST_F(Selftest, SaysWhichPrivilegesItNeeds) {
  const Outcome nobody = run(as_nobody() + Arguments{PMU_EXPORTER, "selftest"});
  EXPECT_EQ(nobody.status, 1);
  EXPECT_THAT(nobody.err, testing::ContainsRegex("cannot create .*run it as root"));

  if (std::stoi(content_of("/proc/sys/kernel/perf_event_paranoid")) <= 0) return;
  const Outcome incapable =
      run(Arguments{"setpriv", "--bounding-set=-perfmon,-bpf,-sys_admin"} + inside_top());
  EXPECT_EQ(incapable.status, 1);
  EXPECT_THAT(incapable.err, HasSubstr("CAP_PERFMON"));
  expect_nothing_left();
}

TEST_F(Selftest, RunsTheWorkloadOfEachHardwareLabelAndFailsACounterThatStaysZero) {
  constexpr int kDummy = 9;
  const std::vector<std::string> labels{"cycles",         "instructions",     "llc-misses",
                                        "llc-references", "branches",         "branch-misses",
                                        "dtlb-walks",     "itlb-walks",       "ref-cycles",
                                        "topdown-slots",  "topdown-retiring", "flops"};
  const SelftestRun selftest{
      {"--profile=basic,cache,branch,tlb", "--profile=frequency,topdown,flops"},
      misencoding(labels, kDummy)};
  SCOPED_TRACE(selftest.text());
  EXPECT_EQ(selftest.status(), 3);
  for (const std::string& label : labels) {
    EXPECT_THAT(selftest.verdicts(label), Contains("fail")) << label;
  }
}

TEST_F(Selftest, JudgesWattsFromThePmusScale) {
  // A PMU of the software type, whose event 0 counts nanoseconds.
  const TempTree sysfs{{"devices/system/cpu/online", "0"}};
  sysfs.write("bus/event_source/devices/power", {{"type", "1"},
                                                 {"cpumask", "0"},
                                                 {"format/event", "config:0-7"},
                                                 {"events/energy-pkg", "event=0"},
                                                 {"events/energy-pkg.unit", "Joules"},
                                                 {"events/energy-pkg.scale", "1e-7"},
                                                 {"events/energy-ram", "event=0"},
                                                 {"events/energy-ram.unit", "Joules"},
                                                 {"events/energy-ram.scale", "1e-4"}});
  const SelftestRun selftest{{"--profile=power", "--path.sysfs", sysfs.root()}};
  SCOPED_TRACE(selftest.text());
  EXPECT_EQ(selftest.status(), 3);
  EXPECT_THAT(selftest.verdicts("energy-package"), ElementsAre("pass"));
  EXPECT_EQ(selftest.check("energy-dram", "add-chain").at("reason"), "too_high");
  const nlohmann::json lacking = selftest.check("energy-cores", "");
  EXPECT_EQ(lacking.at("verdict"), "skipped");
  EXPECT_EQ(lacking.at("reason"), "not_supported");
  EXPECT_EQ(lacking.at("measured"), nullptr);
}

TEST_F(Selftest, SavesATreeThatListsTheSameEventsAndDoesNotNameTheHost) {
  const TempTree files;
  const std::string saved = files.path("report");
  // In a namespace of its own, the host's name is one that no file holds by chance.
  const Outcome outcome =
      run({"unshare", "--uts", "sh", "-c", R"(hostname secret-node-17 && exec "$@")", "sh",
           PMU_EXPORTER, "selftest", "--profile=basic", "--format=json", "--save", saved});
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_EQ(content_of(saved + "/selftest.json"), outcome.out);
  EXPECT_EQ(run({"grep", "-rl", "secret-node", saved}).status, 1);

  const auto profiles_in = [](const std::string& sysfs) {
    const std::string listing = run({PMU_EXPORTER, "events", "--path.sysfs", sysfs}).out;
    std::vector<std::string> lines;
    for (const std::string_view line : split(listing, '\n')) {
      // Tracepoints come from tracefs, which is not saved.
      if (line.find(':') == std::string_view::npos || line.starts_with("profile"))
        lines.emplace_back(line);
    }
    return lines;
  };
  EXPECT_THAT(profiles_in(saved), Contains(HasSubstr("page-faults")));
  EXPECT_EQ(profiles_in(saved), profiles_in("/sys"));
}

TEST(SelftestUsage, IsRefusedBeforeAnythingRuns) {
  const Outcome misspelt = run({PMU_EXPORTER, "selftest", "--profile=basic,cach"});
  EXPECT_EQ(misspelt.status, 2);
  EXPECT_THAT(misspelt.err, testing::ContainsRegex("--profile: .*cach.*did you mean cache"));

  const TempTree files{{"selftest.json", "an earlier report"}};
  const Outcome occupied = run({PMU_EXPORTER, "selftest", "--save", files.root()});
  EXPECT_EQ(occupied.status, 2);
  EXPECT_THAT(occupied.err, HasSubstr("it is not empty; give --save a new or empty directory"));
  EXPECT_EQ(content_of(files.path("selftest.json")), "an earlier report");
}

}  // namespace
}  // namespace pmu::test
