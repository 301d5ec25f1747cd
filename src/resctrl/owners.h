#pragma once

#include <sys/types.h>

#include <map>

#include "cgroups/directory/selected_cgroups.h"

namespace pmu::resctrl {

/// A cgroup, with those below it whose threads belong in the same monitoring group. resctrl has no
/// nesting, so each thread has one owner.
struct Owner {
  std::string path;
  /// A selected container, job, service, machine or pod. The threads of any other owner belong in
  /// no group of ours.
  bool is_workload = false;
  /// The workload that it lies in, or 0.
  CgroupId parent = 0;
  /// Its own is the first.
  std::vector<std::string> directories;
  /// Only a workload has one.
  std::shared_ptr<const Identity> identity;
};

using Owners = std::map<CgroupId, Owner>;

Owners find_owners(SelectedCgroups& cgroups);

/// Sorted. 0 stands for those that this process's pid namespace hides.
std::vector<pid_t> list_threads(const Owner& owner, int cgroup_version);
std::vector<pid_t> list_processes(const Owner& owner);

/// On cgroup v1, whose tree may have no account of it, this is the time of these threads.
Duration cpu_time_of(const Owner& owner, int cgroup_version, std::span<const pid_t> threads,
                     const std::string& procfs);

}  // namespace pmu::resctrl
