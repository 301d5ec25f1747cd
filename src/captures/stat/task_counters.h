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

struct TaskCounting {
  /// Null if all that was asked for is the sockets'.
  std::unique_ptr<RecordBackend> source;
  /// Set if some events or metrics are the sockets': what a capture of only those is to count.
  std::optional<CountingSettings> for_sockets;
};

/// Counts core events as `perf stat` does, and with its privileges: on the process and all that it
/// starts, from its exec on. Where the kernel may not be counted, it counts user space.
Result<TaskCounting> count_task(TaskRequest request, const HostSettings& host);

}  // namespace pmu
