#pragma once

#include <fmt/core.h>

#include <cerrno>
#include <ostream>
#include <set>

#include "base/os/files.h"
#include "base/text.h"
#include "perf/metrics/grouping.h"
#include "perf/metrics/metric_plan.h"
#include "support/cpu_trees.h"
#include "support/results.h"

namespace pmu::test {

struct Model {
  /// As docs/formulas.md has it.
  std::string title;
  /// For `write_cpu_tree`.
  std::string family;
  std::string cpuid;
  /// Uncore PMUs that the family's tree may lack.
  std::string more_pmus;
  std::string tables = "pmu-events";
};

inline std::ostream& operator<<(std::ostream& stream, const Model& model) {
  return stream << model.title;
}

inline std::vector<Model> all_models() {
  const std::string client = "uncore_arb uncore_clock uncore_hac_arb uncore_imc_free_running_0";
  const std::string server = "uncore_cha_0 uncore_cha_1 uncore_iio_0 uncore_upi_0 uncore_m2m_0";
  return {
      {"Ice Lake", "icelake", "GenuineIntel-6-7E", client},
      {"Ice Lake server", "icelakex", "GenuineIntel-6-6A", server},
      {"Tiger Lake", "tigerlake", "GenuineIntel-6-8C", client},
      {"Rocket Lake", "rocketlake", "GenuineIntel-6-A7", client},
      {"Alder Lake", "alderlake", "GenuineIntel-6-97", client},
      {"Alder Lake-N", "sierraforest", "GenuineIntel-6-BE", client},
      {"Meteor Lake", "alderlake", "GenuineIntel-6-AA", client},
      {"Sapphire Rapids", "sapphirerapids", "GenuineIntel-6-8F"},
      {"Emerald Rapids", "emeraldrapids", "GenuineIntel-6-CF"},
      {"Sierra Forest", "sierraforest", "GenuineIntel-6-AF"},
      {"Granite Rapids", "graniterapids", "GenuineIntel-6-AD"},
      {"Zen 2", "zen2", "AuthenticAMD-23-31", "amd_l3 amd_df"},
      {"Zen 3", "zen3", "AuthenticAMD-25-1", "amd_l3 amd_df"},
      {"Zen 4", "zen4", "AuthenticAMD-25-11", "amd_l3 amd_df"},
      {"Zen 5", "zen5", "AuthenticAMD-26-2", "amd_l3 amd_df"},
      {"Neoverse N1", "neoverse-n1", "0x410fd0c0"},
      {"Neoverse V1", "neoverse-v1", "0x410fd400"},
      {"Neoverse N2", "neoverse-n2", "0x410fd490"},
      {"Neoverse V2", "neoverse-v2", "0x410fd4f0"},
      {"Sapphire Rapids, intel/perfmon", "sapphirerapids", "GenuineIntel-6-8F", "", "perfmon"},
      {"Granite Rapids, intel/perfmon", "graniterapids", "GenuineIntel-6-AD", "uncore_b2cmi_0",
       "perfmon"},
  };
}

inline Model model_titled(const std::string& title) {
  const std::vector<Model> models = all_models();
  return *std::ranges::find(models, title, &Model::title);
}

/// A host with two sockets, two threads in a core, and every PMU that its metrics use.
class ModelHost {
 public:
  /// `tables` is a directory, or empty for none.
  ModelHost(const Model& model, const std::string& tables, bool smt = true)
      : paths{.sysfs = files.root(), .procfs = files.path("proc"), .event_tables = tables},
        cpuid_(model.cpuid) {
    write_cpu_tree(files, model.family);
    files.write("proc/cpuinfo", "bogomips\t: 4200.00\n");
    files.write("devices/system/cpu/smt/active", smt ? "1\n" : "0\n");
    for (int cpu = 0; cpu < 4; ++cpu) {
      files.write(fmt::format("devices/system/cpu/cpu{}/topology/thread_siblings_list", cpu),
                  std::to_string(smt ? cpu / 2 : cpu));
    }
    for (const std::string_view pmu : words(model.more_pmus)) add_uncore(std::string{pmu});
    if (model.cpuid.starts_with("GenuineIntel")) add_intel(model);
    reread();
  }

  void reread() { catalog = read_catalog(paths, cpuid_, value_of(read_topology(paths.sysfs))); }

  /// On a PMU with this many general counters.
  [[nodiscard]] MetricPlan plan(const MetricSettings& settings,
                                const std::vector<GroupRequest>& listed = {},
                                std::size_t counters = 6) const {
    return plan_metrics(catalog, paths, settings, listed, pmu_with(counters));
  }

  [[nodiscard]] TryGroup pmu_with(std::size_t counters) const {
    return [this, counters](std::span<const GroupMember> members, const CpuList& cpus) {
      std::size_t taken = 0;
      for (std::size_t i = 0; i < members.size(); ++i) {
        if (needs_pmu(members[i]) && !is_topdown_register(catalog.pmus, members[i].spec)) ++taken;
        if (taken > counters) return Trial{cpus.front(), Refusal{i, EINVAL}};
      }
      return Trial{};
    };
  }

  TempTree files;
  HostPaths paths;
  Catalog catalog;

 private:
  static std::string directory_of(const std::string& pmu) {
    return "bus/event_source/devices/" + pmu;
  }

  void add_uncore(const std::string& pmu) {
    files.write(directory_of(pmu), {{"type", std::to_string(next_type_++)},
                                    {"cpumask", "0,2"},
                                    {"format/event", "config:0-7,32-37"},
                                    {"format/umask", "config:8-15,38-63"},
                                    {"format/edge", "config:18"},
                                    {"format/thresh", "config:24-31"}});
    for (const char* field :
         {"cmask", "ch_mask", "fc_mask", "enallcores", "enallslices", "sliceid", "threadmask"}) {
      files.write(fmt::format("{}/format/{}", directory_of(pmu), field), "config1:0-15");
    }
  }

  /// arch/x86/events/intel/cstate.c and msr.c
  void add_intel(const Model& model) {
    for (const std::string pmu : {"cstate_core", "cstate_module", "cstate_pkg"}) {
      add_uncore(pmu);
      for (const int state : {1, 2, 3, 6, 7, 8, 9, 10}) {
        files.write(fmt::format("{}/events/c{}-residency", directory_of(pmu), state),
                    fmt::format("event={}", state));
      }
    }
    files.write(directory_of("msr"), {{"type", "20"},
                                      {"format/event", "config:0-63"},
                                      {"events/tsc", "event=0x00"},
                                      {"events/aperf", "event=0x01"},
                                      {"events/smi", "event=0x04"}});
    if (model.family != "alderlake") return;
    files.write(directory_of("cpu_core"), {{"events/topdown-heavy-ops", "event=0,umask=0x84"},
                                           {"events/topdown-br-mispredict", "event=0,umask=0x85"},
                                           {"events/topdown-fetch-lat", "event=0,umask=0x86"},
                                           {"events/topdown-mem-bound", "event=0,umask=0x87"}});
  }

  std::string cpuid_;
  int next_type_ = 200;
};

/// `layout` is `pmu-events` for the kernel's tables, or `perfmon` for Intel's.
inline std::string tables_in(const std::string& layout) {
  const char* given = std::getenv(layout == "perfmon" ? "PMU_INTEL_TABLES" : "PMU_KERNEL_TABLES");
  return given != nullptr ? given : shared_data(layout);
}

#define SKIP_WITHOUT_TABLES(layout)    \
  if (!path_exists(tables_in(layout))) \
  GTEST_SKIP() << "NOT TESTED: this needs tables in " << tables_in(layout)

inline MetricSettings every_metric_of(const MetricTable& table) {
  // Zen 4's table has two of them twice.
  std::set<std::string> names;
  for (const MetricDefinition& metric : table.metrics) names.insert(metric.full_name());
  return {.names = {names.begin(), names.end()}};
}

}  // namespace pmu::test
