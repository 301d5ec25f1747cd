#pragma once

#include <array>
#include <string_view>

namespace pmu {

struct PortCounter {
  /// Below the port's directory.
  std::string_view file;
  /// node_exporter's name for it, after `node_infiniband_`.
  std::string_view metric;
  std::string_view help;
  unsigned factor = 1;
};

/// The data counters count four-byte words, whatever the link's width.
inline constexpr unsigned kFourByteWords = 4;

inline constexpr auto kPortCounters = std::to_array<PortCounter>({
    {"counters/port_rcv_data", "port_data_received_bytes_total", "Bytes received.", kFourByteWords},
    {"counters/port_xmit_data", "port_data_transmitted_bytes_total", "Bytes sent.", kFourByteWords},
    {"counters/port_rcv_packets", "port_packets_received_total", "Packets received."},
    {"counters/port_xmit_packets", "port_packets_transmitted_total", "Packets sent."},
    {"counters/unicast_rcv_packets", "unicast_packets_received_total", "Unicast packets received."},
    {"counters/unicast_xmit_packets", "unicast_packets_transmitted_total", "Unicast packets sent."},
    {"counters/multicast_rcv_packets", "multicast_packets_received_total",
     "Multicast packets received."},
    {"counters/multicast_xmit_packets", "multicast_packets_transmitted_total",
     "Multicast packets sent."},
    {"counters/port_xmit_wait", "port_transmit_wait_total",
     "Ticks in which the port had data to send and sent none."},
    {"counters/port_rcv_errors", "port_errors_received_total", "Packets received with an error."},
    {"counters/port_rcv_discards", "port_discards_received_total", "Inbound packets discarded."},
    {"counters/port_xmit_discards", "port_discards_transmitted_total",
     "Outbound packets discarded because the port was down or congested."},
    {"counters/port_rcv_constraint_errors", "port_constraint_errors_received_total",
     "Inbound packets discarded by a partition or filter rule."},
    {"counters/port_xmit_constraint_errors", "port_constraint_errors_transmitted_total",
     "Outbound packets held back by a partition or filter rule."},
    {"counters/port_rcv_remote_physical_errors", "port_receive_remote_physical_errors_total",
     "Packets that arrived marked as bad by an earlier hop."},
    {"counters/port_rcv_switch_relay_errors", "port_receive_switch_relay_errors_total",
     "Inbound packets that the switch could not forward."},
    {"counters/link_downed", "link_downed_total", "Times that recovery failed and the link fell."},
    {"counters/link_error_recovery", "link_error_recovery_total",
     "Times that the link recovered from errors."},
    {"counters/local_link_integrity_errors", "local_link_integrity_errors_total",
     "Times that local physical errors passed their threshold."},
    {"counters/excessive_buffer_overrun_errors", "excessive_buffer_overrun_errors_total",
     "Times that receive buffers overran for several flow control periods in a row."},
    {"counters/symbol_error", "symbol_error_total", "Minor errors on the link's lanes."},
    {"counters/VL15_dropped", "vl15_dropped_total",
     "Subnet management packets dropped for lack of buffers."},
    {"counters_ext/port_rcv_data_64", "legacy_data_received_bytes_total",
     "Bytes received, from counters_ext.", kFourByteWords},
    {"counters_ext/port_xmit_data_64", "legacy_data_transmitted_bytes_total",
     "Bytes sent, from counters_ext.", kFourByteWords},
    {"counters_ext/port_rcv_packets_64", "legacy_packets_received_total",
     "Packets received, from counters_ext."},
    {"counters_ext/port_xmit_packets_64", "legacy_packets_transmitted_total",
     "Packets sent, from counters_ext."},
    {"counters_ext/port_unicast_rcv_packets", "legacy_unicast_packets_received_total",
     "Unicast packets received, from counters_ext."},
    {"counters_ext/port_unicast_xmit_packets", "legacy_unicast_packets_transmitted_total",
     "Unicast packets sent, from counters_ext."},
    {"counters_ext/port_multicast_rcv_packets", "legacy_multicast_packets_received_total",
     "Multicast packets received, from counters_ext."},
    {"counters_ext/port_multicast_xmit_packets", "legacy_multicast_packets_transmitted_total",
     "Multicast packets sent, from counters_ext."},
});

}  // namespace pmu
