#include <fmt/core.h>

#include <deque>
#include <random>
#include <thread>

#include "benchmarks.h"
#include "cpu_time.h"
#include "samples.h"

namespace pmu::bench {
namespace {

using test::TestCgroup;

/// 250 pods with a sandbox and four containers. With no `rootfs`, the paths are as long but say
/// nothing.
std::deque<TestCgroup> make_pods(const TestCgroup& top, const test::TempTree* rootfs) {
  std::mt19937_64 random{1};
  std::deque<TestCgroup> cgroups;
  const std::string kubepods = rootfs != nullptr ? "kubepods" : "anything";
  const TestCgroup& all = cgroups.emplace_back(top, kubepods + ".slice");
  for (int index = 0; index < 250; ++index) {
    const std::string uid = fmt::format("{:016x}{:016x}", random(), random());
    const std::string name = fmt::format("storefront-{:015x}", random() >> 4);
    const TestCgroup& pod =
        cgroups.emplace_back(all, fmt::format("{}-burstable-pod{}.slice", kubepods, uid));
    if (rootfs != nullptr)
      rootfs->write(fmt::format("var/log/pods/production_{}_{}/x", name, uid), "");
    for (int container = 0; container <= 4; ++container) {
      const std::string id =
          fmt::format("{:016x}{:016x}{:016x}{:016x}", random(), random(), random(), random());
      cgroups.emplace_back(
          pod,
          fmt::format("{}-{}.scope", rootfs != nullptr ? "cri-containerd" : "not-containerd", id));
      if (rootfs == nullptr || container == 0) continue;
      rootfs->write(
          fmt::format("var/log/containers/{}_production_server{}-{}.log", name, container, id), "");
    }
  }
  return cgroups;
}

test::Exporter::Options counting_containers(const TestCgroup& pods, const test::TempTree& rootfs) {
  test::Exporter::Options options = exporter_options("shared", pods.id() + "/.*/.*");
  options.flags.push_back("--path.rootfs=" + rootfs.root());
  return options;
}

double scrape_and_take_cpu(test::Exporter& exporter) {
  if (test::http_get(exporter.port(), "/metrics", "Accept-Encoding: gzip\r\n").status != 200) {
    throw std::runtime_error{"a scrape failed"};
  }
  return cpu_milliseconds(exporter.process());
}

}  // namespace

void measure_names(const TestCgroup& top) {
  const test::TempTree rootfs;
  const auto pods = make_pods(top, &rootfs);
  const auto plain = make_pods(top, nullptr);
  test::Exporter named{counting_containers(pods.front(), rootfs)};
  test::Exporter unnamed{counting_containers(plain.front(), rootfs)};

  std::array<double, 2> used{};
  std::array<Samples, 3> samples;
  auto next = Clock::now();
  // In the first two periods the sandboxes still wait for names.
  for (int period = -2; period <= 8; ++period, next += std::chrono::seconds{15}) {
    run_in_each(pods);
    run_in_each(plain);
    std::this_thread::sleep_until(next);
    const auto before =
        std::exchange(used, {scrape_and_take_cpu(named), scrape_and_take_cpu(unnamed)});
    if (period <= 0) continue;
    samples[0].add(used[0] - before[0]);
    samples[1].add(used[1] - before[1]);
    samples[2].add(used[0] - before[0] - (used[1] - before[1]));
  }
  const auto row = [](const char* title, test::Exporter& exporter, const Samples& cpu) {
    const test::Scrape scrape = exporter.scrape();
    fmt::print("| {} | {} | {} | {} | {:.1f} |\n", title, scrape.cgroups("counted"),
               scrape
                   .select("container_perf_events_total", {{"event", "task-clock"},
                                                           {"cgroup_kind", "container"},
                                                           {"namespace", "production"}})
                   .size(),
               cpu.with_quartiles(1), exporter.memory("VmRSS") / 1e6);
  };
  fmt::print(
      "| Paths | Cgroups | Named containers | CPU per 15 s, ms | Resident, MB "
      "|\n|---|---|---|---|---|\n");
  row("A kubelet's", named, samples[0]);
  row("Meaningless", unnamed, samples[1]);
  fmt::print("| Difference | | | {} | |\n", samples[2].with_quartiles(1));
}

}  // namespace pmu::bench
