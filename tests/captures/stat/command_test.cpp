#include <csignal>
#include <filesystem>

#include "captures/stat/stat_runs.h"
#include "support/exporter.h"
#include "support/privileged.h"

namespace pmu::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

using StatOfCommand = Privileged;

TEST_F(StatOfCommand, PrintsAsPerfDoesAndLeavesTheStandardOutputToTheCommand) {
  const Outcome outcome = run(stat_with({"-e", "task-clock,page-faults", "--", "echo", "[a,b]"}));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "[a,b]\n");
  EXPECT_THAT(outcome.err,
              testing::MatchesRegex("\n Performance counter stats for 'echo \\[a,b\\]':\n\n"
                                    " +[0-9,.]+ msec +task-clock +# [^\n]+\n"
                                    " +[0-9,]+ +page-faults +# [^\n]+\n\n"
                                    " +[0-9.]+ seconds time elapsed\n\n"
                                    " +[0-9.]+ seconds user\n +[0-9.]+ seconds sys\n\n"));
}

TEST_F(StatOfCommand, PassesOnTheStatusAndSignals) {
  const Outcome failed = run(stat_with({"--format=json", "--", "sh", "-c", "exit 7"}));
  EXPECT_EQ(failed.status, 7);
  EXPECT_EQ(reports_in(failed.out).at(0).at("exit_status"), 7);

  const Outcome missing = run(stat_with({"-e", "task-clock", "--", "/no/such/program"}));
  EXPECT_EQ(missing.status, 127);
  EXPECT_EQ(missing.err, "error: cannot run /no/such/program: No such file or directory\n");

  Program sleeper{stat_with({"--", "sh", "-c", "echo started; exec sleep 100"})};
  ASSERT_TRUE(eventually([&] { return !sleeper.out().empty(); }));
  sleeper.child().signal(SIGTERM);
  EXPECT_EQ(sleeper.child().wait(), 128 + SIGTERM);
  EXPECT_THAT(sleeper.err(), HasSubstr("seconds time elapsed"));
}

TEST_F(StatOfCommand, GivesIntervalsThatAddUpToTheWhole) {
  const Arguments work{"-e", "sched:sched_process_exec,task-clock",    "--", "sh",
                       "-c", "for _ in 1 2 3 4 5; do sleep 0.05; done"};
  const auto counting = [](const Arguments& arguments) {
    return run(Arguments{"unshare", "--mount", "sh", "-c",
                         R"(mount -t tracefs none /sys/kernel/tracing 2>&-; exec "$@")", "sh"} +
               stat_with(arguments));
  };
  const auto reports = reports_in(counting(Arguments{"--format=json", "-I", "20"} + work).out);
  ASSERT_GE(reports.size(), 2);
  double programs = 0;
  double seconds = 0;
  for (const nlohmann::json& report : reports) {
    programs += count_in(report, "sched:sched_process_exec");
    seconds += report.at("seconds").get<double>();
    EXPECT_NEAR(report.at("time"), seconds, 1e-6);
  }
  EXPECT_EQ(programs, 6);
  EXPECT_GT(seconds, 0.25);

  const std::string text = counting(Arguments{"-I", "20ms"} + work).err;
  EXPECT_THAT(text,
              ContainsRegex("^# +time +counts unit +events\n +[0-9]+\\.[0-9]{6} +[0-9] +sched"));
  EXPECT_EQ(count_of("counts", text), 1);
}

TEST_F(StatOfCommand, SaysWhyAnEventHasNoCountAndCountsTheOthers) {
  const TempTree files{{"config", "core: {custom_events: [{name: odd, type: 9914, config: [1]}]}"}};
  const Arguments arguments{"--config.file", files.path("config"), "-e", "odd,page-faults", "--",
                            "true"};
  const nlohmann::json report = report_of(run(stat_with(Arguments{"--format=json"} + arguments)));
  EXPECT_GT(count_in(report, "page-faults"), 10);
  EXPECT_FALSE(report.at("events").contains("odd"));
  EXPECT_EQ(report.at("not_counted").at("odd").at("reason"), "no_pmu");
  EXPECT_THAT(run(stat_with(arguments)).err,
              AllOf(HasSubstr("warning: cannot count odd"), ContainsRegex("<not supported> +odd")));
}

TEST_F(StatOfCommand, SaysSoWhenNoEventOfTheSocketsCanBeCounted) {
  const TempTree sysfs{{"devices/system/cpu/online", content_of("/sys/devices/system/cpu/online")}};
  sysfs.write("bus/event_source/devices/uncore_gone_0", {{"type", "9914"},
                                                         {"cpumask", "0"},
                                                         {"format/event", "config:0-7"},
                                                         {"events/reads", "event=1"}});
  for (const Arguments& where : {Arguments{}, Arguments{"-a"}}) {
    const Outcome outcome =
        run(stat_with(where + Arguments{"--format=json", "--path.sysfs", sysfs.root(), "-e",
                                        "faults,uncore_gone/reads/", "--", "true"}));
    EXPECT_GT(count_in(report_of(outcome), "faults"), 10);
    EXPECT_THAT(outcome.err, HasSubstr("warning: cannot count reads"));
  }
}

TEST_F(StatOfCommand, RefusesMistakesBeforeItRunsAnything) {
  const TempTree files;
  const std::vector<std::pair<Arguments, std::string>> answers{
      {{"-e", "page-fualts"}, "did you mean page-faults?"},
      {{"-I", "0"}, "outside the limits"},
      {{"-I", "soon"}, "--interval-print"},
      {{"-o", files.path("no/file")}, "cannot create"},
      {{"-p", "1"}, "give the process's cgroup to --cgroup"},
      {{"-x,"}, "unknown flag -x; use --format=json"},
      {{"ls"}, "put -- before a command"},
      {{"ls", "-l"}, "put -- before a command"}};
  for (const auto& [arguments, answer] : answers) {
    const Outcome outcome = run(stat_with(arguments + Arguments{"--", "touch", files.path("ran")}));
    EXPECT_NE(outcome.status, 0) << answer;
    EXPECT_THAT(outcome.err, HasSubstr(answer));
  }
  EXPECT_FALSE(std::filesystem::exists(files.path("ran")));
}

TEST_F(StatOfCommand, WritesToAFileAndFailsWhereItCannot) {
  const TempTree files;
  EXPECT_EQ(run(stat_with({"-e", "faults", "-o", files.path("out"), "--", "true"})).err, "");
  EXPECT_THAT(content_of(files.path("out")), HasSubstr("stats for 'true'"));
  const Outcome full = run(stat_with({"-e", "faults", "-o", "/dev/full", "--", "true"}));
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.err, HasSubstr("cannot write the output"));
}

}  // namespace
}  // namespace pmu::test
