#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>

#include "benchmarks.h"

namespace pmu::bench {

std::vector<std::string> events() {
  return {"cpu-clock",      "task-clock",  "context-switches",
          "cpu-migrations", "page-faults", "major-faults"};
}

test::Exporter::Options exporter_options(const std::string& engine, const std::string& include,
                                         const std::string& budget) {
  return {.config = fmt::format("core: {{events: [[{}]]}}\ncgroups: {{include: '{}'}}\n"
                                "overhead: {{budget: {}}}",
                                fmt::join(events(), ", "), include, budget),
          .flags = {"--engine=" + engine}};
}

test::Exporter::Options without_waits(test::Exporter::Options options) {
  options.flags.emplace_back("--no-collector.scheduler");
  return options;
}

std::string capture_request(const std::string& include, const std::string& interval,
                            const std::string& mode) {
  return fmt::format(R"({{"core": {{"events": [["{}"]]}}, "cgroups": {{"include": "{}"}},
                          "interval": "{}", "mode": "{}", "keepalive": "1h"}})",
                     fmt::join(events(), R"(", ")"), include, interval, mode);
}

std::string baseline_program() {
  const char* program = std::getenv("PMU_BENCH_BASELINE");
  return program == nullptr ? "" : program;
}

namespace {

struct Benchmark {
  std::string_view name;
  void (*measure)(const test::TestCgroup&);
};

constexpr auto kBenchmarks = std::to_array<Benchmark>({{"scrape", measure_scrapes},
                                                       {"infiniband", measure_infiniband},
                                                       {"names", measure_names},
                                                       {"sharing", measure_sharing},
                                                       {"switch", measure_switches},
                                                       {"server", measure_server},
                                                       {"captures", measure_captures},
                                                       {"governor", measure_governor},
                                                       {"rings", measure_rings},
                                                       {"limits", measure_limits}});

void run(const std::vector<std::string_view>& names) {
  if (::geteuid() != 0 || ::sysconf(_SC_NPROCESSORS_ONLN) < 2) {
    throw std::runtime_error{"the benchmarks need root and two CPUs"};
  }
  for (const std::string_view name : names) {
    if (std::ranges::find(kBenchmarks, name, &Benchmark::name) == kBenchmarks.end()) {
      std::string known;
      for (const Benchmark& benchmark : kBenchmarks) known.append(" ").append(benchmark.name);
      throw std::runtime_error{"the benchmarks are:" + known};
    }
  }
  for (const Benchmark& benchmark : kBenchmarks) {
    if (!names.empty() && std::ranges::find(names, benchmark.name) == names.end()) continue;
    fmt::print("\n## {}\n\n", benchmark.name);
    benchmark.measure(test::TestCgroup{});
  }
}

}  // namespace
}  // namespace pmu::bench

int main(int count, char** arguments) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  try {
    pmu::bench::run({arguments + 1, arguments + count});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
  }
}
