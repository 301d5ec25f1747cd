#pragma once

#include <optional>
#include <span>
#include <unordered_map>

#include "base/wide_count.h"
#include "resctrl/values.h"

namespace pmu::resctrl {

/// For each cell. One that was not measured is empty.
using Cells = std::vector<std::optional<WideCount>>;

/// Turns the kernel's totals, which can start again, into growth. It also keeps the machine's.
///
/// A control group's totals include its monitoring groups', and so fall when one of those goes. The
/// machine's totals are therefore the growth of each monitoring group, and of what is left over.
class Meter {
 public:
  /// How far each total of a monitoring group has grown since it was last seen or, the first time,
  /// since it was made. Levels are empty.
  Cells observe(const GroupReading& reading);

  /// For all groups, in the order of `Filesystem::groups`, after each monitoring group has been
  /// observed. It forgets those that are gone.
  Cells measure_machine(std::span<const GroupReading> all);

 private:
  struct Last {
    std::uint64_t bytes = 0;
    /// Whether the read before was lower too.
    bool has_fallen = false;
  };

  std::vector<Last>& last_of(const GroupReading& reading);
  static std::uint64_t growth_of_remainder(Last& last, std::uint64_t remainder);

  std::unordered_map<std::uint64_t, std::vector<Last>> groups_;
  std::vector<WideCount> machine_;
};

}  // namespace pmu::resctrl
