#pragma once

#include <atomic>
#include <chrono>
#include <functional>

#include "support/test_cgroup.h"

namespace pmu::test {

using Load = std::function<void()>;

/// Uses this much CPU time without yielding.
Load spin(std::chrono::nanoseconds cpu_time);

/// Takes one page fault for each page.
Load touch_pages(std::size_t pages);

/// Two processes on one CPU pass a byte there and back: two switches a round.
Load ping_pong(std::size_t rounds);

/// Faults `pages` pages in every `period`, for ever, and catches up after a delay.
Load steady_faults(std::size_t pages, std::chrono::nanoseconds period);

/// Passes a byte to and fro between two cgroups on one CPU until it is destroyed: every switch is
/// one between cgroups. It keeps its own tally.
class Rally {
 public:
  /// A side's work in each round. It returns the faults that it took.
  using Play = std::function<std::size_t(std::uint64_t round)>;

  /// The tally of faults is the first side's.
  Rally(const TestCgroup& first, const TestCgroup& second, int cpu, const Play& play = {},
        const Play& answer = {});
  Rally(const Rally&) = delete;
  Rally& operator=(const Rally&) = delete;
  ~Rally();

  [[nodiscard]] double rounds() const { return static_cast<double>(tally_->rounds); }
  [[nodiscard]] double faults() const { return static_cast<double>(tally_->faults); }

 private:
  struct Tally {
    std::atomic<std::uint64_t> rounds;
    std::atomic<std::uint64_t> faults;
  };

  Tally* tally_;  // in memory that the children share
  std::vector<std::unique_ptr<Child>> sides_;
};

/// Takes page faults in a mapping that it keeps, for loads whose every fault is tallied.
class Pages {
 public:
  Pages();
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages();

  /// Returns `count`.
  std::size_t touch(std::size_t count);

 private:
  char* window_;
  std::size_t next_ = 0;
};

/// Confines the caller to one CPU.
void pin_to(int cpu);

}  // namespace pmu::test
