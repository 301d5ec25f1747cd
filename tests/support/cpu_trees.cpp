#include "support/cpu_trees.h"

#include <fmt/core.h>

#include <map>

namespace pmu::test {
namespace {

using SysfsFiles = std::map<std::string, std::string>;

SysfsFiles with(SysfsFiles files, const SysfsFiles& changes) {
  for (const auto& [name, content] : changes) files[name] = content;
  return files;
}

SysfsFiles x86_formats() {
  return {{"format/event", "config:0-7"},
          {"format/umask", "config:8-15"},
          {"format/edge", "config:18"},
          {"format/inv", "config:23"}};
}

SysfsFiles scaled_event(const std::string& name, const std::string& terms, const std::string& scale,
                        const std::string& unit) {
  const std::string file = "events/" + name;
  return {{file, terms}, {file + ".scale", scale}, {file + ".unit", unit}};
}

SysfsFiles energy_events(const SysfsFiles& terms_by_name) {
  SysfsFiles files{{"format/event", "config:0-7"}};
  for (const auto& [name, terms] : terms_by_name) {
    files.merge(scaled_event(name, terms, "2.3283064365386962890625e-10", "Joules"));
  }
  return files;
}

int arm_slots(const std::string& family) {
  const std::map<std::string, int> slots{
      {"neoverse-n1", 0}, {"neoverse-n2", 5}, {"neoverse-n3", 5},
      {"neoverse-v1", 8}, {"neoverse-v2", 8}, {"neoverse-v3", 10},
      {"cobalt-100", 5},  {"ampereone", 4},   {"ampereonex", 4}};
  return slots.at(family);
}

class TreeWriter {
 public:
  TreeWriter(const TempTree& sysfs, int first_uncore_type)
      : sysfs_(sysfs), next_type_(first_uncore_type) {}

  /// arch/x86/events/intel/core.c
  void intel_cores(const std::string& family) const {
    const SysfsFiles core = with(x86_formats(), {{"type", "4"},
                                                 {"format/cmask", "config:24-31"},
                                                 {"format/offcore_rsp", "config1:0-63"},
                                                 {"format/ldlat", "config1:0-15"},
                                                 {"format/frontend", "config1:0-23"}});
    const SysfsFiles newer = with(core, {{"events/slots", "event=0x00,umask=0x4"},
                                         {"events/topdown-retiring", "event=0x00,umask=0x80"},
                                         {"events/topdown-bad-spec", "event=0x00,umask=0x81"},
                                         {"events/topdown-fe-bound", "event=0x00,umask=0x82"},
                                         {"events/topdown-be-bound", "event=0x00,umask=0x83"}});
    if (family == "sierraforest") {
      pmu("cpu", core);
    } else if (family == "alderlake") {
      pmu("cpu_core", with(newer, {{"cpus", "0-1"}}));
      pmu("cpu_atom", with(core, {{"type", "10"},
                                  {"cpus", "2-3"},
                                  {"events/topdown-retiring", "event=0xc2,umask=0x0"},
                                  {"events/topdown-bad-spec", "event=0x73,umask=0x0"},
                                  {"events/topdown-fe-bound", "event=0x71,umask=0x0"},
                                  {"events/topdown-be-bound", "event=0x74,umask=0x0"}}));
    } else if (family.starts_with("skylake") || family == "cascadelakex") {
      pmu("cpu", with(core, {{"format/any", "config:21"}}));
    } else if (family.ends_with("rapids")) {
      pmu("cpu", with(newer, {{"events/topdown-heavy-ops", "event=0x00,umask=0x84"},
                              {"events/topdown-br-mispredict", "event=0x00,umask=0x85"},
                              {"events/topdown-fetch-lat", "event=0x00,umask=0x86"},
                              {"events/topdown-mem-bound", "event=0x00,umask=0x87"}}));
    } else {
      pmu("cpu", newer);
    }
  }

  /// arch/x86/events/intel/uncore_snbep.c
  void intel_uncore(const std::string& family) {
    const SysfsFiles box = with(x86_formats(), {{"format/thresh", "config:24-31"}});
    if (family == "skylakex" || family == "cascadelakex") {
      uncore("uncore_imc", 6, with(box, cas("event=0x04,umask=0x03", "event=0x04,umask=0x0c")));
      uncore("uncore_ubox", 1, box);
      uncore("uncore_cha", 2, box);
    } else if (family == "icelakex") {
      uncore("uncore_imc", 2, with(box, cas("event=0x04,umask=0x0f", "event=0x04,umask=0x30")));
    } else if (family.ends_with("rapids") || family == "sierraforest") {
      const SysfsFiles wide = with(box, {{"format/umask", "config:8-15,32-55"}});
      uncore("uncore_imc", 2,
             family == "graniterapids" || family == "sierraforest"
                 ? wide
                 : with(wide, cas("event=0x05,umask=0xcf", "event=0x05,umask=0xf0")));
      uncore("uncore_cha", 2, with(box, {{"format/umask", "config:8-15,32-63"}}));
      uncore("uncore_iio", 2,
             with(box, {{"format/thresh", "config:24-35"},
                        {"format/ch_mask", "config:36-47"},
                        {"format/fc_mask", "config:48-50"}}));
      uncore("uncore_pcu", 1, box);
      for (const char* name : {"irp", "m2pcie", "m2m", "upi", "m3upi", "mdf", "cxlcm", "cxldp"}) {
        uncore(fmt::format("uncore_{}", name), 2, wide);
      }
    }
    uncore("power", 1, energy_events({{"energy-pkg", "event=0x02"}, {"energy-ram", "event=0x03"}}));
  }

  /// arch/x86/events/amd/core.c and uncore.c
  void amd(const std::string& family) {
    pmu("cpu", with(x86_formats(), {{"type", "4"},
                                    {"format/event", "config:0-7,32-35"},
                                    {"format/cmask", "config:24-31"}}));
    if (family >= "zen4") {
      uncore("amd_umc", 2, {{"format/event", "config:0-7"}, {"format/rdwrmask", "config:8-9"}});
    }
    uncore("power", 1, energy_events({{"energy-pkg", "event=0x02"}}));
  }

  /// drivers/perf/arm_pmuv3.c
  void arm(const std::string& family) const {
    SysfsFiles files{{"type", "8"},
                     {"cpus", "0-3"},
                     {"format/event", "config:0-15"},
                     {"events/br_mis_pred", "event=0x0010"},
                     {"events/cpu_cycles", "event=0x0011"},
                     {"events/br_retired", "event=0x0021"},
                     {"events/br_mis_pred_retired", "event=0x0022"},
                     {"events/dtlb_walk", "event=0x0034"},
                     {"events/itlb_walk", "event=0x0035"},
                     {"caps/slots", fmt::format("{:#010x}", arm_slots(family))}};
    if (!family.starts_with("ampereone")) {
      files["events/ll_cache_rd"] = "event=0x0036";
      files["events/ll_cache_miss_rd"] = "event=0x0037";
    }
    if (family != "neoverse-n1") {
      files["events/op_retired"] = "event=0x003a";
      files["events/op_spec"] = "event=0x003b";
      files["events/stall_slot_backend"] = "event=0x003d";
      files["events/stall_slot_frontend"] = "event=0x003e";
    }
    pmu("armv8_pmuv3_0", files);
  }

 private:
  static SysfsFiles cas(const std::string& reads, const std::string& writes) {
    return with(scaled_event("cas_count_read", reads, "6.103515625e-5", "MiB"),
                scaled_event("cas_count_write", writes, "6.103515625e-5", "MiB"));
  }

  void pmu(const std::string& name, const SysfsFiles& files) const {
    for (const auto& [file, content] : files) {
      sysfs_.write(fmt::format("bus/event_source/devices/{}/{}", name, file), content + "\n");
    }
  }

  void uncore(const std::string& name, int count, const SysfsFiles& files) {
    for (int i = 0; i < count; ++i) {
      pmu(count == 1 ? name : fmt::format("{}_{}", name, i),
          with(files, {{"type", std::to_string(next_type_++)}, {"cpumask", "0,2"}}));
    }
  }

  const TempTree& sysfs_;
  int next_type_;
};

}  // namespace

void write_cpu_tree(const TempTree& sysfs, const std::string& family, int first_uncore_type) {
  sysfs.write("devices/system/cpu/online", "0-3\n");
  for (int cpu = 0; cpu < 4; ++cpu) {
    sysfs.write(fmt::format("devices/system/cpu/cpu{}/topology/physical_package_id", cpu),
                fmt::format("{}\n", cpu / 2));
  }
  TreeWriter writer{sysfs, first_uncore_type};
  if (family.starts_with("zen")) {
    writer.amd(family);
  } else if (family.starts_with("neoverse") || family.starts_with("ampereone") ||
             family == "cobalt-100") {
    writer.arm(family);
  } else {
    writer.intel_cores(family);
    writer.intel_uncore(family);
  }
}

}  // namespace pmu::test
