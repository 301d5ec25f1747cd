#include "resctrl/owners.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "base/numbers.h"
#include "base/os/files.h"
#include "base/text.h"
#include "resctrl/filesystem.h"

namespace pmu::resctrl {
namespace {

bool can_be_workload(CgroupKind kind) {
  using enum CgroupKind;
  return kind == kContainer || kind == kJob || kind == kService || kind == kVm || kind == kPod;
}

std::vector<pid_t> list_in_each(const Owner& owner, std::string_view file) {
  std::vector<pid_t> all;
  for (const std::string& directory : owner.directories) {
    const std::vector<pid_t> some = read_thread_ids(fmt::format("{}/{}", directory, file));
    all.insert(all.end(), some.begin(), some.end());
  }
  std::ranges::sort(all);
  return all;
}

/// The word at `index` of a file, as a number.
std::int64_t number_in(const std::string& path, std::size_t index) {
  const std::string text = read_value(path).value_or("");
  const auto fields = words(text);
  return index < fields.size()
             ? static_cast<std::int64_t>(parse_unsigned(fields[index]).value_or(0))
             : 0;
}

}  // namespace

Owners find_owners(SelectedCgroups& cgroups) {
  std::vector<const SelectedCgroups::Entry*> parents_first;
  for (const auto& [id, entry] : cgroups.entries()) parents_first.push_back(&entry);
  std::ranges::stable_sort(parents_first, {},
                           [](const auto* entry) { return entry->cgroup->depth; });

  Owners owners;
  // For each cgroup that lies in a workload, the nearest.
  std::unordered_map<CgroupId, CgroupId> workloads;
  for (const SelectedCgroups::Entry* entry : parents_first) {
    const auto above = workloads.find(entry->cgroup->parent_id());
    const CgroupId parent = above == workloads.end() ? 0 : above->second;
    std::shared_ptr<const Identity> identity;
    if (entry->is_selected && can_be_workload(entry->kind))
      identity = cgroups.name(*entry).identity;
    // Only its name tells a sandbox from a container.
    const bool is_helper = (identity ? identity->kind : entry->kind) == CgroupKind::kHelper;
    if (is_helper) identity = nullptr;
    // A pod is the sum of its containers, and its helpers would cost it an id.
    const bool joins_parent = !identity && parent != 0 &&
                              (!is_helper || owners.at(parent).identity->kind != CgroupKind::kPod);
    const CgroupId id = joins_parent ? parent : entry->cgroup->id;
    Owner& owner = owners[id];
    if (!joins_parent) owner = {entry->path, identity != nullptr, parent, {}, identity};
    owner.directories.push_back(cgroups.hierarchy().directory_of(entry->path));
    if (owner.is_workload) workloads[entry->cgroup->id] = id;
  }
  return owners;
}

std::vector<pid_t> list_threads(const Owner& owner, int cgroup_version) {
  return list_in_each(owner, cgroup_version == 1 ? "tasks" : "cgroup.threads");
}

std::vector<pid_t> list_processes(const Owner& owner) {
  return list_in_each(owner, "cgroup.procs");
}

Duration cpu_time_of(const Owner& owner, int cgroup_version, std::span<const pid_t> threads,
                     const std::string& procfs) {
  // It begins with `usage_usec N`.
  if (cgroup_version == 2) {
    return std::chrono::microseconds{number_in(owner.directories.front() + "/cpu.stat", 1)};
  }
  Duration sum{};
  for (const pid_t thread : threads) {
    sum += Duration{number_in(fmt::format("{}/{}/schedstat", procfs, thread), 0)};
  }
  return sum;
}

}  // namespace pmu::resctrl
