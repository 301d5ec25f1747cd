#include <fmt/ranges.h>

#include <thread>

#include "base/os/files.h"
#include "base/os/topology.h"
#include "base/text.h"
#include "support/perf_stat.h"
#include "support/results.h"
#include "support/switch_trace.h"
#include "system/engines.h"

namespace pmu::test {

using namespace std::chrono_literals;

INSTANTIATE_TEST_SUITE_P(Engine, EachEngine, testing::Values("shared", "per-cgroup"),
                         [](const auto& engine) {
                           std::string name = engine.param;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

namespace {

/// Runs the load in a leaf and in its sibling, and compares leaf and parent with perf.
void expect_agreement_with_perf(const Exporter& exporter, const TestCgroup& top,
                                const std::string& event, const Load& load, double at_least) {
  const TestCgroup parent{top, "parent"};
  const TestCgroup leaf{parent, "leaf"};
  const TestCgroup sibling{parent, "sibling"};
  exporter.wait_for(sibling);
  PerfStat perf{{event}, {parent.id(), leaf.id()}};
  leaf.run(load);
  sibling.run(load);
  const auto expected = perf.finish();
  const Scrape scrape = exporter.scrape();
  for (const TestCgroup* cgroup : {&leaf, &parent}) {
    const double oracle = expected.at({cgroup->id(), event});
    const double ours = scrape.total(event, *cgroup);
    std::printf("%s %s: perf %.0f, exporter %.0f\n", event.c_str(), cgroup->id().c_str(), oracle,
                ours);
    EXPECT_GE(oracle, cgroup == &leaf ? at_least : 2 * at_least);
    EXPECT_NEAR(ours, oracle, oracle * 0.01);
  }
}

constexpr const char* kSoftwareEvents = "[task-clock, context-switches, page-faults]";

TEST_P(EachEngine, AgreesWithPerfOnACpuBoundLoad) {
  const Exporter exporter{with_engine(config(kSoftwareEvents))};
  expect_agreement_with_perf(exporter, top(), "task-clock", spin(500ms), 490e6);
}

TEST_P(EachEngine, AgreesWithPerfOnAPageFaultingLoad) {
  const Exporter exporter{with_engine(config(kSoftwareEvents))};
  expect_agreement_with_perf(exporter, top(), "page-faults", touch_pages(50000), 50000);
}

TEST_P(EachEngine, AgreesWithPerfOnASwitchingLoad) {
  const Exporter exporter{with_engine(config(kSoftwareEvents))};
  expect_agreement_with_perf(exporter, top(), "context-switches", ping_pong(20000), 39000);
}

Load work_and_sleep(int rounds) {
  return [rounds] {
    for (int round = 0; round < rounds; ++round) {
      touch_pages(1000)();
      spin(2ms)();
      std::this_thread::sleep_for(1ms);
    }
  };
}

/// Moves a running task. If the kernel did not trace the start of its turn, the shared engine gives
/// all of that turn to the new cgroup, so a scrape ends such a turn first. Returns how much of one
/// may have begun since.
std::chrono::nanoseconds move_running(pid_t task, const TestCgroup& to, const Exporter& exporter,
                                      SwitchTrace& trace) {
  const auto checked = std::chrono::steady_clock::now();
  for (const auto& turn : trace.hidden_turns()) {
    if (turn.task == task && turn.cgroup == 0) (void)exporter.scrape();
  }
  to.adopt(task);
  const auto moved = std::chrono::steady_clock::now();
  std::chrono::nanoseconds misplaced{};
  for (const auto& turn : trace.hidden_turns()) {
    if (turn.task == task && turn.start > checked && turn.start < moved)
      misplaced = std::max(misplaced, moved - turn.start);
  }
  return misplaced;
}

/// The share of a cgroup's counts that hidden switches may have brought or taken. They do nothing
/// to the per-cgroup engine.
double share_in_doubt(std::string_view engine, std::chrono::nanoseconds time, double task_clock) {
  return engine == "shared" ? static_cast<double>(time.count()) / task_clock : 0;
}

/// The hook and perf read their clocks at different points of a switch. Emulation puts tens of
/// microseconds between those, and tens of milliseconds between a move and its flush.
double allowed_difference(std::string_view engine) {
  const bool is_emulated =
      content_of("/proc/cmdline").find("pmu_exporter_guest") != std::string::npos;
  return engine == "shared" && is_emulated ? 0.02 : 0.005;
}

TEST_P(EachEngine, AgreesWithPerfForTasksThatMoveAreMovedSleepAndExit) {
  const std::vector<std::string> events{"cpu-clock",      "task-clock",  "context-switches",
                                        "cpu-migrations", "page-faults", "major-faults"};
  const Exporter exporter{with_engine(config(fmt::to_string(fmt::join(events, ", "))))};
  const TestCgroup pod{top(), "pod"};
  const TestCgroup first{pod, "first"};
  const TestCgroup second{pod, "second"};
  const TestCgroup inner{second, "inner"};
  exporter.wait_for(inner);
  SwitchTrace trace;
  PerfStat perf{events, {pod.id(), first.id(), second.id(), inner.id()}};

  first.run([&] {
    work_and_sleep(100)();
    inner.adopt(0);
    work_and_sleep(100)();
  });
  for (int exits = 0; exits < 20; ++exits) inner.run(work_and_sleep(5));
  second.run(ping_pong(10000));
  std::chrono::nanoseconds misplaced{};
  {
    const auto never_yields = first.start(touch_pages(SIZE_MAX));
    for (const TestCgroup* next : {&inner, &second, &first}) {
      std::this_thread::sleep_for(1s);
      misplaced += move_running(never_yields->pid(), *next, exporter, trace);
    }
  }

  const auto expected = perf.finish();
  const Scrape scrape = exporter.scrape();
  int compared = 0;
  for (const TestCgroup* cgroup : {&pod, &first, &second, &inner}) {
    const double doubt = share_in_doubt(GetParam(), trace.foreign_time(*cgroup) + misplaced,
                                        expected.at({cgroup->id(), "task-clock"}));
    double worst = 0;
    for (const std::string& event : events) {
      // The shared engine has one clock. perf's cpu-clock starts later in each switch than its
      // task-clock, which a busy machine makes 0.5% of this load.
      const bool one_clock = event == "cpu-clock" && std::string_view{GetParam()} == "shared";
      const double oracle = expected.at({cgroup->id(), one_clock ? "task-clock" : event});
      if (oracle < 10000) continue;
      const double ours = scrape.total(event, *cgroup);
      EXPECT_NEAR(ours, oracle, oracle * (allowed_difference(GetParam()) + doubt))
          << cgroup->id() << " " << event;
      worst = std::max(worst, std::abs(ours / oracle - 1));
      ++compared;
    }
    std::printf("%s: at most %.3f%% from perf; hidden switches touched %.3f%%\n",
                cgroup->id().c_str(), worst * 100, doubt * 100);
  }
  EXPECT_GE(compared, 14);
}

TEST_P(EachEngine, ShowsFreshValuesOfAProcessThatNeverYields) {
  const Exporter exporter{with_engine(config("task-clock, page-faults"))};
  const auto load = top().start(touch_pages(SIZE_MAX));
  ASSERT_TRUE(eventually([&] { return exporter.scrape().total("page-faults", top()) > 0; }));
  Scrape before = exporter.scrape();
  for (int i = 0; i < 10; ++i) {
    std::this_thread::sleep_for(50ms);
    const Scrape now = exporter.scrape();
    for (const char* event : {"task-clock", "page-faults"}) {
      EXPECT_GT(now.total(event, top()), before.total(event, top()));
    }
    before = now;
  }
}

TEST_P(EachEngine, CountsSixtyFourEvents) {
  std::string events;
  for (int i = 0; i < 64; ++i) events += fmt::format("'software/config=2,name=faults{}/', ", i);
  const Exporter exporter{with_engine(config(events))};
  top().run(touch_pages(5000));
  const auto totals = exporter.scrape().select("container_perf_events_total");
  ASSERT_EQ(totals.size(), 64);
  for (const Series& total : totals) EXPECT_NEAR(total.value, 5000, kStrayFaults);
}

// The msr PMU is not the software PMU, so its group has times of its own, as a hardware group does.
TEST_P(EachEngine, CountsAGroupOnAnotherPmu) {
  if (!path_exists("/sys/bus/event_source/devices/msr/events/tsc")) {
    GTEST_SKIP() << "NOT TESTED: this CPU has no msr PMU";
  }
  const Exporter exporter{with_engine(config("page-faults, [msr/tsc/, task-clock, minor-faults]"))};
  SwitchTrace trace;
  PerfStat perf{{"msr/tsc/", "task-clock"}, {top().id()}};
  // Long enough that a stall of a virtual CPU between our reading and perf's is small beside it.
  top().run(spin(2s));
  const auto expected = perf.finish();
  const double oracle = expected.at({top().id(), "msr/tsc/"});
  const Scrape scrape = exporter.scrape();
  // It ticks for any task, so a turn whose start was not traced gets the ticks of the one before.
  const double gained = share_in_doubt(GetParam(), trace.foreign_time(top()),
                                       expected.at({top().id(), "task-clock"}));
  const double share = scrape.total("msr/tsc/", top()) / oracle;
  std::printf("%.3f%% of perf's, %.3f%% from hidden switches\n", share * 100, gained * 100);
  EXPECT_NEAR(share - gained, 1, 0.005);
  EXPECT_EQ(scrape.value("container_perf_events_scaling_ratio", {{"event", "msr/tsc/"}}), 1);
}

TEST_P(EachEngine, CountsATracepoint) {
  const Exporter exporter{with_engine(config("syscalls:sys_enter_write"))};
  const TestCgroup job{top(), "job"};
  exporter.wait_for(job);
  job.run(ping_pong(5000));
  EXPECT_NEAR(exporter.scrape().total("syscalls:sys_enter_write", job), 10000, 5);
}

TEST_P(EachEngine, GivesACgroupThatHasNotRunAnExactZero) {
  const Exporter exporter{with_engine(config("task-clock"))};
  const Scrape scrape = exporter.scrape();
  EXPECT_EQ(scrape.total("task-clock", top()), 0);
  EXPECT_EQ(scrape.value("container_perf_events_scaling_ratio", {{"id", top().id()}}), 1);
}

TEST_P(EachEngine, SplitsUserFromKernel) {
  const Exporter exporter{with_engine(config("page-faults:u, page-faults:k, context-switches:u"))};
  top().run(touch_pages(5000));
  const Scrape scrape = exporter.scrape();
  EXPECT_NEAR(scrape.total("page-faults:u", top()), 5000, kStrayFaults);
  EXPECT_LT(scrape.total("page-faults:k", top()), kStrayFaults);
  EXPECT_EQ(scrape.total("context-switches:u", top()), 0);
}

TEST_P(EachEngine, CountsEveryCpuOnItsOwnWhileConfinedToOne) {
  const CpuList cpus = value_of(read_topology("/sys")).online;
  auto options = with_engine(config("page-faults", "", "per_cpu: true"));
  options.wrapper = {"taskset", "-c", std::to_string(cpus.front())};
  const Exporter exporter{options};
  top().run([&] {
    pin_to(cpus.back());
    touch_pages(5000)();
  });
  const Scrape scrape = exporter.scrape();
  EXPECT_EQ(scrape.select("container_perf_events_total").size(), cpus.size());
  EXPECT_NEAR(scrape.value("container_perf_events_total", {{"cpu", std::to_string(cpus.back())}}),
              5000, kStrayFaults);
}

TEST_P(EachEngine, CountsAnEventOnceThoughSeveralGroupsNameIt) {
  const Exporter exporter{with_engine(
      config("page-faults, [page-faults, minor-faults], page-faults") + "profiles: [basic]")};
  top().run(touch_pages(5000));
  const Scrape scrape = exporter.scrape();
  EXPECT_NEAR(scrape.total("page-faults", top()), 5000, kStrayFaults);
  EXPECT_NEAR(scrape.total("minor-faults", top()), 5000, kStrayFaults);
}

double idle_seconds() {
  const std::string uptime = content_of("/proc/uptime");
  return std::stod(std::string{words(uptime).at(1)});
}

TEST_P(EachEngine, LeavesIdleTimeOutOfTheRootsClock) {
  const Exporter exporter{with_engine("core: {events: [[task-clock, cpu-clock]]}")};
  const auto cpus = static_cast<double>(value_of(read_topology("/sys")).online.size());
  const Scrape before = exporter.scrape();
  const auto start = std::chrono::steady_clock::now();
  const double idle_before = idle_seconds();
  top().run(spin(500ms));
  std::this_thread::sleep_for(1s);
  const Scrape after = exporter.scrape();
  const double elapsed =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  const double not_idle = elapsed * cpus - (idle_seconds() - idle_before);

  for (const char* clock : {"task-clock", "cpu-clock"}) {
    const double busy = (after.total(clock, "/") - before.total(clock, "/")) / 1e9;
    EXPECT_GT(busy, 0.5 - 0.02 * cpus);
    EXPECT_LT(busy, not_idle + 0.05 * cpus);
  }
}

TEST_P(EachEngine, CountsTheRestWhenSomeEventsFail) {
  const Exporter exporter{
      with_engine(config("[page-fautls, bogus, page-faults], task-clock", "",
                         "custom_events: [{name: bogus, type: 1, config: 99}]"))};
  top().run(touch_pages(5000));
  const Scrape scrape = exporter.scrape();
  EXPECT_NEAR(scrape.total("page-faults", top()), 5000, kStrayFaults);
  EXPECT_EQ(scrape.reason("task-clock"), "");
  EXPECT_EQ(scrape.reason("page-fautls"), "unknown_event");
  EXPECT_EQ(scrape.reason("bogus"), "not_supported");
  EXPECT_EQ(scrape.select("container_perf_events_total").size(), 2);
  EXPECT_EQ(count_of("event=page-fautls", exporter.log()), 1);
  EXPECT_THAT(exporter.log(), testing::HasSubstr("remedy=\"did you mean page-faults?\""));
}

TEST_P(EachEngine, CountsHardwareEventsOrSaysThatThereIsNoPmu) {
  const bool has_pmu =
      run({"perf", "stat", "-e", "instructions", "true"}).err.find("not supported") ==
      std::string::npos;
  const Exporter exporter{with_engine("")};
  top().run(spin(100ms));
  const Scrape scrape = exporter.scrape();
  EXPECT_GT(scrape.total("task-clock", top()), 90e6);
  for (const char* event : {"cycles", "instructions"}) {
    EXPECT_EQ(scrape.reason(event), has_pmu ? "" : "no_pmu");
    EXPECT_EQ(scrape.select("container_perf_events_total", {{"event", event}}).empty(), !has_pmu);
  }
}

TEST_P(EachEngine, LeavesOutExactRatiosWhenAsked) {
  const Exporter exporter{with_engine(config("task-clock", "", "scaling_ratio: inexact"))};
  top().run(spin(10ms));
  const Scrape scrape = exporter.scrape();
  EXPECT_TRUE(scrape.has(top()));
  EXPECT_THAT(scrape.select("container_perf_events_scaling_ratio"), testing::IsEmpty());
}

}  // namespace
}  // namespace pmu::test
