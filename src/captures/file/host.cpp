#include "captures/file/host.h"

#include <sys/utsname.h>

#include <chrono>
#include <cstdlib>

#include "base/os/cpu_identity.h"
#include "base/os/topology.h"

namespace pmu {

std::string host_name() {
  if (const char* node = std::getenv("NODE_NAME"); node != nullptr && *node != '\0') return node;
  utsname system{};
  return ::uname(&system) == 0 ? system.nodename : "";
}

CaptureHost describe_host(const HostPaths& paths) {
  const CpuIdentity cpu = read_cpu_identity(paths);
  CaptureHost host{.name = host_name(),
                   .cpu_vendor = cpu.vendor,
                   .cpu_model = cpu.model,
                   .cpuid = cpu.cpuid,
                   .virtualized = cpu.virtualized};
  if (utsname system{}; ::uname(&system) == 0) {
    host.kernel = system.release;
    host.architecture = system.machine;
  }
  if (const auto online = read_online_cpus(paths.sysfs)) host.cpus = online->size();
  return host;
}

std::int64_t unix_time_ns() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace pmu
