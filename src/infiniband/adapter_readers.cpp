#include "infiniband/adapter_readers.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <unordered_map>

namespace pmu {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kWorkingThreads = 4;
constexpr std::size_t kMostThreads = 36;
/// A card that hangs takes all its virtual functions along, and must not use up the threads.
constexpr std::ptrdiff_t kMostStalledOnACard = 4;
/// A read that takes longer waits for firmware. Faster ones only keep a CPU busy, and cost less in
/// turn than side by side.
constexpr Duration kQuick = 2ms;
/// After this long another thread takes a read's place.
constexpr Duration kStalled = 200ms;
/// After this long nobody waits for it.
constexpr Duration kHung = 1s;

}  // namespace

class AdapterReaders::Pool : public std::enable_shared_from_this<Pool> {
  struct Job {
    std::string name;
    /// The most that any caller has asked for.
    Depth depth;
    /// A caller that wants only bytes is on a short interval.
    bool urgent = false;
    std::optional<Instant> started;
    std::optional<AdapterOutcome> outcome;
  };

  static bool runs_for(const Job& job, Duration span, Instant now) {
    return job.started && now - *job.started >= span;
  }

 public:
  Pool(Read read, CardOf card_of) : read_(std::move(read)), card_of_(std::move(card_of)) {}

  std::vector<AdapterOutcome> read(std::span<const std::string> names, Depth depth,
                                   Instant deadline) {
    std::unique_lock lock{mutex_};
    std::vector<std::shared_ptr<const Job>> jobs;
    for (const std::string& name : names) {
      auto& job = unfinished_[name];
      if (!job) job = queue_.emplace_back(std::make_shared<Job>(Job{name, depth}));
      job->depth = std::max(job->depth, depth);
      if (depth == Depth::kBytes) job->urgent = true;
      jobs.push_back(job);
    }
    go_side_by_side();
    Instant now = Clock::now();
    const auto settled = [&](const auto& job) {
      return job->outcome || runs_for(*job, kHung, now);
    };
    for (; now < deadline && !std::ranges::all_of(jobs, settled); now = Clock::now()) {
      if (!staff(now)) break;
      if (count_running_for(kQuick, now) > 0) go_side_by_side();
      finished_.wait_until(lock, std::min(deadline, now + kStalled / 2));
    }
    std::vector<AdapterOutcome> outcomes;
    outcomes.reserve(jobs.size());
    for (const auto& job : jobs) {
      using enum AdapterOutcome::Kind;
      outcomes.push_back(job->outcome.value_or(AdapterOutcome{settled(job) ? kHung : kLate}));
    }
    return outcomes;
  }

  void stop() {
    const std::lock_guard lock{mutex_};
    stopping_ = true;
    work_.notify_all();
  }

 private:
  [[nodiscard]] std::size_t count_running_for(Duration span, Instant now) const {
    return std::ranges::count_if(running_,
                                 [&](const Job* job) { return runs_for(*job, span, now); });
  }

  /// Until the next quick read ends.
  void go_side_by_side() {
    side_by_side_ = true;
    if (!queue_.empty()) work_.notify_all();
  }

  [[nodiscard]] bool may_begin_a_read() const {
    return !queue_.empty() &&
           (side_by_side_ || running_.size() == count_running_for(kQuick, Clock::now()));
  }

  /// Starts the threads that are lacking. False if none can work.
  bool staff(Instant now) {
    const std::size_t working = std::min(kWorkingThreads, unfinished_.size());
    const std::size_t wanted = std::min(working + count_running_for(kStalled, now), kMostThreads);
    try {
      for (; !queue_.empty() && threads_ < wanted; ++threads_) {
        std::thread{&Pool::work, shared_from_this()}.detach();
      }
    } catch (const std::system_error&) {
      // At the process's limit on threads, those that exist do the work.
    }
    return threads_ > count_running_for(kHung, now);
  }

  [[nodiscard]] bool card_is_stalled(const std::string& name, Instant now) const {
    if (count_running_for(kStalled, now) < kMostStalledOnACard) return false;
    const std::string card = card_of_(name);
    return std::ranges::count_if(running_, [&](const Job* job) {
             return runs_for(*job, kStalled, now) && card_of_(job->name) == card;
           }) >= kMostStalledOnACard;
  }

  /// Urgent jobs get every other turn, so that neither a scrape nor a capture starves the other.
  std::shared_ptr<Job> take_job() {
    urgent_turn_ = !urgent_turn_;
    auto next = urgent_turn_ ? std::ranges::find(queue_, true, &Job::urgent) : queue_.begin();
    if (next == queue_.end()) next = queue_.begin();
    std::shared_ptr<Job> job = std::move(*next);
    queue_.erase(next);
    return job;
  }

  /// Reads again if a caller asked for more meanwhile.
  std::shared_ptr<const Adapter> run(Job& job, std::unique_lock<std::mutex>& lock) {
    for (;; job.started = Clock::now()) {
      const Depth depth = job.depth;
      lock.unlock();
      auto adapter = read_(job.name, depth);
      lock.lock();
      if (depth == job.depth) return adapter;
    }
  }

  void work() {
    std::unique_lock lock{mutex_};
    while (threads_ <= kWorkingThreads + count_running_for(kStalled, Clock::now())) {
      work_.wait(lock, [this] { return stopping_ || may_begin_a_read(); });
      if (stopping_) break;
      const std::shared_ptr<Job> job = take_job();
      job->started = Clock::now();
      AdapterOutcome outcome{AdapterOutcome::Kind::kHung};
      if (!card_is_stalled(job->name, *job->started)) {
        running_.push_back(job.get());
        outcome = {AdapterOutcome::Kind::kRead, run(*job, lock)};
        std::erase(running_, job.get());
        side_by_side_ = false;
        if (runs_for(*job, kQuick, Clock::now())) go_side_by_side();
      }
      job->outcome = std::move(outcome);
      unfinished_.erase(job->name);
      if (queue_.empty() || job->urgent) finished_.notify_all();
    }
    --threads_;
    // The others may be waiting for this one to take the next turn.
    work_.notify_all();
  }

  Read read_;
  CardOf card_of_;
  std::mutex mutex_;
  std::condition_variable work_;
  std::condition_variable finished_;
  std::unordered_map<std::string, std::shared_ptr<Job>> unfinished_;
  std::deque<std::shared_ptr<Job>> queue_;
  std::vector<const Job*> running_;
  std::size_t threads_ = 0;
  bool side_by_side_ = false;
  bool urgent_turn_ = false;
  bool stopping_ = false;
};

AdapterReaders::AdapterReaders(Read read, CardOf card_of)
    : pool_(std::make_shared<Pool>(std::move(read), std::move(card_of))) {}

AdapterReaders::~AdapterReaders() {
  pool_->stop();
}

std::vector<AdapterOutcome> AdapterReaders::read(std::span<const std::string> names, Depth depth,
                                                 Instant deadline) {
  return pool_->read(names, depth, deadline);
}

}  // namespace pmu
