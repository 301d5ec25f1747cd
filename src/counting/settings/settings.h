#pragma once

#include <vector>

#include "base/os/cpu_exclusion.h"
#include "base/os/paths.h"
#include "cgroups/directory/settings.h"
#include "perf/events/request.h"
#include "perf/metrics/settings.h"
#include "resctrl/settings.h"

namespace pmu {

struct SchedulerSettings {
  std::size_t max_pairs = 0;
  bool histogram = false;
};

/// What to count. The config file sets this.
struct CountingSettings {
  /// The config's own groups come before the profiles', so that theirs is the count reported.
  std::vector<GroupRequest> groups;
  MetricSettings metrics;
  bool per_cpu = false;
  /// `core.scaling_ratio: inexact`
  bool only_inexact_ratios = false;
  /// `series.start_at_zero`
  bool start_at_zero = false;
  CpuExclusion excluded;
  CgroupSettings cgroups;
  LabelSettings labels;
  /// `overhead.budget`, as a share; empty for `off`.
  std::optional<double> budget;
  SchedulerSettings scheduler;
};

struct Scopes {
  bool core = true;
  bool uncore = true;
  bool scheduler = false;
};

enum class EngineChoice { kAuto, kShared, kPerCgroup };

/// Where and how to count. Flags set this.
struct HostSettings {
  HostPaths paths;
  NameSettings names;
  resctrl::Settings resctrl;
  /// Empty for this machine's CPU.
  std::string cpuid;
  /// While this file exists, the hardware counters are released.
  std::string pause_file;
  Scopes scopes;
  /// On cgroup v1, whether Slurm's tree may take the place of the one with `perf_event`.
  bool follows_slurm = true;
  /// They tell which addresses the kernel and other programs use.
  bool allows_breakpoints = true;
  EngineChoice engine = EngineChoice::kAuto;
  std::size_t max_open_events = 65536;
  /// For the shared engine's tables; empty for their usual size.
  std::optional<std::size_t> table_bytes;
};

}  // namespace pmu
