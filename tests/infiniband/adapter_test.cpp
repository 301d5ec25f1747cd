#include "infiniband/adapter.h"

#include <gmock/gmock.h>

#include <filesystem>

#include "infiniband/port_rates.h"
#include "support/temp_tree.h"

namespace pmu {
namespace {

using test::TempTree;

Port port_of(TempTree::Files files, Depth depth = Depth::kEverything) {
  const TempTree root;
  root.write("x/ports/1", files);
  AdapterMemory memory;
  return read_adapter(root.root(), "x", depth, memory).value().ports.at(0);
}

std::optional<std::uint64_t> bytes_received(TempTree::Files files) {
  const auto bytes = [&](Depth depth) -> std::optional<std::uint64_t> {
    const auto reading = port_of(files, depth).bytes[0];
    return reading ? std::optional{reading->count * reading->unit} : std::nullopt;
  };
  EXPECT_EQ(bytes(Depth::kBytes), bytes(Depth::kEverything));
  return bytes(Depth::kBytes);
}

TEST(Port, HasItsStateAndAFractionalRate) {
  const Port port = port_of(
      {{"state", "4: ACTIVE\n"}, {"phys_state", "5: LinkUp\n"}, {"rate", "2.5 Gb/sec (1X SDR)\n"}});
  EXPECT_EQ(port.state, 4);
  EXPECT_EQ(port.physical_state, 5);
  EXPECT_EQ(port.rate_bytes_per_second, 312.5e6);
}

TEST(Port, HasBytesOnEveryDriver) {
  EXPECT_EQ(
      bytes_received({{"counters/port_rcv_data", "1"}, {"counters_ext/port_rcv_data_64", "9"}}),
      36);
  EXPECT_EQ(bytes_received({{"counters/port_rcv_data", "1"}, {"hw_counters/rx_bytes", "9"}}), 4);
  EXPECT_EQ(
      bytes_received({{"counters/port_rcv_data", "N/A (no PMA)"}, {"hw_counters/rx_bytes", "9"}}),
      9);
  EXPECT_EQ(
      bytes_received({{"counters/port_rcv_data", "4294967295"}, {"hw_counters/rx_bytes", "9"}}), 9);
  EXPECT_EQ(bytes_received({{"hw_counters/ip4InOctets", "9"},
                            {"hw_counters/ip6InOctets", "2"},
                            {"hw_counters/ip4InMcastOctets", "1"}}),
            11);
  EXPECT_EQ(bytes_received({{"hw_counters/ip4InOctets", "9"}, {"hw_counters/ip6InOctets", ""}}),
            std::nullopt);
  EXPECT_EQ(bytes_received({{"hw_counters/rcvd_pkts", "9"}}), std::nullopt);
}

TEST(Port, HasIonicsUnicastAndMulticastBytes) {
  const Port port = port_of({{"hw_counters/rx_rdma_ucast_bytes", "900"},
                             {"hw_counters/rx_rdma_mcast_bytes", "20"},
                             {"hw_counters/tx_rdma_ucast_bytes", "500"},
                             {"hw_counters/tx_rdma_mcast_bytes", "3"},
                             {"hw_counters/tx_rdma_retx_bytes", "70"}});
  EXPECT_EQ(port.bytes[0].value().count, 920);
  EXPECT_EQ(port.bytes[1].value().count, 503);
  EXPECT_EQ(bytes_received({{"hw_counters/rx_rdma_ucast_bytes", "900"}}), 900);
  EXPECT_EQ(bytes_received({{"hw_counters/rx_rdma_ucast_bytes", "900"},
                            {"hw_counters/rx_rdma_mcast_bytes", "18446744073709551615"}}),
            900);
}

TEST(Port, TakesNoSettingOrLevelForACounter) {
  const Port port = port_of({{"hw_counters/lifespan", "12"},
                             {"hw_counters/active_qps", "3"},
                             {"hw_counters/watermark_mrs", "3"},
                             {"hw_counters/current_rate", "100000"},
                             {"hw_counters/DRIVER_CtxtsOpen", "2"},
                             {"hw_counters/rx_pkts", "5"}});
  ASSERT_EQ(port.hw.size(), 1);
  EXPECT_EQ(port.hw_counter("rx_pkts"), 5);
  EXPECT_EQ(port.lifespan_milliseconds, 12);
}

TEST(Adapter, SaysWhereItIs) {
  const TempTree root{{"0000:3b:00.0/numa_node", "1\n"},
                      {"0000:3b:00.0/net/ib0/dev_port", "0\n"},
                      {"0000:3b:00.0/net/ib1/dev_port", "1\n"},
                      {"0000:3b:00.0/net/ib1.8001/dev_port", "1\n"},
                      {"x/node_guid", "b859:9f03:00d4:5e2c\n"},
                      {"x/ports/2/gids/0", "fe80:0000:0000:0000:b859:9f03:00d4:5e2e\n"},
                      {"x/ports/3/gids/0", "0000:0000:0000:0000:0000:ffff:0a00:0001\n"},
                      {"x/ports/3/gid_attrs/ndevs/0", "eth4\n"}};
  std::filesystem::create_symlink("../0000:3b:00.0", root.path("x/device"));
  AdapterMemory memory;
  const Adapter adapter = read_adapter(root.root(), "x", Depth::kEverything, memory).value();
  EXPECT_EQ(adapter.pci, "0000:3b:00.0");
  EXPECT_EQ(adapter.numa_node, 1);
  EXPECT_EQ(adapter.node_guid, "b859:9f03:00d4:5e2c");
  EXPECT_EQ(adapter.ports.at(0).netdev, "ib1");
  EXPECT_EQ(adapter.ports.at(0).guid, "b859:9f03:00d4:5e2e");
  EXPECT_EQ(adapter.ports.at(1).netdev, "eth4");
  EXPECT_EQ(adapter.ports.at(1).guid, "");
}

TEST(Total, IsPartialAndNotZeroWhereAPortHasNoRate) {
  const std::vector<PortRates> ports{{.port = "a:1", .note = "saturated"},
                                     {.port = "b:1", .rates = {10, std::nullopt}, .link_rate = 40}};
  const PortRates total = sum_of(ports);
  EXPECT_THAT(total.rates, testing::ElementsAre(10, std::nullopt));
  EXPECT_EQ(total.link_rate, 40);
  EXPECT_EQ(total.note, "partial");
}

}  // namespace
}  // namespace pmu
