#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/os/topology.h"

namespace pmu {

/// Core events are counted for each cgroup, uncore events for each socket.
enum class Scope { kCore, kUncore };

constexpr std::string_view name_of(Scope scope) {
  return scope == Scope::kCore ? "core" : "uncore";
}

/// perf_event_attr's config, config1 and config2.
using ConfigWords = std::array<std::uint64_t, 3>;

/// What an event leaves out: privilege levels, the host or its virtual machines, and the idle task.
struct Exclusions {
  bool user = false;
  bool kernel = false;
  bool hypervisor = false;
  bool host = false;
  bool guest = false;
  bool idle = false;

  bool operator==(const Exclusions&) const = default;
};

/// An event as one PMU encodes it: all that perf_event_open needs.
struct EventSpec {
  std::string pmu;
  std::uint32_t type = 0;
  ConfigWords config{};
  Exclusions exclude;
  /// The CPUs to open it on.
  CpuList cpus;
  /// What one count is worth, in `unit`, where the kernel says so.
  double scale = 1;
  std::string unit;
  /// Core members of one group that share a label are summed into it, each times its weight.
  std::int64_t weight = 1;
  /// Its group is to be on the PMU at all times; alone there.
  bool pinned = false;
  bool exclusive = false;
  /// The accesses that a breakpoint counts. Its address and length are config1 and config2.
  std::uint32_t breakpoint_type = 0;

  bool operator==(const EventSpec&) const = default;
};

}  // namespace pmu
