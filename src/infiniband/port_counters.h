#pragma once

#include <array>
#include <string_view>

namespace pmu {

/// Bits. A narrow counter stops at its maximum. `k32Or64` is narrow only on old devices.
enum class Width { k4 = 4, k8 = 8, k16 = 16, k32 = 32, k32Or64, k64 };

struct PortCounter {
  const char* file;
  /// node_exporter's name for it, after `node_infiniband_`.
  std::string_view metric;
  std::string_view help;
  Width width = Width::k64;
  unsigned factor = 1;
};

/// The data counters count four-byte words, whatever the link's width.
inline constexpr unsigned kFourByteWords = 4;

/// In a port's `counters`.
inline constexpr auto kStandardCounters = std::to_array<PortCounter>({
    {"port_rcv_data", "port_data_received_bytes_total", "Bytes received.", Width::k32Or64,
     kFourByteWords},
    {"port_xmit_data", "port_data_transmitted_bytes_total", "Bytes sent.", Width::k32Or64,
     kFourByteWords},
    {"port_rcv_packets", "port_packets_received_total", "Packets received.", Width::k32Or64},
    {"port_xmit_packets", "port_packets_transmitted_total", "Packets sent.", Width::k32Or64},
    {"unicast_rcv_packets", "unicast_packets_received_total", "Unicast packets received."},
    {"unicast_xmit_packets", "unicast_packets_transmitted_total", "Unicast packets sent."},
    {"multicast_rcv_packets", "multicast_packets_received_total", "Multicast packets received."},
    {"multicast_xmit_packets", "multicast_packets_transmitted_total", "Multicast packets sent."},
    {"port_xmit_wait", "port_transmit_wait_total",
     "Ticks in which the port had data to send and sent none.", Width::k32},
    {"port_rcv_errors", "port_errors_received_total", "Packets received with an error.",
     Width::k16},
    {"port_rcv_discards", "port_discards_received_total", "Inbound packets discarded."},
    {"port_xmit_discards", "port_discards_transmitted_total",
     "Outbound packets discarded because the port was down or congested.", Width::k16},
    {"port_rcv_constraint_errors", "port_constraint_errors_received_total",
     "Inbound packets discarded by a partition or filter rule.", Width::k8},
    {"port_xmit_constraint_errors", "port_constraint_errors_transmitted_total",
     "Outbound packets held back by a partition or filter rule.", Width::k8},
    {"port_rcv_remote_physical_errors", "port_receive_remote_physical_errors_total",
     "Packets that arrived marked as bad by an earlier hop.", Width::k16},
    {"port_rcv_switch_relay_errors", "port_receive_switch_relay_errors_total",
     "Inbound packets that the switch could not forward.", Width::k16},
    {"link_downed", "link_downed_total", "Times that recovery failed and the link fell.",
     Width::k8},
    {"link_error_recovery", "link_error_recovery_total",
     "Times that the link recovered from errors.", Width::k8},
    {"local_link_integrity_errors", "local_link_integrity_errors_total",
     "Times that local physical errors passed their threshold.", Width::k4},
    {"excessive_buffer_overrun_errors", "excessive_buffer_overrun_errors_total",
     "Times that receive buffers overran for several flow control periods in a row.", Width::k4},
    {"symbol_error", "symbol_error_total", "Minor errors on the link's lanes.", Width::k16},
    {"VL15_dropped", "vl15_dropped_total", "Subnet management packets dropped for lack of buffers.",
     Width::k16},
});

/// In `counters_ext`, which only older vendor drivers have.
inline constexpr auto kExtendedCounters = std::to_array<PortCounter>({
    {"port_rcv_data_64", "legacy_data_received_bytes_total", "Bytes received, from counters_ext.",
     Width::k64, kFourByteWords},
    {"port_xmit_data_64", "legacy_data_transmitted_bytes_total", "Bytes sent, from counters_ext.",
     Width::k64, kFourByteWords},
    {"port_rcv_packets_64", "legacy_packets_received_total",
     "Packets received, from counters_ext."},
    {"port_xmit_packets_64", "legacy_packets_transmitted_total",
     "Packets sent, from counters_ext."},
    {"port_unicast_rcv_packets", "legacy_unicast_packets_received_total",
     "Unicast packets received, from counters_ext."},
    {"port_unicast_xmit_packets", "legacy_unicast_packets_transmitted_total",
     "Unicast packets sent, from counters_ext."},
    {"port_multicast_rcv_packets", "legacy_multicast_packets_received_total",
     "Multicast packets received, from counters_ext."},
    {"port_multicast_xmit_packets", "legacy_multicast_packets_transmitted_total",
     "Multicast packets sent, from counters_ext."},
});

/// Those of `hw_counters` that node_exporter has a name for.
inline constexpr auto kNamedHwCounters = std::to_array<PortCounter>({
    {"duplicate_request", "duplicate_requests_packets_total",
     "Requests received that had already been carried out."},
    {"implied_nak_seq_err", "implied_nak_seq_errors_total",
     "Acknowledgements that skipped an awaited read response."},
    {"local_ack_timeout_err", "local_ack_timeout_errors_total",
     "Times that an acknowledgement did not come in time."},
    {"np_cnp_sent", "np_cnp_packets_sent_total", "Congestion notifications sent."},
    {"np_ecn_marked_roce_packets", "np_ecn_marked_roce_packets_received_total",
     "RoCE packets that arrived with an ECN mark."},
    {"out_of_buffer", "out_of_buffer_drops_total",
     "Packets dropped because no receive was posted."},
    {"out_of_sequence", "out_of_sequence_packets_received_total",
     "Packets that arrived out of order."},
    {"packet_seq_err", "packet_sequence_errors_total",
     "Times that the peer reported a sequence error."},
    {"req_cqe_error", "req_cqes_errors_total", "Requests completed with an error."},
    {"req_cqe_flush_error", "req_cqes_flush_errors_total", "Requests flushed from a failed queue."},
    {"req_remote_access_errors", "req_remote_access_errors_total",
     "Requests that the peer denied access."},
    {"req_remote_invalid_request", "req_remote_invalid_request_errors_total",
     "Requests that the peer found invalid."},
    {"resp_cqe_error", "resp_cqes_errors_total", "Receives completed with an error."},
    {"resp_cqe_flush_error", "resp_cqes_flush_errors_total",
     "Receives flushed from a failed queue."},
    {"resp_local_length_error", "resp_local_length_errors_total",
     "Messages too long for their receive buffer."},
    {"resp_remote_access_errors", "resp_remote_access_errors_total",
     "Peers' requests that were denied access."},
    {"rnr_nak_retry_err", "rnr_nak_retry_packets_received_total",
     "Times that the peer was not ready to receive."},
    {"roce_adp_retrans", "roce_adp_retransmits_total", "Adaptive retransmissions."},
    {"roce_adp_retrans_to", "roce_adp_retransmits_timeout_total",
     "Adaptive retransmissions that timed out."},
    {"roce_slow_restart", "roce_slow_restart_used_total", "Uses of slow restart."},
    {"roce_slow_restart_cnps", "roce_slow_restart_cnps_total",
     "Congestion notifications made by slow restart."},
    {"roce_slow_restart_trans", "roce_slow_restart_total", "Changes into the slow restart state."},
    {"rp_cnp_handled", "rp_cnp_packets_handled_total",
     "Congestion notifications that slowed sending."},
    {"rp_cnp_ignored", "rp_cnp_ignored_packets_received_total",
     "Congestion notifications ignored."},
    {"rx_atomic_requests", "rx_atomic_requests_total", "Atomic requests received."},
    {"rx_dct_connect", "rx_dct_connect_requests_total", "Dynamic connection requests received."},
    {"rx_icrc_encapsulated", "rx_icrc_encapsulated_errors_total",
     "RoCE packets with a bad invariant CRC."},
    {"rx_read_requests", "rx_read_requests_total", "Read requests received."},
    {"rx_write_requests", "rx_write_requests_total", "Write requests received."},
});

}  // namespace pmu
