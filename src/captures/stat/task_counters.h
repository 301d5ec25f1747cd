#pragma once

#include <sys/types.h>

#include "captures/record/record_backend.h"

namespace pmu {

struct TaskRequest {
  /// A child that has not yet run its command.
  pid_t process = 0;
  CountingSettings counting;
  /// Empty for one sample, at the end.
  std::optional<Duration> interval;
  std::optional<Duration> duration;
};

/// Counts core events as `perf stat` does, and with its privileges: on the process and all that it
/// starts, from its exec on. Where the kernel may not be counted, it counts user space.
Result<std::unique_ptr<RecordBackend>> count_task(const TaskRequest& request,
                                                  const HostSettings& host);

}  // namespace pmu
