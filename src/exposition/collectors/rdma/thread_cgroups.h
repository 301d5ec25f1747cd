#pragma once

#include <map>
#include <string>

#include "exposition/collectors/rdma/cgroup_lineage.h"
#include "infiniband/rdma/objects.h"

namespace pmu {

/// Finds the cgroup of a thread. /proc/TID/cgroup gives it relative to the reader's cgroup
/// namespace, and the tree may be mounted from any level, so each new text is looked up in the
/// tree.
class ThreadCgroups {
 public:
  explicit ThreadCgroups(std::string procfs) : procfs_(std::move(procfs)) {}

  /// The path in the tree, which may be deeper than any entry. Empty if the thread has ended or is
  /// in none of the entries below the root.
  std::string path_of(ThreadId thread, const Hierarchy& hierarchy, const CgroupEntries& entries);
  /// Forgets what has not been asked for since the last call.
  void forget_unused();

 private:
  struct Found {
    std::string path;
    bool is_used = true;
  };

  std::string procfs_;
  /// By the tree's root and what /proc says.
  std::map<std::pair<std::string, std::string>, Found> found_;
};

}  // namespace pmu
