#include "infiniband/netdev_keys.h"

#include <array>

#include "base/text.h"

namespace pmu {
namespace {

using enum NetdevKey::Kind;

// In each pattern, `#` stands for a priority.

struct PausePatterns {
  NetdevKey::Kind kind;
  std::string_view received;
  std::string_view sent;
};

/// Totals over all priorities are no part of these, so that a sum counts nothing twice.
constexpr auto kPauses = std::to_array<PausePatterns>({
    // mlx5
    {kPauseFrames, "rx_prio#_pause", "tx_prio#_pause"},
    {kPauseFrames, "rx_global_pause", "tx_global_pause"},
    {kPauseMicroseconds, "rx_prio#_pause_duration", "tx_prio#_pause_duration"},
    {kPauseMicroseconds, "rx_global_pause_duration", "tx_global_pause_duration"},
    // mlx4
    {kPauseFrames, "rx_pause_prio_#", "tx_pause_prio_#"},
    {kPauseFrames, "rx_pause", "tx_pause"},
    // bnxt and bnge
    {kPauseFrames, "rx_pfc_ena_frames_pri#", "tx_pfc_ena_frames_pri#"},
    {kPauseFrames, "rxp_pfc_ena_frames_pri#", "txp_pfc_ena_frames_pri#"},
    {kPauseMicroseconds, "pfc_pri#_rx_duration_us", "pfc_pri#_tx_duration_us"},
    // bnxt, qede and cxgb4
    {kPauseFrames, "rx_pause_frames", "tx_pause_frames"},
    // cxgb4
    {kPauseFrames, "rx_ppp#_frames", "tx_ppp#_frames"},
    // be2net
    {kPauseFrames, "rx_pause_frames", "tx_pauseframes"},
    // ice
    {kPauseFrames, "rx_priority_#_xoff.nic", "tx_priority_#_xoff.nic"},
    {kPauseFrames, "link_xoff_rx.nic", "link_xoff_tx.nic"},
    // i40e
    {kPauseFrames, "port.rx_priority_#_xoff_rx", "port.tx_priority_#_xoff_tx"},
    {kPauseFrames, "port.link_xoff_rx", "port.link_xoff_tx"},
    // ionic
    {kPauseFrames, "frames_rx_pause", "frames_tx_pause"},
    {kPauseMicroseconds, "rx_pripause_#_1us_count", "tx_pripause_#_1us_count"},
    {kPauseMicroseconds, "rx_pause_1us_count", ""},
    // hns3
    {kPauseFrames, "mac_rx_pfc_pri#_pkt_num", "mac_tx_pfc_pri#_pkt_num"},
    {kPauseFrames, "mac_rx_mac_pause_num", "mac_tx_mac_pause_num"},
});

/// Also the pauses that a driver gives with no priority, or in no stated unit.
constexpr auto kCounters = std::to_array<std::string_view>({
    // mlx5. outbound_pci_stalled_rd and _wr are percentages.
    "rx_prio#_discards",
    "rx_prio#_buf_discard",
    "rx_prio#_cong_discard",
    "rx_prio#_marked",
    "rx_discards_phy",
    "tx_discards_phy",
    "tx_pause_storm_warning_events",
    "tx_pause_storm_error_events",
    "outbound_pci_stalled_rd_events",
    "outbound_pci_stalled_wr_events",
    "outbound_pci_buffer_overflow",
    "pci_bw_inbound_high",
    "pci_bw_outbound_high",
    // mlx4
    "rx_pause_duration_prio_#",
    "tx_pause_duration_prio_#",
    "rx_pause_duration",
    "tx_pause_duration",
    // bnxt and bnge
    "rx_discard_packets_cos#",
    "rx_stat_discard",
    "tx_stat_discard",
    "continuous_pause_events",
    "continuous_roce_pause_events",
    // ice, then i40e
    "rx_dropped.nic",
    "port.rx_discards",
    // ionic
    "frames_rx_pripause",
    "frames_tx_pripause",
    "frames_rx_dropped",
    "hw_rx_dropped",
    "hw_tx_dropped",
    // hns3
    "mac_rx_pfc_pri#_xoff_time",
    "mac_tx_pfc_pri#_xoff_time",
    "mac_rx_pause_xoff_time",
    "mac_tx_pause_xoff_time",
    // qede, and the first two bnxt
    "rx_pfc_frames",
    "tx_pfc_frames",
    "brb_discards",
    // cxgb4
    "rx_bg#_frames_dropped",
    // be2net
    "rx_priority_pause_frames",
    "tx_priority_pauseframes",
    "rx_drops_no_pbuf",
    // mana
    "hc_tc#_rx_pause_phy",
    "hc_tc#_tx_pause_phy",
    "hc_rx_pkt_drop_phy",
    "hc_tx_pkt_drop_phy",
});

/// The priority in a name that fits the pattern.
std::optional<std::string_view> match(std::string_view pattern, std::string_view name) {
  if (name.size() != pattern.size()) return std::nullopt;
  std::string_view priority = "global";
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (pattern[i] == '#' ? name[i] < '0' || name[i] > '7' : name[i] != pattern[i]) {
      return std::nullopt;
    }
    if (pattern[i] == '#') priority = name.substr(i, 1);
  }
  return priority;
}

}  // namespace

std::optional<NetdevKey> netdev_key(std::string_view name) {
  // cxgb4 pads its names with spaces.
  name = trim(name);
  if (name.empty()) return std::nullopt;
  for (const auto& [kind, received, sent] : kPauses) {
    for (const auto& [pattern, direction] : {std::pair{received, "receive"}, {sent, "send"}}) {
      if (const auto priority = match(pattern, name)) {
        return NetdevKey{std::string{name}, kind, direction, std::string{*priority}};
      }
    }
  }
  for (const std::string_view pattern : kCounters) {
    if (match(pattern, name)) return NetdevKey{.name = std::string{name}};
  }
  return std::nullopt;
}

}  // namespace pmu
