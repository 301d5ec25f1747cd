#include <gmock/gmock.h>

#include "os/files.h"
#include "support/exporter.h"

namespace pmu::test {
namespace {

Scrape scrape_tree(const std::string& sysfs, const Arguments& flags = {}) {
  const Outcome outcome = run(Arguments{PMU_EXPORTER, "scrape", "--wait=0", "--no-collector.core",
                                        "--no-collector.uncore", "--path.sysfs", sysfs} +
                              flags);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return Scrape{outcome.out};
}

using Values = std::map<std::pair<std::string, LabelMap>, double>;

Values node_series(const Scrape& scrape) {
  Values values;
  for (const Series& series : scrape.all()) {
    if (series.name.starts_with("node_")) values[{series.name, series.labels}] = series.value;
  }
  return values;
}

class RecordedTree : public testing::TestWithParam<std::string> {};

TEST_P(RecordedTree, GivesNodeExportersSeries) {
  const std::string tree = shared_data("infiniband/" + GetParam());
  if (!path_exists(tree)) GTEST_SKIP() << "NOT TESTED: " << tree << " is absent";
  const Scrape expected{content_of(tree + ".prom")};
  const Scrape scrape = scrape_tree(tree);
  ASSERT_GT(expected.all().size(), 50);
  EXPECT_THAT(node_series(scrape), testing::ContainerEq(node_series(expected)));
  std::istringstream lines{expected.text()};
  for (std::string line; std::getline(lines, line);) {
    EXPECT_TRUE(!line.starts_with("# TYPE") || count_of(line, scrape.text()) == 1) << line;
  }
  EXPECT_EQ(run_with_input("promtool check metrics", scrape.text()).status, 0);
}

INSTANTIATE_TEST_SUITE_P(Infiniband, RecordedTree, testing::Values("node_exporter", "h100"),
                         [](const auto& tree) { return tree.param; });

TEST(Infiniband, MultipliesOnlyTheDataCountersByFour) {
  const TempTree sysfs;
  sysfs.write("class/infiniband/mlx5_0/ports/1",
              {{"counters/port_rcv_data", "10\n"},
               {"counters/port_rcv_packets", "10\n"},
               {"counters_ext/port_xmit_data_64", "18446744073709551615\n"}});
  const Scrape scrape = scrape_tree(sysfs.root());
  EXPECT_EQ(scrape.value("node_infiniband_port_data_received_bytes_total"), 40);
  EXPECT_EQ(scrape.value("node_infiniband_port_packets_received_total"), 10);
  EXPECT_DOUBLE_EQ(scrape.value("node_infiniband_legacy_data_transmitted_bytes_total"), 0x1p66);
}

TEST(Infiniband, LeavesOutExcludedDevices) {
  const TempTree sysfs{{"class/infiniband/mlx5_0/ports/1/state", "4: ACTIVE"},
                       {"class/infiniband/mlx5_1/ports/1/state", "4: ACTIVE"},
                       {"class/infiniband/irdma0/ports/1/state", "4: ACTIVE"}};
  const auto states = scrape_tree(sysfs.root(), {"--collector.infiniband.device-include=^mlx",
                                                 "--collector.infiniband.device-exclude=_1"})
                          .select("node_infiniband_state_id");
  ASSERT_EQ(states.size(), 1);
  EXPECT_EQ(states[0].labels.at("device"), "mlx5_0");
}

TEST(Infiniband, TakesAMachineWithoutAdaptersAsHealthy) {
  const TempTree sysfs;
  const Scrape scrape = scrape_tree(sysfs.root());
  EXPECT_EQ(scrape.value("pmu_exporter_collector_success", {{"collector", "infiniband"}}), 1);
  EXPECT_THAT(node_series(scrape), testing::IsEmpty());
}

}  // namespace
}  // namespace pmu::test
