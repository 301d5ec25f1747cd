#include "infiniband/rdma/network_namespace.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/mount.h>
#include <sched.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <cerrno>

#include "base/os/files.h"

namespace pmu {
namespace {

Error cannot_open_namespace(const std::string& file) {
  const int error_number = errno;
  // The kernel refuses the link of a process that has just ended as it does for lack of rights.
  const bool has_ended = error_number == ESRCH ||
                         (error_number == EACCES && !path_exists(file.substr(0, file.rfind('/'))));
  return errno_error(
      "cannot open " + file, has_ended ? ENOENT : error_number,
      "start the exporter with CAP_SYS_PTRACE, and let AppArmor or SELinux allow it");
}

}  // namespace

RdmaNamespaceMode read_rdma_namespace_mode(const std::string& sysfs) {
  if (!path_exists(sysfs + "/module/ib_core")) return RdmaNamespaceMode::kNone;
  // It follows `rdma system set netns`.
  const auto is_shared = read_value(sysfs + "/module/ib_core/parameters/netns_mode");
  return is_shared == "N" ? RdmaNamespaceMode::kExclusive : RdmaNamespaceMode::kShared;
}

Result<NetworkNamespace> NetworkNamespace::of_process(const std::string& procfs,
                                                      std::string_view pid) {
  std::string file = fmt::format("{}/{}/ns/net", procfs, pid);
  struct stat status{};
  if (::stat(file.c_str(), &status) != 0) return cannot_open_namespace(file);
  return NetworkNamespace{std::move(file), status.st_ino};
}

Result<> NetworkNamespace::enter() const {
  struct stat status{};
  if (::stat("/proc/thread-self/ns/net", &status) == 0 && status.st_ino == inode) return {};
  return enter_anew();
}

Result<> NetworkNamespace::enter_anew() const {
  struct stat status{};
  const Fd target{::open(file.c_str(), O_RDONLY | O_CLOEXEC)};
  if (!target) return cannot_open_namespace(file);
  if (::fstat(target.get(), &status) != 0 || status.st_ino != inode) {
    return Error{.reason = Reason::kNotFound, .what = file + " is now another namespace"};
  }
  if (::setns(target.get(), CLONE_NEWNET) == 0) return {};
  const int error_number = errno;
  return errno_error("cannot enter a network namespace", error_number,
                     "start the exporter with CAP_SYS_ADMIN; under systemd, also set "
                     "RestrictNamespaces=net");
}

Result<Fd> mount_private_sysfs() {
  const Fd context{static_cast<int>(::syscall(__NR_fsopen, "sysfs", FSOPEN_CLOEXEC))};
  if (context &&
      ::syscall(__NR_fsconfig, context.get(), FSCONFIG_CMD_CREATE, nullptr, nullptr, 0) == 0) {
    const long mount = ::syscall(__NR_fsmount, context.get(), FSMOUNT_CLOEXEC, MOUNT_ATTR_RDONLY);
    if (mount >= 0) return Fd{static_cast<int>(mount)};
  }
  const int error_number = errno;
  return errno_error("cannot mount the sysfs of a network namespace", error_number,
                     "start the exporter with CAP_SYS_ADMIN, and let the seccomp profile or "
                     "SystemCallFilter= allow fsopen, fsconfig and fsmount");
}

}  // namespace pmu
