#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/topology.h"

namespace pmu {

/// What an event's name stands for on one PMU.
struct Alias {
  /// `event=0x04,umask=0x03`
  std::string terms;
  double scale = 1;
  std::string unit;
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

  /// `uncore_imc` and `imc` mean `uncore_imc_3`, but not `uncore_imc_free_running_0`.
  [[nodiscard]] bool answers_to(std::string_view wanted) const;
};

/// Every PMU under `sysfs`, by name.
std::vector<Pmu> read_pmus(const std::string& sysfs);

}  // namespace pmu
