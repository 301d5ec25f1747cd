#include "exposition/collectors/rdma/thread_cgroups.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/os/files.h"
#include "base/text.h"

namespace pmu {
namespace {

/// From lines such as `4:cpu,cpuacct:/a/b` and `0::/a/b`.
std::string_view path_as_proc_shows_it(std::string_view lines, const Hierarchy& hierarchy) {
  constexpr auto kByController =
      std::to_array<std::string_view>({"perf_event", "freezer", "cpuacct", "cpuset", "memory"});
  const std::string_view wanted =
      hierarchy.version == 2 ? ""
                             : kByController.at(static_cast<std::size_t>(hierarchy.controller));
  for (const std::string_view line : split(lines, '\n')) {
    const auto fields = split(line, ':');
    if (fields.size() < 3) continue;
    const auto controllers = split(fields[1], ',');
    if (fields[1] == wanted || std::ranges::count(controllers, wanted) > 0) {
      return line.substr(fields[0].size() + fields[1].size() + 2);
    }
  }
  return {};
}

bool lists_thread(const Hierarchy& hierarchy, const std::string& path, ThreadId thread) {
  const auto threads = read_file(hierarchy.directory_of(path) +
                                 (hierarchy.version == 2 ? "/cgroup.threads" : "/tasks"));
  return threads && std::ranges::count(words(*threads), std::to_string(thread)) > 0;
}

/// Some level of `shown` is an entry's name, and the rest leads on from that entry.
std::string search_tree(std::string_view shown, ThreadId thread, const Hierarchy& hierarchy,
                        const CgroupEntries& entries) {
  for (const std::string_view level : split(shown, '/')) {
    if (level.empty() || level == "..") continue;
    const std::string_view rest = shown.substr(level.data() + level.size() - shown.data());
    for (const auto& [id, entry] : entries) {
      if (!entry.cgroup->parent || entry.cgroup->name != level) continue;
      std::string path = entry.path + std::string{rest};
      if (lists_thread(hierarchy, path, thread)) return path;
    }
  }
  return {};
}

}  // namespace

std::string ThreadCgroups::path_of(ThreadId thread, const Hierarchy& hierarchy,
                                   const CgroupEntries& entries) {
  if (thread == kNoThread) return {};
  const auto lines = read_file(fmt::format("{}/{}/cgroup", procfs_, thread));
  if (!lines) return {};
  std::pair key{hierarchy.root, std::string{path_as_proc_shows_it(*lines, hierarchy)}};
  if (const auto known = found_.find(key); known != found_.end()) {
    known->second.is_used = true;
    return known->second.path;
  }
  std::string path = search_tree(key.second, thread, hierarchy, entries);
  if (!path.empty()) found_.emplace(std::move(key), Found{path});
  return path;
}

void ThreadCgroups::forget_unused() {
  std::erase_if(found_, [](const auto& known) { return !known.second.is_used; });
  for (auto& [key, known] : found_) known.is_used = false;
}

}  // namespace pmu
