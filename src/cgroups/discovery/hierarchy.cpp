#include "cgroups/discovery/hierarchy.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/os/files.h"
#include "base/text.h"

namespace pmu {
namespace {

bool is_within(std::string_view path, std::string_view directory) {
  return directory == "/" || path == directory ||
         (path.starts_with(directory) && path[directory.size()] == '/');
}

bool is_v1_with(const Mount& mount, std::string_view controller) {
  return mount.type == "cgroup" &&
         std::ranges::find(mount.options, controller) != mount.options.end();
}

bool is_v1_with_perf_event(const Mount& mount) {
  return is_v1_with(mount, "perf_event");
}

/// A controller that a v1 hierarchy holds is missing from the v2 tree, mounted here or not.
bool perf_event_is_on_v1(std::span<const Mount> mounts, std::string_view proc_cgroups) {
  for (const std::string_view line : split(proc_cgroups, '\n')) {
    const auto fields = words(line);
    if (fields.size() > 1 && fields[0] == "perf_event" && fields[1] != "0") return true;
  }
  return std::ranges::any_of(mounts, is_v1_with_perf_event);
}

/// How far below our namespace's root a mount starts. The host's tree, seen from a private cgroup
/// namespace, starts above it: `/../..`.
int depth_of(const Mount& mount) {
  int depth = 0;
  for (const std::string_view step : split(mount.root, '/')) {
    if (!step.empty()) depth += step == ".." ? -1 : 1;
  }
  return depth;
}

std::string place_of(const HostPaths& paths) {
  std::error_code unresolved;
  const std::string place = std::filesystem::canonical(paths.cgroupfs, unresolved);
  return unresolved ? paths.cgroupfs : place;
}

std::vector<Hierarchy> trees_for_slurm(const HostPaths& paths) {
  // slurmd prepares the freezer when it starts, and the next only with its first job.
  constexpr std::array kControllers{
      std::pair{Controller::kFreezer, "freezer"}, std::pair{Controller::kCpuacct, "cpuacct"},
      std::pair{Controller::kCpuset, "cpuset"}, std::pair{Controller::kMemory, "memory"}};
  const auto mounts =
      parse_mount_table(read_value(proc_file(paths.procfs, "self/mountinfo")).value_or(""));
  const std::string place = place_of(paths);
  std::vector<Hierarchy> trees;
  for (const auto& [controller, name] : kControllers) {
    for (const Mount& mount : mounts) {
      if (!is_v1_with(mount, name) || (!place.empty() && !is_within(mount.point, place))) continue;
      trees.push_back(
          {mount.point, 1, is_v1_with_perf_event(mount) ? Controller::kPerfEvent : controller});
    }
  }
  return trees;
}

}  // namespace

std::string Hierarchy::directory_of(const std::string& path) const {
  return path == "/" ? root : root + path;
}

Result<Fd> Hierarchy::open(const Cgroup& cgroup) const {
  auto directory = open_directory(directory_of(cgroup.path()));
  PMU_TRY(directory);
  struct stat status{};
  if (::fstat(directory->get(), &status) != 0 || status.st_ino != cgroup.id) {
    return Error{.reason = Reason::kNotFound, .what = cgroup.path() + " has been removed"};
  }
  return directory;
}

Result<Hierarchy> choose_hierarchy(std::span<const Mount> mounts, std::string_view proc_cgroups,
                                   const std::string& place) {
  const int version = perf_event_is_on_v1(mounts, proc_cgroups) ? 1 : 2;
  const Mount* widest = nullptr;
  for (const Mount& mount : mounts) {
    if (version == 1 ? !is_v1_with_perf_event(mount) : mount.type != "cgroup2") continue;
    if (!place.empty() && is_within(place, mount.point)) return Hierarchy{place, version};
    if (!place.empty() && !is_within(mount.point, place)) continue;
    if (widest == nullptr || depth_of(mount) < depth_of(*widest)) widest = &mount;
  }
  if (widest != nullptr) return Hierarchy{widest->point, version};
  return Error{.reason = Reason::kNotSupported,
               .what = "cannot count cgroups",
               .cause = fmt::format("the cgroup v{} tree that holds perf_event is not mounted{}{}",
                                    version, place.empty() ? "" : " at or below ", place),
               .remedy = "mount the host's /sys/fs/cgroup and name it with --path.cgroupfs"};
}

Result<Hierarchy> find_hierarchy(const HostPaths& paths) {
  const auto mountinfo = read_file(proc_file(paths.procfs, "self/mountinfo"));
  PMU_TRY(mountinfo);
  return choose_hierarchy(parse_mount_table(*mountinfo),
                          read_value(proc_file(paths.procfs, "cgroups")).value_or(""),
                          place_of(paths));
}

std::optional<Hierarchy> find_slurms_tree(const HostPaths& paths) {
  const auto is_slurms = [](const std::string& name) {
    return name == "slurm" || name.starts_with("slurm_");
  };
  for (const Hierarchy& tree : trees_for_slurm(paths)) {
    const auto names = list_directory(tree.root);
    if (names && std::ranges::any_of(*names, is_slurms)) return tree;
  }
  return std::nullopt;
}

}  // namespace pmu
