#pragma once

#include <sched.h>
#include <sys/types.h>

#include <array>

#include "base/result.h"

namespace pmu {

/// Keeps a thread on one CPU for a while.
class Pinning {
 public:
  Result<> pin(pid_t thread, int cpu);
  /// Gives the thread the CPUs that it had before `pin`.
  void release(pid_t thread) const;

 private:
  /// One cpu_set_t holds 1,024 CPUs, and the kernel may be built for 8,192.
  using Mask = std::array<cpu_set_t, 8>;

  Mask before_{};
};

}  // namespace pmu
