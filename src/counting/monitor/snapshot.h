#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cgroups/identity/identity.h"
#include "cgroups/identity/name_cache.h"
#include "counting/bpf/hook.h"
#include "counting/ledger/ledger.h"
#include "perf/metrics/host_metric.h"
#include "perf/uncore/uncore_counters.h"

namespace pmu {

struct EventStatus {
  Scope scope = Scope::kCore;
  std::string label;
  std::string profile;
  /// Empty while the event is counted.
  std::optional<Error> problem;
};

struct WaitStatus {
  /// Empty while waits are measured.
  std::optional<Error> problem;
};

struct CgroupCounts {
  std::size_t counted = 0;
  std::size_t lingering = 0;
  /// Of those two, the ones that the last read held back for their names.
  std::size_t awaiting_name = 0;
  std::map<Reason, std::size_t> dropped;
};

struct ContentionPair {
  std::size_t victim_row = 0;
  std::string culprit_path;
  std::shared_ptr<const Identity> culprit;
  WideCount nanoseconds = 0;
  Instant born;
  Instant first_shown;
};

struct NamedTable : CgroupTable {
  /// For each path. One is the same object for as long as it does not change.
  std::vector<std::shared_ptr<const Identity>> identities;
  std::vector<ContentionPair> pairs;
};

template <typename Values>
struct ScopeReading {
  /// False when the host's CPUs or cgroups could not be found.
  bool success = true;
  Duration duration{};
  Values values;
};

/// All that the counters show at one instant. A scope that was not asked for is empty.
struct Snapshot {
  /// Nothing in it was first shown later, and whatever a later one adds was.
  Instant taken;
  std::vector<EventStatus> events;
  /// Null if no config has been planned.
  std::shared_ptr<const HostMetrics> formulas;
  /// One for each of those.
  std::vector<EventStatus> metrics;
  /// Empty if the scheduler collector is off.
  std::optional<WaitStatus> waits;
  /// Empty, like `cgroups`, while no engine runs.
  std::string engine;
  std::optional<CgroupCounts> cgroups;
  std::optional<HookStatistics> hook;
  std::vector<NameSourceStatus> name_sources;
  bool only_inexact_ratios = false;
  bool last_reload_successful = true;
  std::optional<ScopeReading<NamedTable>> core;
  std::optional<ScopeReading<std::vector<UncoreSeries>>> uncore;
};

}  // namespace pmu
