#pragma once

#include <ctime>

#include "support/process.h"

namespace pmu::bench {

/// User and system time of all the process's threads.
inline double cpu_milliseconds(const test::Child& process) {
  clockid_t clock{};
  timespec used{};
  ::clock_getcpuclockid(process.pid(), &clock);
  ::clock_gettime(clock, &used);
  return static_cast<double>(used.tv_sec) * 1e3 + static_cast<double>(used.tv_nsec) / 1e6;
}

}  // namespace pmu::bench
