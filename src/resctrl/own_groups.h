#pragma once

#include <functional>
#include <set>

#include "cgroups/discovery/cgroup.h"
#include "resctrl/features.h"
#include "resctrl/filesystem.h"

namespace pmu::resctrl {

/// The monitoring groups that this exporter makes, named `pmu-exporter-` and a cgroup's id. Whoever
/// has the lock owns all groups with such a name, which is how those of a crash are cleared away.
class OwnGroups {
 public:
  /// `before_removal` is for a last read.
  OwnGroups(Filesystem& filesystem, const Features& features,
            std::function<void(const GroupName&)> before_removal);
  OwnGroups(const OwnGroups&) = delete;
  OwnGroups& operator=(const OwnGroups&) = delete;
  ~OwnGroups();

  /// Tries for the lock, and takes stock of the groups that exist. Says whether the lock is new.
  bool survey();

  static GroupName name_for(CgroupId owner, const std::string& control);
  /// Whose it is; 0 unless it is one of ours.
  [[nodiscard]] CgroupId owner_of(const GroupName& group) const;
  [[nodiscard]] bool exists(const GroupName& group) const { return existing_.contains(group); }
  [[nodiscard]] std::vector<GroupName> all() const;
  [[nodiscard]] std::vector<GroupName> of(CgroupId owner) const;
  /// How many more there is room for, but for ids in limbo.
  [[nodiscard]] std::size_t room() const;

  std::optional<Refusal> make(const GroupName& group);
  void remove(const GroupName& group);

 private:
  Filesystem& filesystem_;
  Features features_;
  std::function<void(const GroupName&)> before_removal_;
  bool has_lock_ = false;
  /// Of every tool.
  std::set<GroupName> existing_;
  std::vector<std::string> controls_;
};

}  // namespace pmu::resctrl
