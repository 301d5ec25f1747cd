#include <fmt/core.h>

#include <deque>
#include <filesystem>
#include <thread>

#include "base/text.h"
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

struct Peer {
  Peer(const std::string& sysfs, const std::string& program)
      : server(sysfs, program), version(words(test::run({program, "--version"}).out).at(2)) {}

  test::NodeExporter server;
  std::string version;
  Samples milliseconds;
  Samples ratios;
};

std::vector<std::string> node_exporters() {
  const std::string current =
      PMU_SOURCE_DIR "/build/tools/node-exporter/usr/bin/prometheus-node-exporter";
  if (std::filesystem::exists(current)) return {current, test::NodeExporter::kInstalled};
  fmt::print(stderr, "NOT MEASURED: a current node_exporter, which bench/run unpacks\n");
  return {test::NodeExporter::kInstalled};
}

void compare_on_a_tree(const std::vector<std::string>& programs, bool with_hw_counters) {
  constexpr int kDevices = 8 * (1 + 64);
  const test::TempTree sysfs;
  for (int i = 0; i < kDevices; ++i) {
    const std::string port = write_adapter(sysfs, fmt::format("mlx5_{}", i), i * 1'000'003ULL);
    if (!with_hw_counters) std::filesystem::remove_all(sysfs.path(port + "/hw_counters"));
  }
  std::deque<Peer> peers;
  for (const std::string& program : programs) peers.emplace_back(sysfs.root(), program);
  test::Exporter exporter{
      {.flags = {"--no-collector.core", "--no-collector.uncore", "--path.sysfs", sysfs.root()}}};

  Samples ours;
  for (int round = 0; round < 50; ++round) {
    const double our_time = milliseconds_of_a_scrape(exporter);
    ours.add(our_time);
    for (Peer& peer : peers) {
      const double their_time = milliseconds_of_a_scrape(peer.server);
      peer.milliseconds.add(their_time);
      peer.ratios.add(our_time / their_time);
    }
  }
  const char* tree = with_hw_counters ? "With" : "Without";
  fmt::print("| {} | pmu-exporter | {} | {} | |\n", tree, count_port_series(exporter),
             ours.with_quartiles(0));
  for (const Peer& peer : peers) {
    fmt::print("| {} | node_exporter {} | {} | {} | {} |\n", tree, peer.version,
               count_port_series(peer.server), peer.milliseconds.with_quartiles(0),
               peer.ratios.with_confidence(2));
  }
}

}  // namespace

void measure_infiniband(const test::TestCgroup& /*top*/) {
  const std::vector<std::string> programs = node_exporters();
  fmt::print("| `hw_counters` | Exporter | Series | CPU, ms | Ours, as a share of that |\n");
  fmt::print("|---|---|---|---|---|\n");
  for (const bool with_hw_counters : {true, false}) compare_on_a_tree(programs, with_hw_counters);
}

}  // namespace pmu::bench
