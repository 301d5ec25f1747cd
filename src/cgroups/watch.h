#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>

#include "base/clock.h"
#include "base/log.h"
#include "cgroups/hierarchy.h"

namespace pmu {

/// Tells a listener which cgroups come and go. An inotify event only says where to look: what is
/// reported is what the tree holds then, so late, repeated and lost events do no harm.
class CgroupWatch {
 public:
  CgroupWatch(Hierarchy hierarchy, CgroupListener& listener, const Log& log);

  /// Readable when `drain` has work. Negative without inotify.
  [[nodiscard]] int descriptor() const { return inotify_.get(); }
  /// Handles the events that are waiting, and rescans if some were lost.
  void drain();
  /// Compares the whole tree with what is known. The first one finds every cgroup, level by level.
  void rescan();
  /// Short while some directory has no watch.
  [[nodiscard]] Duration rescan_interval() const;

 private:
  struct Entry {
    CgroupId id = 0;
    int watch = -1;
  };
  using Known = std::map<std::string, Entry>;

  struct Directory {
    CgroupId id;
    bool has_children;
  };

  [[nodiscard]] std::optional<Directory> look(const std::string& path) const;
  [[nodiscard]] std::vector<std::string> children_of(const std::string& path) const;
  /// The path, or its highest ancestor that has been removed or replaced since it was seen.
  [[nodiscard]] std::string highest_change(std::string path) const;
  void reconcile(std::vector<std::string> paths);
  void start_watching(Known::value_type& cgroup);
  void report_unwatched(int error_number);
  void forget_subtree(const std::string& path);

  Hierarchy hierarchy_;
  CgroupListener& listener_;
  const Log& log_;
  Fd inotify_;
  Known known_;
  // These point at the keys of `known_`.
  std::unordered_map<int, const std::string*> path_by_watch_;
  std::unordered_map<CgroupId, const std::string*> path_by_id_;
  bool reported_unwatched_ = false;
};

}  // namespace pmu
