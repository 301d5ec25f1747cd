#include "perf/events/catalog.h"

#include <fmt/core.h>
#include <linux/perf_event.h>

#include <algorithm>
#include <memory>

#include "base/numbers.h"
#include "base/os/cpu_identity.h"
#include "base/os/files.h"
#include "base/text.h"
#include "perf/events/event_tables.h"
#include "perf/events/libpfm_names.h"
#include "perf/events/tracepoints.h"

namespace pmu {
namespace {

Pmu architectural_pmu(const std::string& cpuid) {
  Pmu pmu{.name = "cpu", .kind = Pmu::Kind::kCpu, .type = PERF_TYPE_RAW, .cpuid = cpuid};
  if (is_arm_cpuid(cpuid)) {
    pmu.formats = {{"event", "config:0-15"}};
  } else {
    pmu.formats = {{"event", "config:0-7,32-35"},
                   {"umask", "config:8-15"},
                   {"edge", "config:18"},
                   {"any", "config:21"},
                   {"inv", "config:23"},
                   {"cmask", "config:24-31"},
                   {"offcore_rsp", "config1:0-63"},
                   {"ldlat", "config1:0-15"},
                   {"frontend", "config1:0-23"}};
  }
  return pmu;
}

/// Each kind of Arm core has a PMU, and a model, of its own.
void identify_arm_cores(Catalog& catalog, const HostPaths& paths) {
  for (Pmu& pmu : catalog.pmus) {
    if (pmu.kind != Pmu::Kind::kCpu || !pmu.cpus || pmu.cpus->empty()) continue;
    pmu.cpuid = read_cpu_identity(paths, pmu.cpus->front()).cpuid;
    if (!pmu.cpuid.empty() && pmu.cpuid != catalog.cpuid) catalog.cpuid.clear();
  }
}

std::string arm_revision(const std::string& sysfs, const std::string& cpuid, int cpu) {
  const std::string file =
      fmt::format("{}/devices/system/cpu/cpu{}/regs/identification/midr_el1", sysfs, cpu);
  const auto midr = parse_integer(cpuid.empty() ? read_value(file).value_or("") : cpuid);
  return midr ? fmt::format("r{}p{}", *midr >> 20 & 0xf, *midr & 0xf) : "";
}

auto tracepoints_on_first_use(const HostPaths& paths) {
  return [paths, names = std::optional<std::vector<std::string>>{}]() mutable {
    if (!names) names = list_tracepoints(paths);
    return *names;
  };
}

template <typename Source>
void add_source(Catalog& catalog, const std::shared_ptr<Source>& source) {
  catalog.name_sources.emplace_back(
      [source](const Pmu& pmu, std::string_view name) { return source->find(pmu, name); });
  catalog.name_lists.emplace_back([source](const Pmu& pmu) { return source->list(pmu); });
}

}  // namespace

bool Catalog::has_cpu_pmu() const {
  return std::ranges::any_of(pmus, [](const Pmu& pmu) { return pmu.kind == Pmu::Kind::kCpu; });
}

bool Catalog::has_uncore_pmu() const {
  return std::ranges::any_of(pmus, [](const Pmu& pmu) { return pmu.kind == Pmu::Kind::kUncore; });
}

std::optional<Alias> Catalog::find_alias(const Pmu& pmu, std::string_view name) const {
  if (const auto found = pmu.aliases.find(to_lower(name)); found != pmu.aliases.end()) {
    return found->second;
  }
  for (const AliasSource& source : name_sources) {
    if (auto alias = source(pmu, name)) return alias;
  }
  return std::nullopt;
}

std::vector<DescribedName> Catalog::names_on(const Pmu& pmu) const {
  std::vector<DescribedName> names;
  names.reserve(pmu.aliases.size());
  for (const auto& [name, alias] : pmu.aliases) names.push_back({name, alias.terms});
  for (const NameList& list : name_lists) std::ranges::move(list(pmu), std::back_inserter(names));
  return names;
}

Catalog read_catalog(const HostPaths& paths, const std::string& cpuid, const Topology& topology) {
  const std::string& sysfs = paths.sysfs;
  const int first_cpu = topology.online.empty() ? 0 : topology.online.front();
  const std::string model = cpuid.empty() ? read_cpu_identity(paths, first_cpu).cpuid
                                          : normalize_cpuid(cpuid).value_or("");
  Catalog catalog{.online = topology.online,
                  .pmus = read_pmus(sysfs),
                  .tracepoints =
                      [paths](std::string_view system, std::string_view name) {
                        return find_tracepoint(paths, system, name);
                      },
                  .cpuid = model,
                  .smt = read_value(sysfs + "/devices/system/cpu/smt/active") != "0",
                  .revision = arm_revision(sysfs, cpuid, first_cpu),
                  .all_tracepoints = tracepoints_on_first_use(paths)};
  for (Pmu& pmu : catalog.pmus) pmu.cpuid = model;
  if (cpuid.empty() && is_arm_cpuid(model)) identify_arm_cores(catalog, paths);
  if (!catalog.has_cpu_pmu()) catalog.absent_cpu_pmu = architectural_pmu(model);

  if (!paths.event_tables.empty()) {
    const auto tables = std::make_shared<EventTables>(paths.event_tables);
    add_source(catalog, tables);
    catalog.tables_problem = [tables, model] { return tables->problem(model); };
    catalog.pmu_in_tables = [tables, model](std::string_view name) {
      return tables->pmu_of(model, name);
    };
  }
  // The library detects one model, which among mixed Arm cores would be wrong for the others.
  add_source(catalog, std::make_shared<LibpfmNames>(cpuid.empty() && catalog.cpuid == model));
  return catalog;
}

}  // namespace pmu
