#include "infiniband/values.h"

#include <gtest/gtest.h>

#include "base/text.h"

namespace pmu {
namespace {

/// Names in `counters` and `hw_counters`, between commas.
struct DriverCounters {
  const char* driver;
  const char* errors;
  const char* others;
};

constexpr auto kDrivers = std::to_array<DriverCounters>({
    {"any", "symbol_error, link_downed, port_xmit_discards", "port_rcv_data, port_xmit_wait"},
    {"bnxt_re",
     "max_retry_exceeded, duplicate_request, res_exceed_max, res_rx_invalid_rkey, res_rx_no_perm,"
     "res_irrq_oflow, res_unsup_opcode, res_unaligned_atomic",
     "rx_roce_good_bytes, tx_read_resp, np_cnp_pkts"},
    {"cxgb4", "ip4RetransSegs, ip6OutRsts", "ip4InSegs"},
    {"efa",
     "rx_drops, retrans_timeout_events, unresponsive_remote_events, impaired_remote_conn_events,"
     "no_completion_cmds",
     "completed_cmds, keep_alive_rcvd, rdma_read_resp_bytes"},
    {"erdma", "tx_bps_limit_drop_cnt", "tx_reqs_cnt"},
    {"hfi1",
     "RcvOverflow, RcvHdrOvr0, TxUnderrun, SwLinkDown, XmitDscd, RcResend, RcTimeOut,"
     "DRIVER_EgrBufFull",
     "TxWords, TxWait, SwLinkUp, LoopPkts, RcAcks, DRIVER_KernIntr"},
    {"hns", "rx_err_pkt, trp_get_mpt_err_pkt", "rx_cnp_pkt, ecn_doorbell, rx_buffer"},
    {"ionic", "tx_rdma_retx_pkts, tx_rdma_ack_timeout, resp_rx_outof_buf, resp_rx_outouf_seq",
     "tx_rdma_ucast_bytes, tx_rdma_ccl_cts_pkts"},
    {"irdma", "RTO, RNR sent, Rcvd Out of order packets, ip4InTruncatedPkts, ip4OutNoRoutes",
     "ip4InReasmRqd, RxECNMrkd, cnpIgnored, RdmaInv, OutRdmaWrites"},
    {"mana",
     "requester_timeout, responder_oos, responder_dup_request, requester_retries_exceeded,"
     "requester_readresp_psn_mismatch, responder_malformed_wqe",
     "received_cnps, num_qps_congested, num_qps_recovered, rate_inc_events"},
    {"mlx4", "rq_num_lle, sq_num_tree, sq_num_to, num_cqovf", ""},
    {"mlx5", "out_of_buffer, req_transport_retries_exceeded, roce_adp_retrans",
     "np_cnp_sent, roce_slow_restart, rx_dct_connect"},
    {"rxe", "out_of_seq_request, rcvd_rnr_err", "ack_deferred, rdma_sends"},
});

TEST(Counters, OfErrorsAreToldFromThoseOfTrafficAndCongestion) {
  for (const auto& [driver, errors, others] : kDrivers) {
    for (const auto file : split(errors, ',')) {
      EXPECT_TRUE(counts_errors(trim(file))) << driver << ": " << file;
    }
    for (const auto file : split(others, ',')) {
      EXPECT_FALSE(counts_errors(trim(file))) << driver << ": " << file;
    }
  }
}

}  // namespace
}  // namespace pmu
