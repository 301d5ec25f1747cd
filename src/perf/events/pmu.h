#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/os/topology.h"
#include "perf/events/event_spec.h"

namespace pmu {

/// What an event's name stands for on one PMU.
struct Alias {
  /// `event=0x04,umask=0x03`
  std::string terms;
  double scale = 1;
  std::string unit;
  /// From a name that carries its own modifiers.
  Exclusions exclude;
  /// Why a name that is known cannot be counted. Empty if it can.
  std::string refusal;
};

struct DescribedName {
  std::string name;
  std::string description;
};

/// A PMU as sysfs describes it.
struct Pmu {
  enum class Kind {
    kCpu,     ///< the CPU's own counters
    kUncore,  ///< any PMU with a `cpumask`, whatever its name
    kOther,   ///< software, tracepoint, msr
  };

  std::string name;
  Kind kind = Kind::kOther;
  std::uint32_t type = 0;
  /// From `cpumask` or `cpus`. Without either, it works on every CPU.
  std::optional<CpuList> cpus;
  /// By lower-case name: `config:0-7,32-35`.
  std::map<std::string, std::string> formats;
  /// By lower-case name.
  std::map<std::string, Alias> aliases;
  /// The model of the CPUs that it belongs to, by which tables are found.
  std::string cpuid;
  /// The operations that an Arm core can issue in a cycle, from `caps/slots`. 0 if it does not say.
  std::uint64_t slots = 0;
  /// From `alias`: `uncore_cha_0`, where the kernel knows that PMU only as `uncore_type_0_0`.
  std::string other_name;

  /// `uncore_imc` for `uncore_imc_3`, and `dwc_rootport` for `dwc_rootport_b00`.
  [[nodiscard]] std::string_view family() const;
  /// `uncore_imc` and `imc` mean `uncore_imc_3`, but not `uncore_imc_free_running_0`. Takes a glob,
  /// `hisi_sccl*_ddrc*`, and a table's `hisi_sccl,ddrc`, whose parts each have a number.
  [[nodiscard]] bool answers_to(std::string_view wanted) const;
};

/// Whether it has a `*`, a `?` or a `[`.
bool is_glob(std::string_view text);
/// As a shell would match it, but in any letter case.
bool matches_glob(std::string_view glob, std::string_view text);

/// Every PMU under `sysfs`, by name.
std::vector<Pmu> read_pmus(const std::string& sysfs);

}  // namespace pmu
