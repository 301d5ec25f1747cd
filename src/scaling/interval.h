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
};

/// One event's count for a stretch of time, with the unmeasured part made up.
struct Estimate {
  std::uint64_t count = 0;
  std::uint64_t enabled = 0;
  std::uint64_t running = 0;
};

}  // namespace pmu
