#include "base/os/affinity.h"

#include <fmt/ranges.h>
#include <sched.h>

#include <array>
#include <cerrno>

#include "base/numbers.h"
#include "base/os/cpu_exclusion.h"
#include "base/os/files.h"

namespace pmu {
namespace {

/// One cpu_set_t holds 1,024 CPUs, and Linux takes up to 8,192.
using CpuMask = std::array<cpu_set_t, 8>;

}  // namespace

CpuList allowed_cpus(pid_t thread) {
  CpuMask mask{};
  ::sched_getaffinity(thread, sizeof mask, mask.data());
  CpuList cpus;
  for (std::size_t cpu = 0; cpu < mask.size() * CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof mask, mask.data())) cpus.push_back(static_cast<int>(cpu));
  }
  return cpus;
}

Result<> run_on(const CpuList& cpus, pid_t thread) {
  CpuMask mask{};
  for (const int cpu : cpus) CPU_SET_S(cpu, sizeof mask, mask.data());
  if (::sched_setaffinity(thread, sizeof mask, mask.data()) == 0) return {};
  return errno_error(fmt::format("cannot run on CPU {}", fmt::join(cpus, ",")), errno);
}

void keep_threads_off(const CpuList& cpus) {
  if (cpus.empty()) return;
  const auto threads = list_directory("/proc/self/task");
  if (!threads) return;
  for (const std::string& name : *threads) {
    const auto thread = static_cast<pid_t>(parse_unsigned(name).value_or(0));
    const CpuList rest = without(allowed_cpus(thread), cpus);
    if (!rest.empty()) (void)run_on(rest, thread);
  }
}

}  // namespace pmu
