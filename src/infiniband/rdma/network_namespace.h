#pragma once

#include <cstdint>
#include <string>

#include "base/os/fd.h"
#include "base/result.h"

namespace pmu {

enum class RdmaNamespaceMode {
  /// The kernel's RDMA subsystem is not loaded.
  kNone,
  /// Every network namespace sees every device.
  kShared,
  /// A device is seen only in the one namespace that it is in.
  kExclusive,
};

RdmaNamespaceMode read_rdma_namespace_mode(const std::string& sysfs);

/// A way to a network namespace that does not keep it alive.
struct NetworkNamespace {
  /// A process's `ns/net`.
  std::string file;
  /// The kernel gives it to another namespace once this one is freed.
  std::uint64_t inode = 0;

  /// Each fails with `kNotFound` once the process has ended or left the namespace.
  static Result<NetworkNamespace> of_process(const std::string& procfs, std::string_view pid);
  /// Moves the calling thread there for good, so it is for a thread that soon ends. It needs no
  /// privilege if the thread is there already.
  Result<> enter() const;
  /// Even if the thread is there, which shows whether it has the privileges.
  Result<> enter_anew() const;
};

/// The sysfs of the calling thread's network namespace. It is attached nowhere, and ends with the
/// descriptor.
Result<Fd> mount_private_sysfs();

}  // namespace pmu
