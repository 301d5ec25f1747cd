#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/inotify.h>
#include <sys/stat.h>

#include <filesystem>
#include <sstream>

#include "base/os/files.h"
#include "support/adapter_trees.h"
#include "support/node_exporter.h"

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

Values series_named(const std::string& part, const Scrape& scrape) {
  Values values;
  for (const Series& series : scrape.all()) {
    if (series.name.find(part) == std::string::npos) continue;
    EXPECT_TRUE(values.emplace(std::pair{series.name, series.labels}, series.value).second);
  }
  return values;
}

Values node_series(const Scrape& scrape) {
  return series_named("node_infiniband", scrape);
}

Exporter::Options fabric_only(const TempTree& sysfs) {
  return {.flags = {"--no-collector.core", "--no-collector.uncore", "--path.sysfs", sysfs.root()}};
}

class RecordedTree : public testing::TestWithParam<std::string> {};

TEST_P(RecordedTree, GivesTheExpectedSeries) {
  const std::string tree = shared_data("infiniband/" + GetParam());
  if (!path_exists(tree)) GTEST_SKIP() << "NOT TESTED: " << tree << " is absent";
  const Scrape expected{content_of(tree + ".prom")};
  const Scrape scrape = scrape_tree(tree);

  ASSERT_GE(expected.all().size(), 4);
  const Values ours = series_named("_infiniband_", scrape);
  for (const auto& series : series_named("_infiniband_", expected)) {
    EXPECT_THAT(ours, testing::Contains(series));
  }
  std::istringstream lines{expected.text()};
  for (std::string line; std::getline(lines, line);) {
    EXPECT_TRUE(!line.starts_with("# TYPE") || count_of(line, scrape.text()) == 1) << line;
  }
  // Its one remark is on the word "counter" in two of our names. Version 3 minds only one.
  const Outcome lint = run_with_input("promtool check metrics", scrape.text());
  EXPECT_EQ(lint.status, lint.err.empty() ? 0 : 3);
  EXPECT_EQ(count_of("\n", lint.err), count_of("should not include type 'counter'", lint.err))
      << lint.err;
}

INSTANTIATE_TEST_SUITE_P(Infiniband, RecordedTree, testing::Values("node_exporter", "h100", "efa"),
                         [](const auto& tree) { return tree.param; });

TEST(Infiniband, AgreesWithNodeExporterOnAGeneratedTree) {
  const TempTree sysfs;
  write_adapter(sysfs, "mlx5_0", 230'442'669'431'839);
  sysfs.write(write_adapter(sysfs, "mlx4_0"), {{"rate", "2.5 Gb/sec (1X SDR)\n"},
                                               {"counters/port_rcv_discards", "70\n"},
                                               {"counters/symbol_error", "N/A (no PMA)\n"},
                                               {"counters_ext/port_rcv_data_64", "71\n"},
                                               {"counters_ext/port_xmit_packets_64", "72\n"}});
  NodeExporter peer{sysfs.root()};
  const Values theirs = node_series(Scrape{http_get(peer.port(), "/metrics").body});
  ASSERT_GE(theirs.size(), 52);
  Values ours = node_series(scrape_tree(sysfs.root()));
  EXPECT_EQ(ours.size(), 52 + 2 * 30);
  // Version 1.5 has no hw_counters, and later ones give 0 for the lifespan.
  for (const auto& series : theirs) {
    if (!series.first.first.ends_with("lifespan_seconds")) {
      EXPECT_THAT(ours, testing::Contains(series));
    }
  }
}

TEST(Infiniband, GivesHwCountersUnderBothNamesAndTheLifespanItsFraction) {
  const TempTree sysfs{{"class/infiniband/a/hw_counters/cmds_err", "3\n"}};
  sysfs.write(write_adapter(sysfs, "a"), {{"hw_counters/roce_slow_restart_trans", "77\n"}});
  const Scrape scrape = scrape_tree(sysfs.root());
  const std::string any = "pmu_infiniband_hw_counter_total";
  EXPECT_EQ(scrape.value("node_infiniband_roce_slow_restart_total"), 77);
  EXPECT_EQ(scrape.value(any, {{"counter", "roce_slow_restart_trans"}, {"port", "1"}}), 77);
  EXPECT_EQ(scrape.value(any, {{"counter", "cmds_err"}, {"port", ""}}), 3);
  EXPECT_EQ(scrape.value("node_infiniband_lifespan_seconds"), 0.012);
  EXPECT_THAT(scrape.select(any, {{"counter", "lifespan"}}), testing::IsEmpty());

  const Scrape own = scrape_tree(sysfs.root(), {"--no-collector.infiniband.node-metrics"});
  EXPECT_THAT(node_series(own), testing::IsEmpty());
  EXPECT_EQ(series_named("pmu_infiniband", own), series_named("pmu_infiniband", scrape));
}

TEST(Infiniband, SaysWhyARocePortHasNoPausesUnlessTheyAreOff) {
  const TempTree sysfs;
  sysfs.write(write_adapter(sysfs, "a"),
              {{"link_layer", "Ethernet\n"}, {"gid_attrs/ndevs/0", "lo\n"}});
  const std::string unread = "pmu_exporter_infiniband_netdev_unread";
  const Scrape scrape = scrape_tree(sysfs.root());
  EXPECT_EQ(scrape.value(unread, {{"device", "a"}, {"port", "1"}, {"reason", "not_sysfs"}}), 1);
  EXPECT_EQ(scrape.value("pmu_exporter_collector_success", {{"collector", "infiniband"}}), 1);
  EXPECT_THAT(scrape_tree(sysfs.root(), {"--no-collector.infiniband.netdev"}).select(unread),
              testing::IsEmpty());
}

TEST(Infiniband, SaysWhichCountersAreStuck) {
  const TempTree sysfs;
  sysfs.write(write_adapter(sysfs, "a", 16), {{"counters/local_link_integrity_errors", "15"},
                                              {"counters/link_downed", "255"},
                                              {"counters/symbol_error", "65535"},
                                              {"counters/port_rcv_errors", "255"},
                                              {"counters/port_xmit_data", "4294967295"}});
  const Scrape scrape = scrape_tree(sysfs.root());
  std::vector<std::string> stuck;
  for (const Series& series : scrape.select("pmu_infiniband_counter_saturated")) {
    if (series.value == 1) stuck.push_back(series.labels.at("counter"));
  }
  EXPECT_THAT(stuck, testing::UnorderedElementsAre("local_link_integrity_errors", "link_downed",
                                                   "symbol_error", "port_xmit_data"));
  EXPECT_THAT(scrape.select("pmu_infiniband_bytes_total", {{"direction", "send"}}),
              testing::IsEmpty());
}

TEST(Infiniband, LosesOnlyTheValuesOfABadFile) {
  namespace fs = std::filesystem;
  const TempTree sysfs;
  write_adapter(sysfs, "a", 100);
  const Exporter exporter{fabric_only(sysfs)};
  const auto values = [&] { return series_named("_infiniband_", exporter.scrape()); };
  std::vector<std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator{sysfs.root()}) {
    if (entry.is_regular_file()) files.push_back(entry.path().lexically_relative(sysfs.root()));
  }
  write_adapter(sysfs, "b", 200);
  const Values whole = values();
  ASSERT_EQ(files.size(), 60);

  for (const std::string& file : files) {
    const std::string path = sysfs.path(file);
    const std::string content = content_of(path);

    // A counter of hw_counters, of bytes or with a width has a second series.
    const std::size_t most = file.find("counters/") == std::string::npos ? 1 : 2;
    const auto expect_little_lost = [&](const char* fault) {
      const Values left = values();
      std::size_t lost = 0;
      for (const auto& [key, value] : whole) {
        const auto found = left.find(key);
        if (found != left.end()) {
          EXPECT_EQ(found->second, value) << file << " " << fault << ": " << key.first;
          continue;
        }
        ++lost;
        EXPECT_EQ(key.second.at("device"), "a") << file << " " << fault;
      }
      EXPECT_THAT(lost, testing::AllOf(testing::Ge(1), testing::Le(most))) << file << " " << fault;
    };
    sysfs.write(file, "");
    expect_little_lost("empty");
    sysfs.write(file, "N/A \xff\"(no PMA)\n");
    expect_little_lost("garbage");
    fs::remove(path);
    expect_little_lost("missing");
    fs::create_directory(path);
    expect_little_lost("a directory");
    fs::remove(path);
    sysfs.write(file, content);
  }
  EXPECT_EQ(values(), whole);
}

TEST(Infiniband, LosesOnlyTheDeviceWhoseReadHangsAndPilesUpNoThreads) {
  const TempTree sysfs;
  for (const char* name : {"a", "c", "d", "e", "f"}) write_adapter(sysfs, name);
  const std::string file = write_adapter(sysfs, "b") + "/counters/port_xmit_wait";
  std::filesystem::remove(sysfs.path(file));
  ASSERT_EQ(::mkfifo(sysfs.path(file).c_str(), 0600), 0);
  const Exporter exporter{fabric_only(sysfs)};

  std::vector<double> threads;
  for (int i = 0; i < 100; ++i) {
    const Scrape scrape = exporter.scrape();
    ASSERT_EQ(scrape.select("node_infiniband_state_id").size(), 5);
    ASSERT_EQ(scrape.value("pmu_exporter_infiniband_device_unread",
                           {{"device", "b"}, {"reason", "hung"}}),
              1);
    threads.push_back(scrape.value("process_threads"));
  }
  // A request that comes just before the last one is booked as done starts another HTTP worker.
  constexpr int kFurtherHttpWorkers = 7;
  EXPECT_LE(threads.back(), threads[1] + kFurtherHttpWorkers);
  EXPECT_EQ(count_of("firmware does not answer", exporter.log()), 1);

  // The firmware answers at last.
  const Fd pipe{::open(sysfs.path(file).c_str(), O_WRONLY | O_CLOEXEC)};
  set_counter(sysfs, file, 7);
  ASSERT_EQ(::write(pipe.get(), "7", 1), 1);
  EXPECT_TRUE(
      eventually([&] { return exporter.scrape().select("node_infiniband_state_id").size() == 6; }));
}

TEST(Infiniband, FollowsDevicesThatComeGoAndAreRenamed) {
  const TempTree sysfs;
  const Exporter exporter{fabric_only(sysfs)};
  const auto received = [&] {
    std::map<std::string, double> bytes;
    for (const Series& series :
         exporter.scrape().select("pmu_infiniband_bytes_total", {{"direction", "receive"}})) {
      bytes[series.labels.at("device")] = series.value;
    }
    return bytes;
  };
  using Bytes = std::map<std::string, double>;
  const std::string file = "/counters/port_rcv_data";
  set_counter(sysfs, write_adapter(sysfs, "mlx5_0") + file, 1000);
  EXPECT_EQ(received(), (Bytes{{"mlx5_0", 4000}}));
  std::filesystem::rename(sysfs.path("class/infiniband/mlx5_0"),
                          sysfs.path("class/infiniband/ibp1s0"));
  EXPECT_EQ(received(), (Bytes{{"ibp1s0", 4000}}));
  std::filesystem::remove_all(sysfs.path("class/infiniband/ibp1s0"));
  EXPECT_EQ(received(), Bytes{});
  // A driver's reload starts the counter again, and the total goes on.
  set_counter(sysfs, write_adapter(sysfs, "ibp1s0") + file, 10);
  EXPECT_EQ(received(), (Bytes{{"ibp1s0", 4040}}));
}

TEST(Infiniband, RemembersADevicesIdentityOnlyUntilItIsReplaced) {
  const TempTree sysfs;
  const std::string port = write_adapter(sysfs, "mlx5_0");
  const Exporter exporter{fabric_only(sysfs)};
  const auto board = [&] {
    return exporter.scrape().select("node_infiniband_info", {}).at(0).labels.at("board_id");
  };
  // Written in place, which no driver does, the file shows whether it is still read.
  int written = 0;
  ASSERT_TRUE(eventually([&] {
    sysfs.write("class/infiniband/mlx5_0/board_id", std::to_string(++written));
    return board() != std::to_string(written);
  }));

  set_counter(sysfs, port + "/hw_counters/added", 7);
  EXPECT_THAT(exporter.scrape().select("pmu_infiniband_hw_counter_total", {{"counter", "added"}}),
              testing::SizeIs(1));
  std::filesystem::remove_all(sysfs.path("class/infiniband/mlx5_0"));
  write_adapter(sysfs, "mlx5_0");
  EXPECT_EQ(board(), "MT_0000000001");
}

TEST(Infiniband, NeverOpensAnExcludedDevice) {
  const TempTree sysfs;
  write_adapter(sysfs, "mlx5_0");
  const Fd watch{::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
  ASSERT_GE(
      ::inotify_add_watch(watch.get(), sysfs.path("class/infiniband/mlx5_0").c_str(), IN_OPEN), 0);
  std::array<char, 4096> events;
  scrape_tree(sysfs.root(), {"--collector.infiniband.device-exclude=mlx5_0"});
  EXPECT_LT(::read(watch.get(), events.data(), events.size()), 0);
  scrape_tree(sysfs.root());
  EXPECT_GT(::read(watch.get(), events.data(), events.size()), 0);
}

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
