#include <fcntl.h>
#include <fmt/core.h>

#include <ctime>
#include <thread>

#include "benchmarks.h"
#include "cpu_time.h"
#include "samples.h"
#include "support/resctrl_tree.h"

namespace pmu::bench {
namespace {

/// What any tool must do for the values: open, read and close each file.
double milliseconds_to_read(const std::vector<std::string>& directories) {
  const std::clock_t start = std::clock();
  for (const std::string& path : directories) {
    const int directory = ::open(path.c_str(), O_RDONLY | O_DIRECTORY);
    for (const char* name :
         {"mon_L3_00/llc_occupancy", "mon_L3_00/mbm_total_bytes", "mon_L3_00/mbm_local_bytes",
          "mon_L3_01/llc_occupancy", "mon_L3_01/mbm_total_bytes", "mon_L3_01/mbm_local_bytes"}) {
      std::array<char, 32> text{};
      const int file = ::openat(directory, name, O_RDONLY);
      if (::read(file, text.data(), text.size()) <= 0)
        throw std::runtime_error{"cannot read " + path};
      ::close(file);
    }
    ::close(directory);
  }
  return 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

struct Variant {
  Variant(std::string name, const test::Exporter::Options& options)
      : title(std::move(name)), exporter(options) {}

  std::string title;
  test::Exporter exporter;
  double used = 0;
  Samples cpu;
};

}  // namespace

void measure_sharing(const test::TestCgroup& top) {
  constexpr int kRounds = 8;
  const test::TestPods work{top, 100, 2};
  std::vector<std::unique_ptr<test::Child>> processes;
  const std::array<test::ResctrlTree, 2> trees;
  std::vector<std::string> directories;
  for (const test::TestCgroup& container : work.containers) {
    processes.push_back(test::start_sleepers(container, 50));
    const std::string group = "mon_groups/" + test::monitoring_group_of(container);
    for (const auto& tree : trees) tree.add_group(group, 123'456'789'012 * processes.size());
    directories.push_back(trees[0].path(group + "/mon_data"));
  }

  std::deque<Variant> variants;
  const auto add = [&](const std::string& title, const test::Arguments& flags,
                       const std::string& program = "") {
    test::Exporter::Options options = without_waits(exporter_options("shared", top.id() + "/.*"));
    options.config += "\nlabels: {wait: 0s}";
    options.flags.insert(options.flags.end(), flags.begin(), flags.end());
    options.program = program;
    // An earlier build may lack the other flags.
    if (!program.empty()) options.flags = {"--engine=shared"};
    variants.emplace_back(title, options);
  };
  add("off", {});
  // An AMD host would otherwise stop at 64 groups.
  const std::string limit = "--collector.resctrl.max-groups=512";
  add("resctrl", {"--collector.resctrl", limit, trees[0].flag()});
  add("resctrl and rdma", {"--collector.resctrl", limit, trees[1].flag(), "--collector.rdma"});
  if (!baseline_program().empty()) add("the baseline", {}, baseline_program());

  Samples reads;
  auto next = Clock::now();
  for (int round = 0; round <= kRounds; ++round, next += std::chrono::seconds{15}) {
    std::this_thread::sleep_until(next);
    for (std::size_t i = 0; i < variants.size(); ++i) {
      Variant& variant = variants[(i + round) % variants.size()];
      const auto reply =
          test::http_get(variant.exporter.port(), "/metrics", "Accept-Encoding: gzip\r\n");
      if (reply.status != 200) throw std::runtime_error{"a scrape failed"};
      const double before =
          std::exchange(variant.used, cpu_milliseconds(variant.exporter.process()));
      if (round > 0) variant.cpu.add(variant.used - before);
    }
    reads.add(milliseconds_to_read(directories));
  }

  fmt::print(
      "| Collectors | Monitored | Threads | CPU per 15 s, ms: mean; median (quartiles) | Added, "
      "beyond the reads |\n|---|---|---|---|---|\n");
  for (Variant& variant : variants) {
    const test::Scrape scrape = variant.exporter.scrape();
    const auto monitored = scrape.select("pmu_exporter_resctrl_groups", {{"state", "monitored"}});
    fmt::print(
        "| {} | {} | {} | {:.1f}; {} | {:.1f} |\n", variant.title,
        monitored.empty() ? 0 : monitored[0].value, scrape.value("process_threads"),
        variant.cpu.mean(), variant.cpu.with_quartiles(1),
        variant.cpu.mean() - variants[0].cpu.mean() - (monitored.empty() ? 0 : reads.mean()));
  }
  fmt::print("\nA bare loop reads the groups' files in {:.1f} ms.\n", reads.mean());
}

}  // namespace pmu::bench
