#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/os/paths.h"
#include "base/result.h"
#include "perf/events/pmu.h"

namespace pmu {

/// Says what a name means on a PMU whose sysfs directory does not list it. Vendor tables and event
/// libraries plug in here.
using AliasSource = std::function<std::optional<Alias>(const Pmu& pmu, std::string_view name)>;

/// The names that a source has for a PMU.
using NameList = std::function<std::vector<DescribedName>(const Pmu& pmu)>;

using TracepointSource =
    std::function<Result<std::uint64_t>(std::string_view system, std::string_view name)>;

/// All that a host offers to count. Its sources load on first use, so it belongs to one thread.
struct Catalog {
  CpuList online;
  std::vector<Pmu> pmus;
  TracepointSource tracepoints;
  /// Asked in order, after sysfs.
  std::vector<AliasSource> name_sources;
  std::vector<NameList> name_lists;
  /// Why the vendor's tables may lack a name; empty if they were read whole.
  std::function<std::string()> tables_problem;
  /// The family of PMUs that the tables give a name to, whether or not the host has it.
  std::function<std::string(std::string_view name)> pmu_in_tables;
  /// On a host without a CPU PMU, the one that its architecture would have. It lets a hardware
  /// event resolve, so that it is refused for the missing PMU and not as a misspelling.
  std::optional<Pmu> absent_cpu_pmu;
  /// Empty if unknown, or if the host mixes Arm cores of several models.
  std::string cpuid;
  bool smt = true;
  /// An Arm core's variant and revision, `r0p2`, on which its errata depend.
  std::string revision;
  /// Every tracepoint, as `system:name`.
  std::function<std::vector<std::string>()> all_tracepoints;
  bool allows_breakpoints = true;

  [[nodiscard]] bool has_cpu_pmu() const;
  [[nodiscard]] bool has_uncore_pmu() const;
  /// What the name stands for on the PMU, by sysfs or else the first source that has it.
  [[nodiscard]] std::optional<Alias> find_alias(const Pmu& pmu, std::string_view name) const;
  /// The names from sysfs and then from each source. A name may come more than once.
  [[nodiscard]] std::vector<DescribedName> names_on(const Pmu& pmu) const;
};

/// `cpuid` names the CPU to resolve events for; empty means this one.
Catalog read_catalog(const HostPaths& paths, const std::string& cpuid, const Topology& topology);

}  // namespace pmu
