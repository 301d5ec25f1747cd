// The names are those of each driver's source in Linux 7.3.
#include "infiniband/netdev_statistics.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <linux/ethtool.h>
#include <unistd.h>

#include <cerrno>
#include <map>

#include "base/os/fd.h"

namespace pmu {
namespace {

using Counts = std::map<std::string, std::uint64_t>;
using Statistics = std::vector<std::pair<std::string, std::uint64_t>>;

/// Answers as net/ethtool/ioctl.c did before it heeded the caller's count.
struct FakeDriver {
  Statistics statistics;
  /// Takes their place just after they have been counted.
  std::optional<Statistics> next;
  std::map<std::uint32_t, int> calls;
  int error = 0;

  /// Through the kernel, so that writing beyond the caller's memory gives EFAULT.
  static int copy_to_user(void* to, const std::string& bytes) {
    std::array<int, 2> ends{};
    if (::pipe(ends.data()) != 0) return errno;
    const Fd from{ends[0]};
    const Fd into{ends[1]};
    const auto size = static_cast<ssize_t>(bytes.size());
    if (::write(into.get(), bytes.data(), bytes.size()) != size) return EIO;
    return ::read(from.get(), to, bytes.size()) == size ? 0 : EFAULT;
  }

  int answer(void* command) {
    const std::uint32_t number = *static_cast<std::uint32_t*>(command);
    ++calls[number];
    if (error != 0) return error;
    const auto count = static_cast<std::uint32_t>(statistics.size());
    std::string bytes;
    if (number == ETHTOOL_GSSET_INFO) {
      static_cast<ethtool_sset_info*>(command)->data[0] = count;
      if (next) statistics = *std::exchange(next, std::nullopt);
      return 0;
    }
    if (number == ETHTOOL_GSTRINGS) {
      for (auto [name, value] : statistics) {
        name.resize(ETH_GSTRING_LEN);
        bytes += name;
      }
      static_cast<ethtool_gstrings*>(command)->len = count;
      return copy_to_user(static_cast<ethtool_gstrings*>(command)->data, bytes);
    }
    for (const auto& [name, value] : statistics) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof(value));
    }
    static_cast<ethtool_stats*>(command)->n_stats = count;
    return copy_to_user(static_cast<ethtool_stats*>(command)->data, bytes);
  }

  std::optional<Counts> read(Instant now = {}) {
    const auto counters = reader.read([this](void* command) { return answer(command); }, now);
    if (!counters) return std::nullopt;
    Counts counts;
    for (const auto& [key, value] : *counters) {
      const std::string pause =
          fmt::format("{} {} {}", key.kind == NetdevKey::Kind::kPauseFrames ? "frames" : "us",
                      key.direction, key.priority);
      const bool plain = key.kind == NetdevKey::Kind::kCounter;
      EXPECT_TRUE(counts.emplace(plain ? key.name : pause, value).second) << key.name;
    }
    return counts;
  }

  NetdevStatistics reader;
};

/// A driver's statistics in its order, each with what it becomes, if anything.
struct DriverReply {
  const char* driver;
  std::vector<std::pair<std::string, std::string>> statistics;
};

std::vector<DriverReply> driver_replies() {
  return {
      {"mlx5",
       {{"rx_packets", ""},
        {"rx_pause_ctrl_phy", ""},
        {"rx_discards_phy", "rx_discards_phy"},
        {"outbound_pci_stalled_rd", ""},
        {"outbound_pci_stalled_wr", ""},
        {"outbound_pci_stalled_wr_events", "outbound_pci_stalled_wr_events"},
        {"rx_prio3_bytes", ""},
        {"rx_prio3_discards", "rx_prio3_discards"},
        {"rx_prio3_pause", "frames receive 3"},
        {"rx_prio3_pause_duration", "us receive 3"},
        {"tx_prio3_pause", "frames send 3"},
        {"tx_prio3_pause_duration", "us send 3"},
        {"rx_prio3_pause_transition", ""},
        {"rx_global_pause", "frames receive global"},
        {"tx_global_pause_duration", "us send global"},
        {"tx_pause_storm_error_events", "tx_pause_storm_error_events"},
        {"rx_prio0_buf_discard", "rx_prio0_buf_discard"},
        {"rx_prio7_marked", "rx_prio7_marked"},
        {"rx0_ecn_mark", ""}}},
      {"mlx4",
       {{"rx_pause_prio_0", "frames receive 0"},
        {"rx_pause_duration_prio_0", "rx_pause_duration_prio_0"},
        {"tx_pause", "frames send global"},
        {"tx_pause_transition", ""}}},
      {"bnxt",
       {{"[0]: rx_discards", ""},
        {"rx_pause_frames", "frames receive global"},
        {"rx_pfc_frames", "rx_pfc_frames"},
        {"rx_pfc_ena_frames_pri3", "frames receive 3"},
        {"tx_pfc_ena_frames_pri5", "frames send 5"},
        {"continuous_roce_pause_events", "continuous_roce_pause_events"},
        {"pfc_pri3_rx_duration_us", "us receive 3"},
        {"pfc_pri3_rx_transitions", ""},
        {"rx_discard_bytes_cos4", ""},
        {"rx_discard_packets_cos4", "rx_discard_packets_cos4"},
        {"pfc_pri3_tx_duration_us", "us send 3"}}},
      {"bnge",
       {{"rxp_pfc_ena_frames_pri1", "frames receive 1"},
        {"txp_pfc_ena_frames_pri1", "frames send 1"}}},
      {"ice",
       {{"link_xon_rx.nic", ""},
        {"link_xoff_rx.nic", "frames receive global"},
        {"rx_dropped.nic", "rx_dropped.nic"},
        {"tx_priority_2_xon.nic", ""},
        {"tx_priority_2_xoff.nic", "frames send 2"},
        {"rx_priority_2_xoff.nic", "frames receive 2"}}},
      {"i40e",
       {{"port.rx_discards", "port.rx_discards"},
        {"port.link_xoff_tx", "frames send global"},
        {"port.tx_priority_6_xoff_tx", "frames send 6"},
        {"port.rx_priority_6_xoff_rx", "frames receive 6"},
        {"port.rx_priority_6_xon_2_xoff", ""}}},
      {"ionic",
       {{"frames_rx_pause", "frames receive global"},
        {"frames_tx_pripause", "frames_tx_pripause"},
        {"tx_pripause_3_1us_count", "us send 3"},
        {"rx_pripause_3_1us_count", "us receive 3"},
        {"rx_pause_1us_count", "us receive global"}}},
      {"hns3",
       {{"mac_tx_mac_pause_num", "frames send global"},
        {"mac_rx_pfc_pkt_num", ""},
        {"mac_rx_pfc_pri4_pkt_num", "frames receive 4"},
        {"mac_rx_pfc_pri4_xoff_time", "mac_rx_pfc_pri4_xoff_time"}}},
      {"cxgb4",
       {{"tx_pause_frames        ", "frames send global"},
        {"rx_ppp1_frames         ", "frames receive 1"},
        {"rx_bg0_frames_dropped  ", "rx_bg0_frames_dropped"}}},
      {"qede", {{"tx_pause_frames", "frames send global"}, {"brb_discards", "brb_discards"}}},
      {"be2net",
       {{"rx_pause_frames", "frames receive global"}, {"tx_pauseframes", "frames send global"}}},
      {"mana", {{"hc_tc1_rx_pause_phy", "hc_tc1_rx_pause_phy"}}},
      {"odd",
       {{"", ""},
        {std::string(ETH_GSTRING_LEN, 'x'), ""},
        {"rx_prio8_pause", ""},
        {"rx_prio#_pause", ""},
        {"rx_pause", "frames receive global"},
        {"rx_global_pause", ""},
        {"brb_discards", "brb_discards"},
        {"brb_discards", ""}}},
  };
}

TEST(NetdevStatistics, FindsTheCongestionCountersOfEachDriver) {
  for (const auto& [name, statistics] : driver_replies()) {
    FakeDriver driver;
    Counts expected;
    for (const auto& [statistic, series] : statistics) {
      const std::uint64_t value = (1ULL << 40) + driver.statistics.size();
      driver.statistics.emplace_back(statistic, value);
      if (!series.empty()) expected[series] = value;
    }
    EXPECT_EQ(driver.read(), expected) << name;
  }
}

TEST(NetdevStatistics, AsksForTheNamesOnlyOnceInAWhile) {
  FakeDriver driver{{{"rx_prio3_pause", 5}}};
  driver.read();
  driver.statistics[0].second = 6;
  EXPECT_EQ(driver.read(), (Counts{{"frames receive 3", 6}}));
  EXPECT_EQ(driver.calls[ETHTOOL_GSTRINGS], 1);
  driver.statistics[0].first = "rx_prio4_pause";
  EXPECT_EQ(driver.read(Instant{} + NetdevStatistics::kLifetime),
            (Counts{{"frames receive 4", 6}}));
}

TEST(NetdevStatistics, FollowsFlowControlToOtherPriorities) {
  FakeDriver driver{{{"rx_prio3_pause", 5}}};
  driver.read();
  driver.statistics = {{"rx_prio4_pause", 0}};
  EXPECT_EQ(driver.read(), (Counts{{"frames receive 4", 0}}));
  driver.statistics = {{"rx_prio1_pause", 2}, {"rx_prio4_pause", 7}};
  EXPECT_EQ(driver.read(), (Counts{{"frames receive 1", 2}, {"frames receive 4", 7}}));
}

TEST(NetdevStatistics, AsksForNoValuesWhereNoneIsOfInterest) {
  FakeDriver driver{{{"peer_ifindex", 5}}};
  EXPECT_EQ(driver.read(), Counts{});
  EXPECT_EQ(driver.calls[ETHTOOL_GSTATS], 0);
}

TEST(NetdevStatistics, LosesOneReadWhenQueuesAreAddedDuringIt) {
  for (const int added : {1, 1500}) {
    for (const bool names_known : {false, true}) {
      FakeDriver driver{{{"rx_prio3_pause", 5}}};
      if (names_known) driver.read();
      driver.next = Statistics(added, {"rx0_packets", 9});
      driver.next->emplace_back("rx_prio3_pause", 6);
      EXPECT_EQ(driver.read(), std::nullopt);
      EXPECT_EQ(driver.read(), (Counts{{"frames receive 3", 6}}));
    }
  }
}

TEST(NetdevStatistics, TellsADriverThatFailsFromOneWithoutStatistics) {
  EXPECT_EQ(FakeDriver{.error = EOPNOTSUPP}.read(), Counts{});
  EXPECT_EQ(FakeDriver{.error = ENODEV}.read(), std::nullopt);
}

}  // namespace
}  // namespace pmu
