#include "cgroups/discovery/tree.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/os/files.h"

namespace pmu {
namespace {

/// 0 for no directory.
CgroupId id_of(const Fd& directory) {
  struct stat status{};
  return ::fstat(directory.get(), &status) == 0 ? status.st_ino : 0;
}

std::vector<std::string> subdirectories_of(const Fd& directory) {
  std::vector<std::string> names;
  alignas(dirent64) std::array<char, 32768> entries;
  for (ssize_t size = 0;
       (size = ::syscall(SYS_getdents64, directory.get(), entries.data(), entries.size())) > 0;) {
    for (ssize_t at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(&entries[at]);
      // A cgroup's name may be longer than the field that is declared for it.
      const std::string_view name = &entries[at + offsetof(dirent64, d_name)];
      if (entry->d_type == DT_DIR && name != "." && name != "..") names.emplace_back(name);
      at += entry->d_reclen;
    }
  }
  return names;
}

}  // namespace

void CgroupTree::rescan() {
  may_lack_some_ = false;
  auto directory = open_directory(hierarchy_.root);
  if (!directory) {
    note_failure(directory.error());
    if (directory.error().reason == Reason::kNotFound) remove(root_);
    return;
  }
  if (const CgroupId id = id_of(*directory); !nodes_.contains(id) || id != root_) {
    remove(std::exchange(root_, id));
    insert(std::make_shared<const Cgroup>(Cgroup{.id = id}), 0);
  }
  scan(*std::move(directory), root_);
}

void CgroupTree::look_at(CgroupId parent, std::string name) {
  // The change may be that of an ancestor, which has been removed or replaced since it was seen.
  for (; nodes_.contains(parent); parent = nodes_.at(parent).parent) {
    const auto directory = hierarchy_.open(at(parent));
    if (!directory) {
      note_failure(directory.error());
      name = at(parent).name;
      continue;
    }
    const auto& children = nodes_.at(parent).children;
    const CgroupId known = children.contains(name) ? children.at(name) : 0;
    const CgroupId child = compare_child(*directory, parent, name);
    if (child != 0 && child != known) scan(open_beside(*directory, name.c_str(), child), child);
    return;
  }
}

void CgroupTree::add(CgroupId parent, CgroupId id, std::string_view name) {
  if (!nodes_.contains(parent) || nodes_.contains(id)) return;
  const Node& above = nodes_.at(parent);
  if (const auto holder = above.children.find(name); holder != above.children.end()) {
    // Ids only grow.
    if (holder->second > id) return;
    remove(holder->second);
  }
  insert(make_child(above.cgroup, id, std::string{name}, limits_), parent);
}

void CgroupTree::remove(CgroupId id) {
  if (!nodes_.contains(id)) return;
  std::vector subtree{id};
  for (std::size_t next = 0; next < subtree.size(); ++next) {
    for (const auto& [name, child] : nodes_.at(subtree[next]).children) subtree.push_back(child);
  }
  for (; !subtree.empty(); subtree.pop_back()) {
    const Node node = std::move(nodes_.extract(subtree.back()).mapped());
    if (node.parent != 0) nodes_.at(node.parent).children.erase(node.cgroup->name);
    listener_.removed(subtree.back());
  }
}

std::vector<CgroupRef> CgroupTree::all() const {
  std::vector<CgroupRef> cgroups;
  cgroups.reserve(nodes_.size());
  for (const auto& [id, node] : nodes_) cgroups.push_back(node.cgroup);
  std::ranges::sort(cgroups, {},
                    [](const CgroupRef& one) { return std::pair{one->depth, one->id}; });
  return cgroups;
}

Fd CgroupTree::open_beside(const Fd& directory, const char* name, CgroupId id) {
  Fd opened{::openat(directory.get(), name, O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
  if (!opened) note_failure(errno_error("", errno));
  return id_of(opened) == id ? std::move(opened) : Fd{};
}

void CgroupTree::note_failure(const Error& error) {
  if (error.reason == Reason::kDescriptorLimit) may_lack_some_ = true;
}

/// It goes down and up with one descriptor, so that no depth and no length of path stops it.
void CgroupTree::scan(Fd directory, CgroupId top) {
  std::vector<std::pair<CgroupId, std::vector<CgroupId>>> unvisited;
  if (directory) unvisited.emplace_back(top, compare_children(directory, top));
  while (directory) {
    std::vector<CgroupId>& siblings = unvisited.back().second;
    if (siblings.empty()) {
      unvisited.pop_back();
      directory = unvisited.empty() ? Fd{} : open_beside(directory, "..", unvisited.back().first);
      continue;
    }
    const CgroupId child = siblings.back();
    siblings.pop_back();
    if (!nodes_.contains(child)) continue;
    if (Fd below = open_beside(directory, at(child).name.c_str(), child)) {
      directory = std::move(below);
      unvisited.emplace_back(child, compare_children(directory, child));
    }
  }
}

std::vector<CgroupId> CgroupTree::compare_children(const Fd& directory, CgroupId parent) {
  std::vector<CgroupId> to_scan;
  if (!nodes_.contains(parent)) return to_scan;
  std::vector<std::string> names = subdirectories_of(directory);
  for (const auto& [name, id] : nodes_.at(parent).children) names.emplace_back(name);
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  for (const std::string& name : names) {
    if (const CgroupId child = compare_child(directory, parent, name)) to_scan.push_back(child);
  }
  return to_scan;
}

CgroupId CgroupTree::compare_child(const Fd& directory, CgroupId parent, const std::string& name) {
  struct stat status{};
  const bool exists = ::fstatat(directory.get(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0;
  if (!exists && errno != ENOENT) return 0;
  const CgroupId id = exists && S_ISDIR(status.st_mode) ? status.st_ino : 0;
  const Node& above = nodes_.at(parent);
  if (const auto known = above.children.find(name); known != above.children.end()) {
    // A directory has two links, and one more for each subdirectory.
    if (known->second == id)
      return status.st_nlink != 2 || !nodes_.at(id).children.empty() ? id : 0;
    remove(known->second);
  }
  if (id == 0) return 0;
  // cgroup v1 lets a cgroup be renamed, but not moved. Anywhere else, this is a mount.
  if (nodes_.contains(id) && nodes_.at(id).parent != parent) return 0;
  remove(id);
  insert(make_child(above.cgroup, id, name, limits_), parent);
  // Its links may have changed before the listener began to watch it.
  return id;
}

void CgroupTree::insert(CgroupRef cgroup, CgroupId parent) {
  const CgroupId id = cgroup->id;
  if (parent != 0) nodes_.at(parent).children[cgroup->name] = id;
  const Node& node = nodes_[id] = {.cgroup = std::move(cgroup), .parent = parent};
  listener_.appeared(node.cgroup);
}

}  // namespace pmu
