#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <deque>
#include <map>

#include "deploy/chart.h"
#include "support/exporter.h"
#include "support/loads.h"

namespace pmu::test {
namespace {

using LargeCluster = Chart;

TEST_F(LargeCluster, AContainerCostsAtMost16SeriesWhileItsCountsAreExact) {
  if (::geteuid() != 0) GTEST_SKIP() << "NOT TESTED: this needs root";
  constexpr std::size_t kContainers = 32;
  const Outcome rendered =
      helm({"template", "pmu", "--values", source_path("helm/pmu-exporter/values-large.yaml")});
  ASSERT_EQ(rendered.status, 0) << rendered.err;

  const TestCgroup top;
  const TestCgroup kubepods{top, "kubepods"};
  const TestCgroup pod{kubepods, "pod7c1e52d4-90ab-4f6e-8a31-5b0d2c9e77f3"};
  std::deque<TestCgroup> containers;
  for (std::size_t i = 0; i < kContainers; ++i)
    containers.emplace_back(pod, fmt::format("{:064}", i));

  YAML::Node config = YAML::Load(only("ConfigMap", rendered.out)["data"]["config.yaml"].Scalar());
  config["cgroups"]["include"] = top.id() + "/.*";
  const TempTree no_names;
  const Exporter exporter{
      {.config = YAML::Dump(config), .flags = {"--path.rootfs", no_names.root()}}};
  exporter.wait_for(containers.back());

  // All wait for each other, so that every place for a pair is taken.
  const auto pairs = config["scheduler"]["max_pairs"].as<std::size_t>();
  ASSERT_TRUE(eventually([&] {
    std::vector<std::unique_ptr<Child>> loads;
    loads.reserve(kContainers);
    for (const TestCgroup& container : containers) {
      loads.push_back(container.start([] {
        pin_to(0);
        spin(std::chrono::milliseconds{10})();
      }));
    }
    for (const auto& load : loads) load->wait();
    return exporter.scrape().select("pmu_cpu_contention_seconds_total").size() >= pairs;
  }));

  const Scrape scrape = exporter.scrape();
  std::size_t of_containers = 0;
  for (const Series& series : scrape.all()) {
    const bool is_estimate = series.name.ends_with("_scaling_ratio") && series.value < 1;
    if (series.labels.contains("cgroup_kind") && !is_estimate) ++of_containers;
  }
  // An event that this host cannot count has a series on one that can.
  std::size_t absent = 0;
  for (const Series& event : scrape.select("pmu_exporter_event_up", {{"scope", "core"}})) {
    if (event.value == 0) absent += kContainers;
  }
  std::printf("%zu containers: %zu series, and %zu more with every event\n", kContainers,
              of_containers, absent);
  EXPECT_LE(of_containers + absent, 16 * kContainers);
  EXPECT_EQ(scrape.select("pmu_cpu_wait_seconds_total").size(), 6 * kContainers);
}

}  // namespace
}  // namespace pmu::test
