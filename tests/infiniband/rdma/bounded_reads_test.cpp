#include "infiniband/rdma/bounded_reads.h"

#include <gmock/gmock.h>

#include <atomic>
#include <future>

#include "support/process.h"

namespace pmu::test {
namespace {

using namespace std::chrono_literals;
using enum BoundedReads::Outcome;
using testing::ElementsAre;

/// Its reads hang until it is let go.
class StuckFirmware {
 public:
  ~StuckFirmware() { let_go(); }

  [[nodiscard]] BoundedReads::Read read(const std::string& key) const {
    return {key, [answer = answer_, begun = begun_] {
              ++*begun;
              answer.wait();
            }};
  }
  [[nodiscard]] std::size_t begun() const { return *begun_; }
  void let_go() { promise_ = {}; }

 private:
  std::promise<void> promise_;
  std::shared_future<void> answer_ = promise_.get_future();
  std::shared_ptr<std::atomic<std::size_t>> begun_ = std::make_shared<std::atomic<std::size_t>>();
};

BoundedReads::Read quick_read(const std::string& key) {
  return {key, [] {}};
}

TEST(BoundedReads, OneThatHangsCostsOnlyItselfAndIsNotBegunAgainUntilItReturns) {
  BoundedReads reads{1s};
  StuckFirmware firmware;
  for (int round = 0; round < 3; ++round) {
    EXPECT_THAT(reads.run({firmware.read("a"), quick_read("b")}, Instant::max()),
                ElementsAre(kHung, kDone));
  }
  EXPECT_EQ(firmware.begun(), 1);
  firmware.let_go();
  EXPECT_TRUE(eventually([&] { return reads.run({quick_read("a")}, Instant::max())[0] == kDone; }));
}

TEST(BoundedReads, GiveUpAtTheDeadline) {
  BoundedReads reads{1h};
  const StuckFirmware firmware;
  EXPECT_THAT(reads.run({firmware.read("a")}, Clock::now() + 20ms), ElementsAre(kLate));
  EXPECT_THAT(reads.run({quick_read("b")}, Clock::now()), ElementsAre(kLate));
}

TEST(BoundedReads, LoseOnlySoManyThreads) {
  BoundedReads reads{300ms};
  const StuckFirmware firmware;
  std::vector<BoundedReads::Read> many;
  for (int device = 0; device < 100; ++device)
    many.push_back(firmware.read(std::to_string(device)));
  EXPECT_THAT(reads.run(many, Instant::max()), testing::Each(kHung));
  EXPECT_THAT(reads.run({firmware.read("another")}, Instant::max()), ElementsAre(kHung));
  EXPECT_EQ(firmware.begun(), BoundedReads::kMostThreads);
}

}  // namespace
}  // namespace pmu::test
