#include "support/adapter_trees.h"

#include <fmt/core.h>

#include <filesystem>

#include "base/text.h"

namespace pmu::test {
namespace {

constexpr std::string_view kMlx5Counters = R"(VL15_dropped excessive_buffer_overrun_errors
  link_downed link_error_recovery local_link_integrity_errors multicast_rcv_packets
  multicast_xmit_packets port_rcv_constraint_errors port_rcv_data port_rcv_errors port_rcv_packets
  port_rcv_remote_physical_errors port_rcv_switch_relay_errors port_xmit_constraint_errors
  port_xmit_data port_xmit_discards port_xmit_packets port_xmit_wait symbol_error
  unicast_rcv_packets unicast_xmit_packets)";

constexpr std::string_view kMlx5HwCounters = R"(duplicate_request implied_nak_seq_err
  local_ack_timeout_err np_cnp_sent np_ecn_marked_roce_packets out_of_buffer out_of_sequence
  packet_seq_err req_cqe_error req_cqe_flush_error req_remote_access_errors
  req_remote_invalid_request resp_cqe_error resp_cqe_flush_error resp_local_length_error
  resp_remote_access_errors rnr_nak_retry_err roce_adp_retrans roce_adp_retrans_to roce_slow_restart
  roce_slow_restart_cnps roce_slow_restart_trans rp_cnp_handled rp_cnp_ignored rx_atomic_requests
  rx_dct_connect rx_icrc_encapsulated rx_read_requests rx_write_requests)";

}  // namespace

std::string write_adapter(const TempTree& sysfs, const std::string& name,
                          std::uint64_t first_value) {
  const std::string device = "class/infiniband/" + name;
  sysfs.write(device, {{"board_id", "MT_0000000001\n"},
                       {"fw_ver", "20.1.1000\n"},
                       {"hca_type", "MT4123\n"},
                       {"node_guid", "0002:c903:0000:0001\n"}});
  std::string port = device + "/ports/1";
  sysfs.write(port, {{"state", "4: ACTIVE\n"},
                     {"phys_state", "5: LinkUp\n"},
                     {"rate", "100 Gb/sec (4X EDR)\n"},
                     {"link_layer", "InfiniBand\n"},
                     {"gids/0", "fe80:0000:0000:0000:0002:c903:0000:0002\n"},
                     {"hw_counters/lifespan", "12\n"}});
  const auto write_all = [&](std::string_view folder, std::string_view files) {
    for (const std::string_view file : words(files)) {
      sysfs.write(fmt::format("{}/{}/{}", port, folder, file), fmt::format("{}\n", first_value++));
    }
  };
  write_all("counters", kMlx5Counters);
  write_all("hw_counters", kMlx5HwCounters);
  return port;
}

void set_counter(const TempTree& sysfs, const std::string& file, std::uint64_t value) {
  std::filesystem::rename(sysfs.write("next", fmt::format("{}\n", value)), sysfs.path(file));
}

}  // namespace pmu::test
