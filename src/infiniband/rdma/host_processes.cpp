#include "infiniband/rdma/host_processes.h"

#include <sys/stat.h>

#include <algorithm>

#include "base/os/files.h"
#include "base/text.h"

namespace pmu {

Result<> require_host_processes(const std::string& procfs, const std::string& cgroup_root) {
  // PROC_PID_INIT_INO
  constexpr ino_t kFirstPidNamespace = 0xEFFFFFFC;
  struct stat status{};
  if (::stat("/proc/self/ns/pid", &status) != 0 || status.st_ino == kFirstPidNamespace) return {};
  // cgroup v2 lists a process of another pid namespace as 0.
  const auto listed = read_file(cgroup_root + "/cgroup.procs", 0);
  const bool some_are_hidden = listed && std::ranges::count(words(*listed), "0") > 0;
  const bool has_own_init = read_value(procfs + "/1/cgroup") == read_value("/proc/self/cgroup");
  if (!some_are_hidden && !has_own_init) return {};
  return Error{.reason = Reason::kPermission,
               .what = "cannot tell which workload uses RDMA",
               .cause = "the exporter is not in the host's pid namespace",
               .remedy = "set hostPID: true, or run the container with --pid=host"};
}

}  // namespace pmu
