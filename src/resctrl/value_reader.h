#pragma once

#include "resctrl/features.h"
#include "resctrl/filesystem.h"

namespace pmu::resctrl {

/// One L3 cache.
struct Domain {
  /// `mon_L3_00`
  std::string name;
  std::optional<int> socket;
};

/// Reads the values of groups.
class ValueReader {
 public:
  ValueReader(const Filesystem& filesystem, const Features& features, std::string sysfs);

  /// A domain keeps its place while its CPUs are offline, and a new one comes last.
  [[nodiscard]] const std::vector<Domain>& domains() const { return domains_; }
  void look_for_domains();
  /// Empty if the group is gone.
  [[nodiscard]] std::optional<GroupReading> read(const GroupName& group) const;

 private:
  const Filesystem& filesystem_;
  Features features_;
  std::string sysfs_;
  std::vector<Domain> domains_;
  /// For each cell, below `mon_data`. Empty for an event that the CPU lacks.
  std::vector<std::string> files_;
};

}  // namespace pmu::resctrl
