#include "monitor/counters.h"

#include <algorithm>

#include "counters/probe.h"
#include "os/process.h"

namespace pmu {
namespace {

Layout layout_of(const Plan& plan, const Engine& engine, bool per_cpu) {
  std::vector<GroupShape> shapes;
  shapes.reserve(engine.groups().size());
  for (const PlannedGroup& group : engine.groups()) {
    shapes.push_back({.cpus = group.cpus, .events = plan.labels_of(group)});
  }
  return Layout{std::move(shapes), per_cpu};
}

/// One line a problem, naming all the events that share it.
void log_problems(const std::vector<EventStatus>& statuses, const Log& log) {
  std::map<std::string, std::string> labels_by_problem;
  for (const EventStatus& status : statuses) {
    if (!status.problem) continue;
    std::string& labels = labels_by_problem[status.problem->message()];
    labels.append(labels.empty() ? "" : " ").append(status.label);
  }
  for (const EventStatus& status : statuses) {
    if (!status.problem) continue;
    if (const auto labels = labels_by_problem.extract(status.problem->message())) {
      log.write(
          LogLevel::kWarn, *status.problem,
          {{"event", labels.mapped()}, {"reason", std::string{name_of(status.problem->reason)}}});
    }
  }
}

template <typename Read>
auto timed(bool success, Read read) {
  const Instant start = Clock::now();
  ScopeReading<decltype(read())> reading{.success = success, .values = read()};
  reading.duration = Clock::now() - start;
  return reading;
}

}  // namespace

Counters::Counters(const CountingSettings& counting, const HostSettings& host, const Log& log)
    : enabled_(host.scopes), only_inexact_ratios_(counting.only_inexact_ratios) {
  if (!enabled_.core && !enabled_.uncore) return;
  raise_descriptor_limit();
  const auto topology = read_topology(host.paths.sysfs);
  const Catalog catalog = read_catalog(host.paths, host.cpuid, topology ? *topology : Topology{});
  if (enabled_.core) core_plan_ = make_plan(catalog, Scope::kCore, counting.groups);
  if (enabled_.uncore) uncore_plan_ = make_plan(catalog, Scope::kUncore, counting.groups);

  if (topology) {
    const HostFacts facts = read_host_facts(catalog, host.paths.procfs);
    probe(core_plan_, facts);
    probe(uncore_plan_, facts);
    uncore_.emplace(uncore_plan_, *topology, facts);
    if (const auto started = start_core(counting, host, log); !started) {
      core_plan_.abandon(started.error());
      healthy_.core = false;
    }
  } else {
    healthy_ = {.core = core_plan_.events.empty(), .uncore = uncore_plan_.events.empty()};
    for (Plan* plan : {&core_plan_, &uncore_plan_}) {
      for (PlannedEvent& event : plan->events) event.problem = topology.error();
    }
  }
  log_problems(statuses(), log);
}

Result<> Counters::start_core(const CountingSettings& counting, const HostSettings& host,
                              const Log& log) {
  if (core_plan_.groups.empty()) return {};
  const auto hierarchy = find_hierarchy(host.paths);
  PMU_TRY(hierarchy);
  auto engine = create_engine(
      core_plan_.groups, *hierarchy, host.paths.procfs,
      {.choice = host.engine, .max_open_events = host.max_open_events, .budget = counting.budget},
      log);
  PMU_TRY(engine);
  Layout layout = layout_of(core_plan_, **engine, counting.per_cpu);
  roster_.emplace(*std::move(engine), std::move(layout), counting.cgroups, log);

  log.write(LogLevel::kInfo, "counting cgroups",
            {{"engine", std::string{roster_->engine().name()}},
             {"hierarchy", hierarchy->root},
             {"version", std::to_string(hierarchy->version)},
             {"cgroups", std::to_string(roster_->census().counted)}});
  if (!hierarchy->open({.id = kMachineRoot, .path = "/"})) {
    log.write(LogLevel::kWarn, "only part of the cgroup tree is visible, so / is not the machine",
              {{"remedy", "mount the host's /sys/fs/cgroup and name it with --path.cgroupfs"}});
  }
  return {};
}

void Counters::attend() {
  if (roster_) roster_->attend();
}

Snapshot Counters::read(Scopes scopes) {
  // A cgroup that was made or removed before the request shows as such.
  attend();
  Snapshot snapshot{.events = statuses(), .only_inexact_ratios = only_inexact_ratios_};
  if (scopes.core && enabled_.core) {
    snapshot.core = timed(healthy_.core, [&] { return roster_ ? roster_->read() : CgroupTable{}; });
  }
  if (scopes.uncore && enabled_.uncore) {
    snapshot.uncore = timed(healthy_.uncore, [&] {
      return uncore_ ? uncore_->read(Clock::now()) : std::vector<UncoreSeries>{};
    });
  }
  if (roster_) {
    snapshot.engine = roster_->engine().name();
    snapshot.hook = roster_->engine().hook_statistics();
    snapshot.cgroups = roster_->census();
  }
  return snapshot;
}

std::vector<EventStatus> Counters::statuses() const {
  std::vector<EventStatus> statuses;
  for (const Scope scope : {Scope::kCore, Scope::kUncore}) {
    const auto failure = scope == Scope::kCore && roster_ ? roster_->total_failure() : std::nullopt;
    for (const PlannedEvent& event : plan(scope).events) {
      statuses.push_back({.scope = scope,
                          .label = event.label,
                          .profile = event.profile,
                          .problem = event.problem ? event.problem : failure});
    }
  }
  return statuses;
}

}  // namespace pmu
