// How much each way of counting slows a load that runs throughout.
#include <fmt/core.h>

#include <thread>

#include "base/clock.h"
#include "benchmarks.h"
#include "samples.h"
#include "support/capture_client.h"
#include "support/loads.h"
#include "support/perf_stat.h"

namespace pmu::bench {
namespace {

using namespace std::chrono_literals;
using test::Arguments;
using test::TestCgroup;
using test::operator+;

/// How many operations the load has done so far.
using Progress = std::function<double()>;

struct Contender {
  std::string name;
  /// Counts for as long as the result lives.
  std::function<std::shared_ptr<void>()> start;
  /// After the last cgroup event is closed, the kernel keeps its switch path for another second.
  bool uses_cgroup_events = false;
  Samples added_nanoseconds;
  Samples lost_percent;
};

std::vector<Contender> contenders(const TestCgroup& first, const TestCgroup& second) {
  const auto options = [leaves = first.id() + "|" + second.id()](const char* engine,
                                                                 const char* budget) {
    return exporter_options(engine, leaves, budget);
  };
  const auto exporter = [](const test::Exporter::Options& chosen) {
    return [chosen] { return std::make_shared<test::Exporter>(chosen); };
  };
  const auto perf = [ids = std::vector{first.id(), second.id()}](const Arguments& flags) {
    return [=] {
      return std::shared_ptr<test::PerfStat>{new test::PerfStat{events(), ids, flags},
                                             [](auto* stat) {
                                               stat->finish();
                                               delete stat;
                                             }};
    };
  };
  std::vector<Contender> all{
      {"bare again, as a control", [] { return nullptr; }},
      {"shared, budget 1%", exporter(options("shared", "1%"))},
      {"shared, budget 1%, no waits", exporter(without_waits(options("shared", "1%")))},
      {"waits alone", exporter({.config = "profiles: []"})},
      {"shared, budget off", exporter(options("shared", "off"))},
      {"per-cgroup", exporter(options("per-cgroup", "off")), true},
      {"perf stat", perf({}), true}};
  test::Exporter::Options earlier = options("shared", "1%");
  if (earlier.program = baseline_program(); !earlier.program.empty()) {
    all.push_back({"the baseline: shared, budget 1%", exporter(earlier)});
  }
  if (test::run({"perf", "stat", "--bpf-counters", "-e", "cs", "true"}).status == 0) {
    all.push_back({"perf stat --bpf-counters", perf({"--bpf-counters"}), true});
  } else {
    fmt::print("This perf has no --bpf-counters.\n\n");
  }
  return all;
}

/// An exporter that counts no event itself, on the other CPU, with one capture at 10 ms.
Contender capturing(std::string name, const std::string& include, const std::string& program) {
  const auto start = [=] {
    auto server = std::make_shared<test::CaptureServer>(test::Exporter::Options{
        .config = "profiles: []", .wrapper = {"taskset", "-c", "0"}, .program = program});
    (void)server->start_new(capture_request(include, "10ms", "stream"));
    return server;
  };
  return {std::move(name), start, !program.empty()};
}

/// The median of short stretches, which a pause of the whole machine does not move.
double nanoseconds_each(const Progress& progress) {
  Samples stretches;
  double done = progress();
  Instant since = Clock::now();
  for (int stretch = 0; stretch < 7; ++stretch) {
    std::this_thread::sleep_for(50ms);
    const double earlier = std::exchange(done, progress());
    const Instant start = std::exchange(since, Clock::now());
    stretches.add(to_seconds(since - start) * 1e9 / std::max(done - earlier, 1.0));
  }
  return stretches.median();
}

/// Each measurement lies between two of the bare machine, which takes out slow drift.
void compare(std::vector<Contender> all, const Progress& progress, int rounds, const char* unit) {
  Samples bare;
  double before = nanoseconds_each(progress);
  for (int round = 0; round < rounds; ++round) {
    for (Contender& contender : all) {
      double counted = 0;
      {
        const auto counting = contender.start();
        // The governor starts with credit to spend.
        std::this_thread::sleep_for(300ms);
        counted = nanoseconds_each(progress);
      }
      std::this_thread::sleep_for(contender.uses_cgroup_events ? 1200ms : 100ms);
      const double after = nanoseconds_each(progress);
      const double baseline = (std::exchange(before, after) + after) / 2;
      bare.add(after);
      contender.added_nanoseconds.add(counted - baseline);
      contender.lost_percent.add((1 - baseline / counted) * 100);
    }
  }
  fmt::print("Bare: {} ns a {}, median (quartiles).\n\n", bare.with_quartiles(0), unit);
  fmt::print(
      "| Counted by | Added ns a {}: median (95% interval) | Throughput lost, % |\n|---|---|---|\n",
      unit);
  for (const Contender& contender : all) {
    fmt::print("| {} | {} | {} |\n", contender.name, contender.added_nanoseconds.with_confidence(0),
               contender.lost_percent.with_confidence(1));
  }
}

}  // namespace

void measure_switches(const TestCgroup& top) {
  const TestCgroup ping{top, "ping"};
  const TestCgroup pong{top, "pong"};
  const test::Rally rally{ping, pong, 1};
  std::deque<TestCgroup> idle;
  while (idle.size() < 198) idle.emplace_back(top, std::to_string(idle.size()));
  std::vector<Contender> all = contenders(ping, pong);
  all.push_back(capturing("waits alone, and a capture of 200 cgroups", top.id() + "/.*", ""));
  if (const std::string earlier = baseline_program(); !earlier.empty()) {
    // It may lack the descriptors for more.
    all.push_back(capturing("the baseline: a capture of the two", top.id() + "/p.ng", earlier));
  }
  compare(std::move(all), [&] { return 2 * rally.rounds(); }, 15, "switch");
}

void measure_server(const TestCgroup& top) {
  const TestCgroup server{top, "server"};
  const TestCgroup client{top, "client"};
  const test::TempTree directory;
  const std::string port = std::to_string(test::Exporter{{}}.port());
  const auto send = [&](const Arguments& command) {
    return test::run(Arguments{"redis-cli", "-h", "127.0.0.1", "-p", port} + command).out;
  };

  // On one CPU every wait is a switch between the cgroups, and all that counting takes is lost to
  // the load.
  test::Program redis{{"taskset", "-c", "1", "redis-server", "--bind", "127.0.0.1", "--port", port,
                       "--save", "", "--dir", directory.root()}};
  server.adopt(redis.child().pid());
  if (!test::eventually([&] { return send({"ping"}) == "PONG\n"; })) {
    throw std::runtime_error{"redis did not start: " + redis.out()};
  }
  test::Program load{{"taskset", "-c", "1", "redis-benchmark", "-h", "127.0.0.1", "-p", port, "-c",
                      "50", "-n", "500000000", "-q", "incr", "requests"}};
  client.adopt(load.child().pid());

  const Fd connection = test::connect_to(std::stoi(port));
  const auto requests = [&] {
    constexpr std::string_view kQuestion = "INCRBY requests 0\r\n";
    std::array<char, 64> answer{};
    if (::write(connection.get(), kQuestion.data(), kQuestion.size()) < 0 ||
        ::read(connection.get(), answer.data(), answer.size() - 1) < 2) {
      throw std::runtime_error{"redis does not answer"};
    }
    return std::stod(&answer[1]);
  };
  std::this_thread::sleep_for(1s);
  compare(contenders(server, client), requests, 25, "request");
}

}  // namespace pmu::bench
