#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/result.h"
#include "events/pmu.h"
#include "events/request.h"
#include "os/paths.h"

namespace pmu {

/// Says what a name means on a PMU whose sysfs directory does not list it. Vendor tables and event
/// libraries plug in here.
using NameSource = std::function<std::optional<Alias>(const Pmu& pmu, std::string_view name)>;

using TracepointSource =
    std::function<Result<std::uint64_t>(std::string_view system, std::string_view name)>;

/// All that a host offers to count.
struct Catalog {
  CpuList online;
  std::vector<Pmu> pmus;
  TracepointSource tracepoints;
  /// Asked in order, after sysfs.
  std::vector<NameSource> name_sources;

  [[nodiscard]] bool has_cpu_pmu() const;
};

/// `cpuid` names the CPU to resolve events for; empty means this one.
Catalog read_catalog(const HostPaths& paths, const std::string& cpuid, const Topology& topology);

/// The event's encoding on each PMU that counts it. Never an empty list.
Result<std::vector<EventSpec>> resolve(const Catalog& catalog, Scope scope,
                                       const EventRequest& request);

/// The error for an event that needs the CPU's own counters on a host without them.
Error no_cpu_pmu(std::string_view label);

}  // namespace pmu
