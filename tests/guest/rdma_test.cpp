#include "guest/guest.h"
#include "guest/rdma_tools.h"

namespace pmu::test {
namespace {

using X86Rdma = InGuest;

TEST_F(X86Rdma, CountsRealTrafficAsRdmaStatisticDoes) {
  const Exporter exporter{{.flags = {"--no-collector.core", "--no-collector.uncore"}}};
  EXPECT_THAT(exporter.scrape().select("pmu_infiniband_port_info"), testing::IsEmpty());
  must_run("modprobe -d " PMU_SOURCE_DIR
           "/build/guests/x86-packages -a crc32_generic dummy rdma_rxe"
           " && ip link add wire type dummy && ip address add 192.0.2.1/24 dev wire"
           " && ip link set wire up && rdma link add rxe0 type rxe netdev wire");

  constexpr int kMessages = 500;
  const Arguments ping_pong{"ibv_rc_pingpong",        "-d", "rxe0", "-g", "1", "-e", "-n",
                            std::to_string(kMessages)};
  Program server{ping_pong};
  Outcome client{};
  ASSERT_TRUE(eventually([&] {
    return (client = run(ping_pong + Arguments{"127.0.0.1"})).status == 0;
  })) << client.err
      << server.err();
  ASSERT_EQ(server.child().wait(), 0);

  const Scrape scrape = exporter.scrape();
  std::map<std::string, double> ours;
  for (const Series& series :
       scrape.select("pmu_infiniband_hw_counter_total", {{"device", "rxe0"}})) {
    ours[series.labels.at("counter")] = series.value;
  }
  std::printf("%s\n", testing::PrintToString(ours).c_str());
  EXPECT_EQ(ours, rdma_statistic());
  EXPECT_EQ(ours["rdma_recvs"], 2 * kMessages);
  EXPECT_GT(ours["sent_pkts"], 2 * kMessages);
  EXPECT_EQ(
      scrape.value("pmu_infiniband_port_info", {{"netdev", "wire"}, {"link_layer", "Ethernet"}}),
      1);
  EXPECT_EQ(scrape.value("node_infiniband_state_id"), 4);

  must_run("rdma dev set rxe0 name fabric0");
  EXPECT_EQ(exporter.scrape().value("pmu_infiniband_port_info", {{"device", "fabric0"}}), 1);
  must_run("rdma link delete fabric0");
  EXPECT_THAT(exporter.scrape().select("pmu_infiniband_port_info"), testing::IsEmpty());
}

}  // namespace
}  // namespace pmu::test
