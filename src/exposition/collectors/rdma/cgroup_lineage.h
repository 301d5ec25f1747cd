#pragma once

#include <map>
#include <vector>

#include "cgroups/directory/selected_cgroups.h"

namespace pmu {

using CgroupEntries = std::map<CgroupId, SelectedCgroups::Entry>;

/// The entry and its ancestors, the root last.
inline std::vector<const SelectedCgroups::Entry*> lineage_of(const CgroupEntries& entries,
                                                             CgroupId id) {
  std::vector<const SelectedCgroups::Entry*> lineage;
  for (auto found = entries.find(id); found != entries.end();
       found = entries.find(found->second.cgroup->parent_id())) {
    lineage.push_back(&found->second);
  }
  return lineage;
}

}  // namespace pmu
