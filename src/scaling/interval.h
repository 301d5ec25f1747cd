#pragma once

#include <cstdint>
#include <span>

namespace pmu {

/// What one group of counters saw on one CPU since it was last read.
struct Interval {
  int cpu = 0;
  /// Nanoseconds in which there was something to count, and those in which the group counted.
  std::uint64_t enabled = 0;
  std::uint64_t running = 0;
  /// One for each member of the group.
  std::span<const std::uint64_t> counts;
  /// Below 1 when the counts were estimated from reading only this share of the time.
  double read_share = 1;
};

/// Whose work a cgroup's intervals hold.
enum class Coverage { kOwnTasks, kWithDescendants };

/// One event's count for a stretch of time, with the unmeasured part made up.
struct Estimate {
  std::uint64_t count = 0;
  std::uint64_t enabled = 0;
  /// The time that was measured, and what was counted in it.
  std::uint64_t running = 0;
  std::uint64_t measured = 0;
};

}  // namespace pmu
