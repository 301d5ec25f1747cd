#include "infiniband/rdma/bounded_reads.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

namespace pmu {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kWorkingReaders = 4;
/// Quick reads cost less in turn than side by side, so threads are added one at a time.
constexpr Duration kNextReaderAfter = 10ms;
/// After this long another thread takes a read's place.
constexpr Duration kReaderStalled = 200ms;

}  // namespace

struct BoundedReads::Shared {
  std::mutex mutex;
  std::set<std::string> under_way;
  std::size_t threads = 0;
};

/// The reads of one call. Only `work` takes the lock itself.
class BoundedReads::Batch : public std::enable_shared_from_this<Batch> {
 public:
  Batch(std::shared_ptr<Shared> shared, std::vector<Read> reads)
      : shared_(std::move(shared)),
        reads_(std::move(reads)),
        outcomes_(reads_.size(), Outcome::kHung) {
    for (std::size_t read = 0; read < reads_.size(); ++read) queue_.push_back(read);
  }

  std::vector<Outcome> run(std::unique_lock<std::mutex>& lock, Duration hung_after,
                           Instant deadline) {
    Instant now = Clock::now();
    for (; now < deadline; now = Clock::now()) {
      if (!queue_.empty() && threads_ - count_running_for(kReaderStalled, now) < kWorkingReaders) {
        add_thread();
      }
      if (threads_ == count_running_for(hung_after, now)) break;
      thread_ended_.wait_until(lock, std::min(deadline, now + kNextReaderAfter));
    }
    for (const auto& [read, started] : running_) {
      if (now - started < hung_after) outcomes_[read] = Outcome::kLate;
    }
    for (const std::size_t read : std::exchange(queue_, {})) {
      if (now >= deadline) outcomes_[read] = Outcome::kLate;
    }
    return outcomes_;
  }

 private:
  [[nodiscard]] std::size_t count_running_for(Duration span, Instant now) const {
    return std::ranges::count_if(running_,
                                 [&](const auto& read) { return now - read.second >= span; });
  }

  void add_thread() {
    if (shared_->threads == kMostThreads) return;
    try {
      std::thread{&Batch::work, shared_from_this()}.detach();
      ++threads_;
      ++shared_->threads;
    } catch (const std::system_error&) {
      // At the process's limit on threads, those that exist do the work.
    }
  }

  void work() {
    std::unique_lock lock{shared_->mutex};
    while (!queue_.empty()) {
      const std::size_t read = queue_.front();
      queue_.pop_front();
      if (!shared_->under_way.insert(reads_[read].key).second) continue;
      running_.emplace(read, Clock::now());
      lock.unlock();
      reads_[read].work();
      lock.lock();
      running_.erase(read);
      shared_->under_way.erase(reads_[read].key);
      outcomes_[read] = Outcome::kDone;
    }
    --threads_;
    --shared_->threads;
    thread_ended_.notify_one();
  }

  std::shared_ptr<Shared> shared_;
  std::vector<Read> reads_;
  std::vector<Outcome> outcomes_;
  std::deque<std::size_t> queue_;
  std::map<std::size_t, Instant> running_;
  std::size_t threads_ = 0;
  std::condition_variable thread_ended_;
};

BoundedReads::BoundedReads(Duration hung_after)
    : hung_after_(hung_after), shared_(std::make_shared<Shared>()) {}

std::vector<BoundedReads::Outcome> BoundedReads::run(std::vector<Read> reads, Instant deadline) {
  const auto batch = std::make_shared<Batch>(shared_, std::move(reads));
  std::unique_lock lock{shared_->mutex};
  return batch->run(lock, hung_after_, deadline);
}

}  // namespace pmu
