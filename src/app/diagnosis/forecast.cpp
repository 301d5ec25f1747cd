#include "app/diagnosis/forecast.h"

#include "base/os/process.h"
#include "perf/events/generic_events.h"
#include "perf/metrics/grouping.h"

namespace pmu {
namespace {

// The root needs no cgroup events, so it takes a second cgroup to show that they work.
constexpr std::size_t kTrialCgroups = 2;

void size_up(Forecast& forecast, const Snapshot& snapshot) {
  const CgroupCounts cgroup_counts = snapshot.cgroups.value_or(CgroupCounts{});
  forecast.selected_cgroups = cgroup_counts.counted;
  for (const auto& [reason, count] : cgroup_counts.dropped) {
    if (reason == Reason::kTooDeep) continue;
    forecast.selected_cgroups += count;
    if (reason != Reason::kCgroupsMax && reason != Reason::kDescriptorLimit) {
      forecast.refused_cgroups += count;
    }
  }

  if (forecast.engine == "per-cgroup") {
    for (const PlannedGroup& group : forecast.core.groups) {
      forecast.descriptors_per_cgroup += group.members.size() * group.cpus.size();
    }
  }
  forecast.descriptors =
      count_open_descriptors().value_or(0) +
      (forecast.cgroups() - cgroup_counts.counted) * forecast.descriptors_per_cgroup;

  if (snapshot.core && snapshot.core->values.columns) {
    const std::size_t families = snapshot.only_inexact_ratios ? 1 : 2;
    forecast.series = families * snapshot.core->values.columns->size() * forecast.cgroups();
  }
  if (snapshot.uncore) forecast.series += 2 * snapshot.uncore->values.size();
}

/// Asks for the shared engine by name, so that its error is not only logged.
std::optional<Error> try_shared_engine(const Forecast& forecast, const CountingSettings& trial,
                                       HostSettings host, const Log& log) {
  if (forecast.core.groups.empty()) return std::nullopt;
  host.engine = EngineChoice::kShared;
  host.scopes.uncore = false;
  const Counters counters{trial, host, log};
  if (counters.healthy()) return std::nullopt;
  const std::size_t counted = forecast.core.groups.front().members.front().event;
  return counters.plan(Scope::kCore).events.at(counted).problem;
}

}  // namespace

std::size_t counters_taken(const HostSurvey& survey, const PlannedGroup& group) {
  if (!std::ranges::binary_search(group.cpus, survey.first_cpu)) return 0;
  return std::ranges::count_if(group.members, [&](const GroupMember& member) {
    // The shares of Intel's slots are read from a register.
    if (&member != &group.members.front() && is_topdown_register(survey.cpu_pmus, member.spec))
      return false;
    return is_cpu_counter_type(member.spec.type) ||
           std::ranges::count(survey.cpu_pmus, member.spec.type, &Pmu::type) > 0;
  });
}

bool Forecast::any_event(Reason reason) const {
  return std::ranges::any_of(events, [&](const EventStatus& status) {
    return status.problem && status.problem->reason == reason;
  });
}

Forecast make_forecast(const CountingSettings& counting, const HostSettings& host,
                       const HostSurvey& survey, const Log& log) {
  CountingSettings trial = counting;
  trial.cgroups.max = std::min(counting.cgroups.max, kTrialCgroups);
  Forecast forecast{.max_cgroups = counting.cgroups.max, .max_open_events = host.max_open_events};
  {
    Counters counters{trial, host, log};
    const Snapshot snapshot = counters.read({});
    forecast.events = snapshot.events;
    forecast.metrics = snapshot.metrics;
    forecast.formulas = *snapshot.formulas;
    forecast.core = counters.plan(Scope::kCore);
    forecast.uncore = counters.plan(Scope::kUncore);
    forecast.healthy = counters.healthy();
    forecast.engine = snapshot.engine;
    forecast.waits = snapshot.waits;
    for (const PlannedGroup& group : forecast.core.groups) {
      forecast.counters_asked += counters_taken(survey, group);
    }
    size_up(forecast, snapshot);
  }
  if (host.engine == EngineChoice::kAuto && forecast.engine == "per-cgroup") {
    forecast.shared_engine_problem = try_shared_engine(forecast, trial, host, log);
  }
  return forecast;
}

}  // namespace pmu
