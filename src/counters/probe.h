#pragma once

#include <functional>

#include "counters/counter_group.h"
#include "counters/refusal.h"

namespace pmu {

/// Opens a group on each of the CPUs, only to see whether the kernel takes it.
struct Trial {
  int cpu = 0;
  std::optional<Refusal> refusal;
};
using TryGroup = std::function<Trial(std::span<const GroupMember> members, const CpuList& cpus)>;

Trial try_on_kernel(std::span<const GroupMember> members, const CpuList& cpus);

/// Leaves in the plan only what can be opened, and says of the other events why not. An event that
/// is refused leaves its group, which goes on without it. A group that does not fit is refused
/// whole: counting its members apart would not be what was asked.
void probe(Plan& plan, const HostFacts& host, const TryGroup& try_group = try_on_kernel);

}  // namespace pmu
