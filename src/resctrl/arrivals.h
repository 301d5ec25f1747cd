#pragma once

#include <set>
#include <unordered_map>

#include "base/os/fd.h"
#include "resctrl/owners.h"

namespace pmu::resctrl {

/// Hears when a thread is moved into a cgroup, or is the first in it. A cgroup for which the kernel
/// has no watch left is silent, and so is a process that is born into a cgroup beside others.
class Arrivals {
 public:
  Arrivals();

  /// Replaces what is watched.
  void watch(const Owners& owners, int cgroup_version);
  [[nodiscard]] int descriptor() const { return inotify_.get(); }
  /// The owners that may have new threads since the last call. One that has new cgroups is among
  /// them.
  std::set<CgroupId> take();

 private:
  struct Watched {
    CgroupId owner = 0;
    std::array<int, 2> watches{};
  };

  Fd inotify_;
  std::unordered_map<std::string, Watched> directories_;
  std::unordered_map<int, CgroupId> owners_;
  std::set<CgroupId> news_;
};

}  // namespace pmu::resctrl
