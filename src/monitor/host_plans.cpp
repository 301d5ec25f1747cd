#include "monitor/host_plans.h"

#include <algorithm>

#include "counters/probe.h"

namespace pmu {
namespace {

void leave_out_hardware(HostPlans& plans, const std::string& pause_file) {
  const Error paused{.reason = Reason::kPaused,
                     .what = "the hardware counters are released",
                     .cause = pause_file + " exists",
                     .remedy = "remove it to resume"};
  plans.uncore.abandon(paused);
  for (PlannedGroup& group : plans.core.groups) {
    for (const GroupMember& member : group.members) {
      if (needs_pmu(member)) plans.core.events[member.event].problem = paused;
    }
    std::erase_if(group.members, needs_pmu);
  }
  std::erase_if(plans.core.groups, [](const PlannedGroup& group) {
    return std::ranges::none_of(group.members, &GroupMember::reported);
  });
}

}  // namespace

HostPlans plan_for_host(const CountingSettings& counting, const HostSettings& host, bool paused) {
  HostPlans plans;
  if (!host.scopes.core && !host.scopes.uncore) return plans;
  const auto topology = read_topology(host.paths.sysfs);
  const Catalog catalog = read_catalog(host.paths, host.cpuid, topology ? *topology : Topology{});
  if (host.scopes.core) plans.core = make_plan(catalog, Scope::kCore, counting.groups);
  if (host.scopes.uncore) plans.uncore = make_plan(catalog, Scope::kUncore, counting.groups);

  if (!topology) {
    for (Plan* plan : {&plans.core, &plans.uncore}) {
      for (PlannedEvent& event : plan->events) event.problem = topology.error();
    }
    return plans;
  }
  plans.topology = *topology;
  plans.facts = read_host_facts(catalog, host.paths.procfs);
  probe(plans.core, plans.facts);
  probe(plans.uncore, plans.facts);
  if (paused) leave_out_hardware(plans, host.pause_file);
  return plans;
}

}  // namespace pmu
