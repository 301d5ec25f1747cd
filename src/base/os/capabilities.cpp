#include "base/os/capabilities.h"

#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>

namespace pmu {
namespace {

using KernelSets = std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3>;

bool exchange_sets(long call, KernelSets& sets) {
  __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3};
  return ::syscall(call, &header, sets.data()) == 0;
}

Error refused(const char* call) {
  const int error_number = errno;
  return errno_error("cannot give up privileges", error_number,
                     std::string{"let the seccomp profile allow "} + call);
}

}  // namespace

CapabilitySet needed_capabilities(CapabilitySet held, Duties duties) {
  CapabilitySet needed;
  needed.set(CAP_PERFMON).set(CAP_BPF).set(CAP_DAC_READ_SEARCH);
  // Each of these two also stands in for the narrower ones.
  needed[CAP_SYS_ADMIN] =
      duties.paranoid || duties.enters_namespaces || !held[CAP_PERFMON] || !held[CAP_BPF];
  needed[CAP_DAC_OVERRIDE] = duties.writes_for_others || !held[CAP_DAC_READ_SEARCH];
  needed[CAP_SYS_PTRACE] = duties.reads_environments || duties.enters_namespaces;
  return needed & held;
}

Result<CapabilitySet> held_capabilities() {
  KernelSets sets{};
  if (!exchange_sets(SYS_capget, sets)) return refused("capget");
  return CapabilitySet{std::uint64_t{sets[1].permitted} << 32 | sets[0].permitted};
}

Result<> keep_only(CapabilitySet kept) {
  if (::prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) != 0) return refused("prctl");
  // This takes CAP_SETPCAP. Without it, no-new-privileges keeps the bounding set out of reach.
  for (std::size_t number = 0; number < kept.size(); ++number) {
    if (!kept[number]) ::prctl(PR_CAPBSET_DROP, number, 0L, 0L, 0L);
  }
  KernelSets sets{};
  if (!exchange_sets(SYS_capget, sets)) return refused("capget");
  bool changed = false;
  for (std::size_t half = 0; half < sets.size(); ++half) {
    auto& set = sets.at(half);
    const auto mask = static_cast<std::uint32_t>(kept.to_ullong() >> 32 * half);
    changed = changed || (set.permitted & ~mask) != 0 || set.inheritable != 0;
    // With nothing inheritable, the kernel empties the ambient set too.
    set = {.effective = set.effective & mask, .permitted = set.permitted & mask, .inheritable = 0};
  }
  if (changed && !exchange_sets(SYS_capset, sets)) return refused("capset");
  return {};
}

std::string capability_names(CapabilitySet capabilities) {
  constexpr std::array kNames{std::pair{CAP_PERFMON, "CAP_PERFMON"},
                              std::pair{CAP_BPF, "CAP_BPF"},
                              std::pair{CAP_SYS_ADMIN, "CAP_SYS_ADMIN"},
                              std::pair{CAP_DAC_READ_SEARCH, "CAP_DAC_READ_SEARCH"},
                              std::pair{CAP_DAC_OVERRIDE, "CAP_DAC_OVERRIDE"},
                              std::pair{CAP_SYS_PTRACE, "CAP_SYS_PTRACE"}};
  std::string names;
  for (const auto& [number, name] : kNames) {
    if (capabilities[number]) names.append(names.empty() ? "" : " ").append(name);
  }
  return names.empty() ? "none" : names;
}

}  // namespace pmu
