#include "perf/events/task_plan.h"

#include <set>

#include "perf/events/host_names.h"

namespace pmu {

Plan make_task_plan(const Catalog& catalog, std::span<const GroupRequest> requests) {
  // Planned without their CPUs, or they would divide the groups that they are in.
  std::vector<GroupRequest> anywhere;
  std::set<std::string> confined;
  std::size_t room = kMaxEvents;
  for (const GroupRequest& group : requests) {
    for (EventRequest& event : anywhere.emplace_back(expand_globs(catalog, group, room)).events) {
      if (!event.name.cpus.empty()) confined.insert(event.label);
      event.name.cpus.clear();
    }
  }
  Plan plan = make_plan(catalog, Scope::kCore, anywhere);
  for (PlannedEvent& event : plan.events) {
    if (!confined.contains(event.label)) continue;
    event.problem = {.reason = Reason::kNotSupported,
                     .what = "cannot count " + event.label,
                     .cause = "it has cpu=, and a task's counters follow it to every CPU",
                     .remedy = "drop that term, or count a cgroup"};
  }
  for (PlannedGroup& group : plan.groups) {
    std::erase_if(group.members, [&](const GroupMember& member) {
      return confined.contains(plan.events[member.event].label);
    });
  }
  std::erase_if(plan.groups, [](const PlannedGroup& group) { return group.members.empty(); });
  return plan;
}

}  // namespace pmu
