#include "counting/monitor/host_plans.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "perf/counters/probe.h"
#include "perf/metrics/metric_plan.h"

namespace pmu {
namespace {

void leave_out_hardware(HostPlans& plans, const std::string& pause_file) {
  const Error paused{.reason = Reason::kPaused,
                     .what = "the hardware counters are released",
                     .cause = pause_file + " exists",
                     .remedy = "remove it to resume"};
  plans.uncore.abandon(paused);
  plans.after_pause = plans.core.groups;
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

/// The kernel reads an uncore PMU through one CPU of its choice. The whole socket goes, because the
/// sum of its other PMUs would look complete.
void leave_out_excluded_sockets(Plan& plan, const Topology& topology, const CpuList& excluded) {
  std::map<std::optional<int>, int> readers;
  for (const PlannedGroup& group : plan.groups) {
    for (const int cpu : group.cpus) {
      if (std::ranges::binary_search(excluded, cpu)) readers.emplace(topology.socket_of(cpu), cpu);
    }
  }
  for (PlannedGroup& group : plan.groups) {
    std::erase_if(group.cpus, [&](int cpu) {
      const auto reader = readers.find(topology.socket_of(cpu));
      if (reader == readers.end()) return false;
      for (const GroupMember& member : group.members) {
        plan.events[member.event].problem = {
            .reason = Reason::kWrongState,
            .what = fmt::format("cannot count the socket of CPU {}", reader->second),
            .cause = "the kernel reads it through that CPU, which is in core.exclude_cpus",
            .remedy = "leave that CPU out of the list"};
      }
      return true;
    });
  }
  std::erase_if(plan.groups, [](const PlannedGroup& group) { return group.cpus.empty(); });
}

/// Leaves in the catalog only the CPUs that are counted.
Plan plan_core(Catalog& catalog, std::span<const GroupRequest> groups, const CpuList& excluded) {
  Plan on_all = make_plan(catalog, Scope::kCore, groups);
  if (excluded.empty()) return on_all;
  catalog.online = without(catalog.online, excluded);
  Plan plan = make_plan(catalog, Scope::kCore, groups);
  for (PlannedEvent& event : plan.events) {
    const auto same = std::ranges::find(on_all.events, event.label, &PlannedEvent::label);
    if (!event.problem || same == on_all.events.end() || same->problem) continue;
    event.problem = {.reason = Reason::kWrongState,
                     .what = "cannot count " + event.label,
                     .cause = "every CPU that has it is in core.exclude_cpus",
                     .remedy = "leave one of them out of the list"};
  }
  return plan;
}

void give_every_event(Plan& plan, const Error& problem) {
  plan.groups.clear();
  for (PlannedEvent& event : plan.events) event.problem = problem;
}

}  // namespace

HostPlans plan_for_host(const CountingSettings& counting, const HostSettings& host, bool paused) {
  HostPlans plans;
  if (!host.scopes.core && !host.scopes.uncore && !host.scopes.scheduler) return plans;
  const auto topology = read_topology(host.paths.sysfs);
  Catalog catalog = read_catalog(host.paths, host.cpuid, topology ? *topology : Topology{});
  catalog.allows_breakpoints = host.allows_breakpoints;
  plans.excluded = counting.excluded.cpus(host.paths.sysfs);
  const auto try_where_allowed = [&](std::span<const GroupMember> members, const CpuList& cpus) {
    const CpuList allowed = without(cpus, plans.excluded);
    return allowed.empty() ? Trial{} : try_on_kernel(members, {allowed.front()});
  };
  const MetricPlan metrics =
      plan_metrics(catalog, host.paths, counting.metrics, counting.groups, try_where_allowed);
  plans.formulas = std::make_shared<HostMetrics>(metrics);
  if (host.scopes.uncore) plans.uncore = make_plan(catalog, Scope::kUncore, metrics.groups);
  if (host.scopes.core) plans.core = plan_core(catalog, metrics.groups, plans.excluded);

  if (!topology) {
    give_every_event(plans.core, topology.error());
    give_every_event(plans.uncore, topology.error());
    return plans;
  }
  if (catalog.online.empty()) {
    give_every_event(plans.core, {.reason = Reason::kInvalidInput,
                                  .what = "cannot count on any CPU",
                                  .cause = "core.exclude_cpus has every online CPU",
                                  .remedy = "leave at least one out of it"});
  }
  leave_out_excluded_sockets(plans.uncore, *topology, plans.excluded);
  plans.topology = *topology;
  plans.facts = read_host_facts(catalog, host.paths.procfs);
  probe(plans.core, plans.facts);
  probe(plans.uncore, plans.facts);
  if (paused) leave_out_hardware(plans, host.pause_file);
  return plans;
}

}  // namespace pmu
