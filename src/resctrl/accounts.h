#pragma once

#include <map>

#include "resctrl/meter.h"
#include "resctrl/owners.h"

namespace pmu::resctrl {

/// Each workload's bytes, with those of the workloads in it. They are kept by path, so they outlast
/// its groups, and a service that is started again.
class Accounts {
 public:
  struct Account {
    /// Levels are empty.
    Cells totals;
    std::shared_ptr<const Identity> identity;
    /// Set once its cgroup is gone.
    std::optional<Instant> ended;
  };

  void add(const Owners& owners, CgroupId workload, const Cells& growth);
  /// An account that has no workload any more stays for `cgroups.linger`, if there is room.
  void keep_for(const Owners& owners, const CgroupSettings& settings, Instant now);

  [[nodiscard]] const std::map<std::string, Account>& all() const { return accounts_; }

 private:
  std::map<std::string, Account> accounts_;
};

}  // namespace pmu::resctrl
