#include <fmt/core.h>

#include <filesystem>
#include <thread>

#include "benchmarks.h"
#include "cpu_time.h"
#include "samples.h"
#include "support/adapter_trees.h"
#include "support/node_exporter.h"

namespace pmu::bench {
namespace {

/// With what the process does just after the reply, such as collecting garbage.
template <typename Subject>
double milliseconds_of_a_scrape(Subject& subject) {
  const double before = cpu_milliseconds(subject.process());
  if (test::http_get(subject.port(), "/metrics", "Accept-Encoding: gzip\r\n").status != 200) {
    throw std::runtime_error{"a scrape failed"};
  }
  std::this_thread::sleep_for(std::chrono::milliseconds{200});
  return cpu_milliseconds(subject.process()) - before;
}

template <typename Subject>
std::size_t count_port_series(const Subject& subject) {
  return test::count_of("device=\"", test::http_get(subject.port(), "/metrics").body);
}

void compare_on_a_tree(bool with_hw_counters) {
  constexpr int kDevices = 8 * (1 + 64);
  const test::TempTree sysfs;
  for (int i = 0; i < kDevices; ++i) {
    const std::string port = write_adapter(sysfs, fmt::format("mlx5_{}", i), i * 1'000'003ULL);
    if (!with_hw_counters) std::filesystem::remove_all(sysfs.path(port + "/hw_counters"));
  }
  test::NodeExporter peer{sysfs.root()};
  test::Exporter exporter{
      {.flags = {"--no-collector.core", "--no-collector.uncore", "--path.sysfs", sysfs.root()}}};
  const std::size_t our_series = count_port_series(exporter);
  const std::size_t their_series = count_port_series(peer);

  Samples ours;
  Samples theirs;
  Samples ratios;
  for (int round = 0; round < 25; ++round) {
    const double our_time = milliseconds_of_a_scrape(exporter);
    const double their_time = milliseconds_of_a_scrape(peer);
    ours.add(our_time);
    theirs.add(their_time);
    ratios.add(our_time / their_time);
  }
  fmt::print("| {} | {} | {} | {} | {} | {} |\n", with_hw_counters ? "With" : "Without", our_series,
             ours.with_quartiles(0), their_series, theirs.with_quartiles(0),
             ratios.with_confidence(2));
}

}  // namespace

void measure_infiniband(const test::TestCgroup& /*top*/) {
  fmt::print(
      "| `hw_counters` | Series | CPU, ms | node_exporter's series | Its CPU, ms | Ratio |\n"
      "|---|---|---|---|---|---|\n");
  compare_on_a_tree(true);
  // Debian's node_exporter does not read them, so only here do both read the same files.
  compare_on_a_tree(false);
}

}  // namespace pmu::bench
