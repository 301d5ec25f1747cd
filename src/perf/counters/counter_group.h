#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/clock.h"
#include "base/os/fd.h"
#include "perf/events/plan.h"
#include "perf/scaling/interval.h"

namespace pmu {

/// Whose work a group counts.
struct Target {
  int cpu = 0;
  /// A cgroup's directory, or -1 for everything that the CPU runs.
  int cgroup = -1;
};

/// Which member the kernel refused, and its errno.
struct Refusal {
  std::size_t member = 0;
  int error_number = 0;
};

/// Whether the event takes a counter of some PMU, which others may want too.
bool needs_pmu(const GroupMember& member);

/// A leader and its members on one CPU: scheduled, started and read as one.
class CounterGroup {
 public:
  /// Opens the members, stopped. After a refusal nothing is left open.
  [[nodiscard]] std::optional<Refusal> open(std::span<const GroupMember> members, Target target);

  /// Resets all members and starts them together.
  [[nodiscard]] std::optional<Refusal> start() const;
  /// Takes the group off the PMU now. Closing it does so only once the last holder lets go.
  void stop() const;

  /// What was counted since the last read, in one system call. `counts` has room for each member.
  /// Empty if the kernel gave no answer.
  std::optional<Interval> read(std::span<std::uint64_t> counts);

  [[nodiscard]] std::size_t size() const { return descriptors_.size(); }
  [[nodiscard]] int descriptor(std::size_t member) const { return descriptors_[member].get(); }

 private:
  [[nodiscard]] bool read_apart(std::span<std::uint64_t> values) const;
  [[nodiscard]] Interval restart_pinned(std::span<std::uint64_t> counts, Duration missed) const;

  int cpu_ = 0;
  bool takes_turns_ = false;
  bool pinned_ = false;
  /// Kept up only for a pinned group.
  Instant last_read_;
  std::vector<Fd> descriptors_;
  /// The last reading, in the kernel's layout.
  std::vector<std::uint64_t> previous_;
};

}  // namespace pmu
