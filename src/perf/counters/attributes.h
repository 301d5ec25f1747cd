#pragma once

#include <linux/perf_event.h>

#include <span>

#include "perf/events/plan.h"

namespace pmu {

/// What the kernel is to count. How it is read and started is left to the caller.
inline perf_event_attr attributes_of(const EventSpec& spec) {
  perf_event_attr attributes{};
  attributes.size = sizeof attributes;
  attributes.type = spec.type;
  attributes.config = spec.config[0];
  attributes.config1 = spec.config[1];
  attributes.config2 = spec.config[2];
  attributes.exclude_user = spec.exclude.user;
  attributes.exclude_kernel = spec.exclude.kernel;
  attributes.exclude_hv = spec.exclude.hypervisor;
  attributes.exclude_host = spec.exclude.host;
  attributes.exclude_guest = spec.exclude.guest;
  attributes.exclude_idle = spec.exclude.idle;
  attributes.bp_type = spec.breakpoint_type;
  return attributes;
}

/// The kernel takes these from a group's leader alone, so it asks for what any member wants.
inline void lead(perf_event_attr& leader, std::span<const GroupMember> members) {
  for (const GroupMember& member : members) {
    if (member.spec.pinned) leader.pinned = true;
    if (member.spec.exclusive) leader.exclusive = true;
  }
}

/// Whether the event occurs only while the kernel runs, so that counting user space would give 0.
inline bool occurs_only_in_kernel(const perf_event_attr& attributes) {
  if (attributes.type == PERF_TYPE_TRACEPOINT) return true;
  return attributes.type == PERF_TYPE_SOFTWARE &&
         (attributes.config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
          attributes.config == PERF_COUNT_SW_CPU_MIGRATIONS ||
          attributes.config == PERF_COUNT_SW_CGROUP_SWITCHES);
}

}  // namespace pmu
