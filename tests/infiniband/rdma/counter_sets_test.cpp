#include "infiniband/rdma/counter_sets.h"

#include "infiniband/rdma/counter_set_meter.h"
#include "infiniband/rdma/nldev_replies.h"
#include "support/results.h"

namespace pmu::test::nldev {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Result<CounterSets> read_sets(ScriptedSocket::Datagrams dump,
                              std::uint32_t mask = RDMA_COUNTER_MASK_PID) {
  ScriptedSocket socket;
  socket.answer_for_counter_sets(std::move(dump), mask);
  return read_counter_sets(socket, {kDeviceIndex, "mlx5_0", 1});
}

TEST(CounterSets, LeaveOutWhatMlx5ListsButCountsOnlyForThePort) {
  // In the order of hw/mlx5/counters.c: queue counters, congestion, PPCNT, optional ones.
  const Values mlx5{{"rx_write_requests", 900},   {"out_of_buffer", 0},
                    {"local_ack_timeout_err", 3}, {"rp_cnp_ignored", 0},
                    {"rp_cnp_handled", 0},        {"np_ecn_marked_roce_packets", 0},
                    {"np_cnp_sent", 0},           {"rx_icrc_encapsulated", 0},
                    {"cc_rx_cnp_pkts", 5},        {"rdma_tx_bytes", 6'000'000'000}};
  const CounterSets read =
      value_of(read_sets({counter_sets(counter_set(4, 1234, {263, 262}, mlx5)), done()}));
  EXPECT_TRUE(read.are_turned_on);
  ASSERT_EQ(read.sets.size(), 1);
  const CounterSet& set = read.sets[0];
  EXPECT_EQ(std::tuple(set.port, set.id, set.thread), std::tuple(1, 4, 1234));
  EXPECT_THAT(set.queue_pairs, ElementsAre(262, 263));
  EXPECT_EQ(set.counts, (NamedCounts{{"rx_write_requests", 900},
                                     {"out_of_buffer", 0},
                                     {"local_ack_timeout_err", 3},
                                     {"cc_rx_cnp_pkts", 5},
                                     {"rdma_tx_bytes", 6'000'000'000}}));
}

TEST(CounterSets, LeaveOutAValueThatIonicCouldNotParse) {
  // The sum of two queue pairs' ~0.
  const Values ionic{{"tx_bytes", 10}, {"broken", UINT64_MAX - 1}};
  const CounterSets read =
      value_of(read_sets({counter_sets(counter_set(0, 9, {2, 3}, ionic)) + done()}));
  EXPECT_EQ(read.sets.at(0).counts, (NamedCounts{{"tx_bytes", 10}}));
}

TEST(CounterSets, AreNotOnWhereAllProcessesShareThem) {
  EXPECT_FALSE(value_of(read_sets({done()}, RDMA_COUNTER_MASK_QP_TYPE)).are_turned_on);
}

TEST(CounterSets, ComeInSeveralDatagramsOfWhichTheFirstMayBeTooShortForOne) {
  const auto read = read_sets({counter_sets(""), counter_sets(counter_set(1, 10, {2}, {})),
                               counter_sets(counter_set(2, 11, {3}, {})), done()});
  EXPECT_EQ(value_of(read).sets.size(), 2);
}

TEST(CounterSets, OneThatFitsNoDatagramEndsTheDump) {
  EXPECT_THAT(message_of(read_sets(ScriptedSocket::Datagrams(100, counter_sets("")))),
              HasSubstr("does not fit"));
}

TEST(CounterSets, ADumpThatFailsMidwayGivesNone) {
  EXPECT_THAT(message_of(read_sets({counter_sets(counter_set(1, 10, {2}, {})), done(EIO)})),
              HasSubstr("Input/output error"));
}

class CounterSetTotals : public testing::Test {
 protected:
  static std::string set(std::uint32_t id, std::uint32_t thread,
                         const std::vector<std::uint32_t>& queue_pairs, std::uint64_t requests,
                         std::uint64_t errors = 0) {
    return counter_set(id, thread, queue_pairs, {{"requests", requests}, {"errors", errors}});
  }

  /// Reads these entries, and gives thread 10's total of requests.
  std::uint64_t read(const std::string& entries) {
    const CounterSets sets =
        value_of(read_sets({entries.empty() ? done() : counter_sets(entries) + done()}));
    const auto owner_of = [](ThreadId thread) { return std::to_string(thread); };
    for (const auto& gain : meter_.advance(sets.sets, owner_of)) {
      for (const auto& [name, count] : gain.counts) totals_[gain.owner][name] += count;
    }
    return totals_.contains("10") ? totals_["10"]["requests"] : 0;
  }

  [[nodiscard]] const std::map<std::string, NamedCounts>& totals() const { return totals_; }

 private:
  CounterSetMeter meter_;
  std::map<std::string, NamedCounts> totals_;
};

TEST_F(CounterSetTotals, OutlastASetThatGoesWithItsLastQueuePair) {
  EXPECT_EQ(read(set(1, 10, {2}, 100) + set(2, 10, {3}, 5)), 105);
  EXPECT_EQ(read(set(1, 10, {2}, 150)), 155);
  EXPECT_EQ(read(""), 155);
  EXPECT_EQ(read(set(1, 10, {4}, 200)), 355);
}

TEST_F(CounterSetTotals, RunOnThroughAWrapOf32Bits) {
  EXPECT_EQ(read(set(1, 10, {2}, 4'294'967'000, 7)), 4'294'967'000);
  EXPECT_EQ(read(set(1, 10, {2, 3}, 704, 8)), 4'294'968'000);
  EXPECT_EQ(totals().at("10").at("errors"), 8);
}

TEST_F(CounterSetTotals, TakeAReusedIdForANewSet) {
  EXPECT_EQ(read(set(1, 10, {2}, 4'000'000'000, 7)), 4'000'000'000);
  EXPECT_EQ(read(set(1, 10, {3}, 30, 9)), 4'000'000'030);
  EXPECT_EQ(totals().at("10").at("errors"), 16);
  EXPECT_EQ(read(set(1, 11, {3}, 50, 9)), 4'000'000'030);
  EXPECT_EQ(totals().at("11").at("requests"), 50);
}

TEST_F(CounterSetTotals, DoNotCountASetAgainWhoseQueuePairsWereReplaced) {
  EXPECT_EQ(read(set(1, 10, {2}, 100)), 100);
  EXPECT_EQ(read(set(1, 10, {3}, 130)), 130);
}

TEST_F(CounterSetTotals, DoNotCountASetAgainThatADumpSkipped) {
  EXPECT_EQ(read(set(1, 10, {2}, 100)), 100);
  EXPECT_EQ(read(""), 100);
  EXPECT_EQ(read(set(1, 10, {2}, 130)), 130);
}

TEST_F(CounterSetTotals, StayWithTheOwnerOfAThreadThatHasEnded) {
  EXPECT_EQ(read(set(1, 10, {2}, 100)), 100);
  EXPECT_EQ(read(set(1, 0, {2}, 130)), 130);
  EXPECT_EQ(read(set(1, 0, {2}, 170)), 170);
}

TEST_F(CounterSetTotals, LeaveOutASetOfNoOneThread) {
  read(set(1, 0, {2, 3}, 100));
  EXPECT_THAT(totals(), IsEmpty());
}

TEST_F(CounterSetTotals, HoldWhenIonicsSumLosesAQueuePair) {
  EXPECT_EQ(read(set(1, 10, {2, 3}, 3'000'000'000, 1)), 3'000'000'000);
  EXPECT_EQ(read(set(1, 10, {2}, 1000, 2)), 3'000'000'000);
  EXPECT_EQ(read(set(1, 10, {2}, 1500, 2)), 3'000'000'500);
  EXPECT_EQ(totals().at("10").at("errors"), 2);
}

TEST_F(CounterSetTotals, HoldThroughTheZerosOfAQueryThatIonicFailed) {
  EXPECT_EQ(read(set(1, 10, {2}, 3'000'000'000)), 3'000'000'000);
  EXPECT_EQ(read(set(1, 10, {2}, 0)), 3'000'000'000);
  EXPECT_EQ(read(set(1, 10, {2}, 3'000'000'040)), 3'000'000'040);
}

TEST_F(CounterSetTotals, TakeASetThatStaysLowerForANewOneUnderTheSameNumbers) {
  EXPECT_EQ(read(set(1, 10, {2}, 1000)), 1000);
  EXPECT_EQ(read(set(1, 10, {2}, 20)), 1000);
  EXPECT_EQ(read(set(1, 10, {2}, 50)), 1050);
}

TEST_F(CounterSetTotals, DoNotCountAnOptionalCounterAgainThatWasSwitchedOff) {
  EXPECT_EQ(read(set(1, 10, {2}, 100)), 100);
  EXPECT_EQ(read(counter_set(1, 10, {2}, {{"errors", 0}})), 100);
  EXPECT_EQ(read(set(1, 10, {2}, 130)), 130);
}

}  // namespace
}  // namespace pmu::test::nldev
