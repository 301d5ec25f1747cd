#pragma once

#include <sys/types.h>

#include "perf/counters/counter_group.h"

namespace pmu {

/// A leader and its members on a process and its descendants. They start at its next exec.
class TaskGroup {
 public:
  /// After a refusal nothing is left open.
  [[nodiscard]] std::optional<Refusal> open(std::span<const GroupMember> members, pid_t process);

  /// What was counted since the last read. Empty until the exec, or if the kernel gave no answer.
  std::optional<Interval> read();

 private:
  std::vector<Fd> descriptors_;
  /// In the kernel's layout.
  std::vector<std::uint64_t> previous_;
  std::vector<std::uint64_t> growth_;
};

}  // namespace pmu
