// How far the governed engine's estimates are from what a load knows that it did.
#include <fmt/core.h>

#include <thread>

#include "base/clock.h"
#include "benchmarks.h"
#include "support/loads.h"

namespace pmu::bench {
namespace {

using namespace std::chrono_literals;
using test::TestCgroup;

struct Rhythm {
  const char* name;
  test::Rally::Play play;
};

bool in_first_half_of(Duration period) {
  return Clock::now().time_since_epoch() % period < period / 2;
}

void measure_rhythm(const TestCgroup& top, const Rhythm& rhythm) {
  const test::Exporter exporter{exporter_options("shared", top.id() + "/.*")};
  const TestCgroup noisy{top, "noisy"};
  const TestCgroup partner{top, "partner"};
  const TestCgroup quiet{top, "quiet"};
  // The partner faults too. Otherwise the CPU's total would give the answer away.
  test::Pages pages;
  const test::Rally rally{noisy, partner, 1, rhythm.play,
                          [&](std::uint64_t) { return pages.touch(1); }};
  const auto neighbour = quiet.start([] {
    test::pin_to(1);
    test::steady_faults(10, 10ms)();
  });

  std::this_thread::sleep_for(1s);
  const test::Scrape before = exporter.scrape();
  const double faults_before = rally.faults();
  const double rounds_before = rally.rounds();
  const Instant start = Clock::now();
  std::this_thread::sleep_for(15s);
  (void)exporter.scrape();
  std::this_thread::sleep_for(15s);
  const test::Scrape after = exporter.scrape();
  const double faults = rally.faults() - faults_before;
  const double seconds = to_seconds(Clock::now() - start);

  const double estimate = after.total("page-faults", noisy) - before.total("page-faults", noisy);
  const auto ratio = [&](const TestCgroup& cgroup) {
    return after.value("container_perf_events_scaling_ratio",
                       {{"id", cgroup.id()}, {"event", "page-faults"}});
  };
  const auto percent_of_a_cpu = [&](const char* name) {
    return (after.value(name) - before.value(name)) / seconds * 100;
  };
  fmt::print("| {} | {:.0f} | {:+.2f} | {:.2f} | {:.2f} | {:.2f} | {:.2f} |\n", rhythm.name,
             2 * (rally.rounds() - rounds_before) / seconds, (estimate / faults - 1) * 100,
             ratio(noisy), ratio(quiet), percent_of_a_cpu("pmu_exporter_hook_read_seconds_total"),
             percent_of_a_cpu("pmu_exporter_hook_seconds_total"));
}

}  // namespace

void measure_governor(const TestCgroup& top) {
  test::Pages pages;
  const std::vector<Rhythm> rhythms{
      {"A fault in every slice", [&](std::uint64_t) { return pages.touch(1); }},
      {"8 faults in every 32nd slice",
       [&](std::uint64_t round) { return pages.touch(round % 32 == 0 ? 8 : 0); }},
      {"Faults for 20 ms in every 40",
       [&](std::uint64_t) { return pages.touch(in_first_half_of(40ms) ? 1 : 0); }},
      {"Short slices for 20 ms, then one of 20 ms with all the faults", [&](std::uint64_t) {
         std::size_t faults = 0;
         while (in_first_half_of(40ms)) faults += pages.touch(1);
         return faults;
       }}};
  fmt::print(
      "| Load | Switches a second | Error in faults, % | Ratio, noisy | Ratio, quiet "
      "| Reads, % of a CPU | Hook, % of a CPU |\n|---|---|---|---|---|---|---|\n");
  for (const Rhythm& rhythm : rhythms) measure_rhythm(top, rhythm);
}

}  // namespace pmu::bench
