#include "captures/stat/task_counters.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>

#include "base/os/process.h"
#include "captures/file/host.h"
#include "captures/stat/task_group.h"
#include "captures/stat/task_sample.h"
#include "perf/counters/attributes.h"
#include "perf/counters/probe.h"
#include "perf/events/generic_events.h"
#include "perf/events/host_names.h"
#include "perf/events/task_plan.h"
#include "perf/events/units.h"
#include "perf/metrics/metric_plan.h"

namespace pmu {
namespace {

bool may_count_only_user_space(pid_t process) {
  GroupMember clock{.spec = {.type = PERF_TYPE_SOFTWARE}};
  const auto refusal = TaskGroup{}.open({&clock, 1}, process);
  if (!refusal || refusal->error_number != EACCES) return false;
  clock.spec.exclude = {.kernel = true, .hypervisor = true};
  return !TaskGroup{}.open({&clock, 1}, process);
}

/// Returns the events that now count less than was asked.
std::set<std::string> leave_out_kernel(Plan& plan) {
  std::set<std::string> narrowed;
  for (PlannedGroup& group : plan.groups) {
    for (GroupMember& member : group.members) {
      PlannedEvent& event = plan.events[member.event];
      Exclusions& exclude = member.spec.exclude;
      if (exclude.user || exclude.kernel) continue;
      exclude.kernel = exclude.hypervisor = true;
      if (occurs_only_in_kernel(attributes_of(member.spec))) {
        event.problem = {.reason = Reason::kPermission,
                         .what = "cannot count " + event.label,
                         .cause = "it occurs only in the kernel, so in user space it would read 0",
                         .remedy = "run as root, or set kernel.perf_event_paranoid to 1"};
      } else if (!is_clock(member.spec)) {
        // The kernel's clocks ignore what is excluded.
        narrowed.insert(event.label);
      }
    }
    std::erase_if(group.members, [&](const GroupMember& member) {
      return plan.events[member.event].problem.has_value();
    });
  }
  return narrowed;
}

/// A task's software events run on every CPU, so beside a part for one kind of core they would
/// count twice.
void drop_software_parts(Plan& plan) {
  std::set<std::size_t> on_pmu;
  for (const PlannedGroup& group : plan.groups) {
    if (std::ranges::any_of(group.members, needs_pmu)) on_pmu.insert(group.request);
  }
  std::erase_if(plan.groups, [&](const PlannedGroup& group) {
    return on_pmu.contains(group.request) && std::ranges::none_of(group.members, needs_pmu);
  });
}

/// `duration_time` needs no counter here, and so no privilege. Returns its labels.
std::vector<std::string> take_wall_clocks(std::vector<GroupRequest>& groups) {
  std::vector<std::string> labels;
  for (GroupRequest& group : groups) {
    std::erase_if(group.events, [&](const EventRequest& event) {
      if (!is_wall_time(event.name)) return false;
      if (std::ranges::count(labels, event.label) == 0) labels.push_back(event.label);
      return true;
    });
  }
  std::erase_if(groups, [](const GroupRequest& group) {
    return group.events.empty() && group.profile.empty();
  });
  return labels;
}

/// A typing error is better found before the command has run.
Result<> refuse_unknown_names(const RecordProgress& progress) {
  for (const EventStatus& event : progress.events) {
    if (event.problem && event.problem->reason == Reason::kUnknownEvent && event.profile.empty())
      return *event.problem;
  }
  for (const HostMetric& metric : progress.metrics) {
    if (metric.problem && metric.problem->reason == Reason::kUnknownEvent) return *metric.problem;
  }
  return {};
}

Error first_problem(const RecordProgress& progress) {
  for (const HostMetric& metric : progress.metrics) {
    if (metric.problem) return *metric.problem;
  }
  for (const EventStatus& event : progress.events) {
    if (event.problem) return *event.problem;
  }
  return {.what = "there is nothing to count", .remedy = "name an event with -e"};
}

Result<std::vector<TaskGroup>> open_task_groups(const Plan& plan, pid_t process,
                                                const HostFacts& facts) {
  std::vector<TaskGroup> groups;
  for (const PlannedGroup& group : plan.groups) {
    if (const auto refusal = groups.emplace_back().open(group.members, process)) {
      const GroupMember& member = group.members[refusal->member];
      return explain_refusal(plan.events[member.event].label, member.spec, group.cpus.front(),
                             refusal->error_number, facts);
    }
  }
  return groups;
}

class TaskCounters final : public RecordBackend {
 public:
  TaskCounters(TaskRequest request, Plan plan, std::vector<TaskGroup> groups,
               std::vector<std::string> wall_clocks, RecordProgress progress)
      : request_(std::move(request)),
        plan_(std::move(plan)),
        groups_(std::move(groups)),
        wall_clocks_(std::move(wall_clocks)),
        progress_(std::move(progress)) {}

  Result<> start() override {
    started_ = read_at_ = Clock::now();
    start_ns_ = unix_time_ns();
    return {};
  }

  Result<RecordProgress> poll() override {
    const Duration elapsed = Clock::now() - started_;
    if (request_.duration && elapsed >= *request_.duration) return finish(-1);
    const auto& interval = request_.interval;
    if (interval && !progress_.ended && elapsed / *interval > (read_at_ - started_) / *interval)
      read();
    return progress_;
  }

  Result<RecordProgress> finish(int /*cancel*/) override {
    if (!std::exchange(progress_.ended, true)) read();
    return progress_;
  }

  Result<std::vector<Sample>> take_samples() override { return std::exchange(samples_, {}); }

 private:
  void read() {
    std::vector<std::optional<Interval>> readings;
    readings.reserve(groups_.size());
    for (TaskGroup& group : groups_) readings.push_back(group.read());
    Sample& sample = samples_.emplace_back(task_sample(plan_, readings));
    const Instant now = Clock::now();
    sample.interval_ns = std::chrono::nanoseconds{now - std::exchange(read_at_, now)}.count();
    sample.time_ns = start_ns_ + std::chrono::nanoseconds{now - started_}.count();
    for (const std::string& label : wall_clocks_)
      sample.values.emplace_back(label, sample.interval_ns);
  }

  TaskRequest request_;
  Plan plan_;
  std::vector<TaskGroup> groups_;
  std::vector<std::string> wall_clocks_;
  RecordProgress progress_;
  Instant started_;
  Instant read_at_;
  std::int64_t start_ns_ = 0;
  std::vector<Sample> samples_;
};

}  // namespace

Result<TaskCounting> count_task(TaskRequest request, const HostSettings& host) {
  raise_descriptor_limit();
  const auto topology = read_topology(host.paths.sysfs);
  PMU_TRY(topology);
  const Catalog catalog = read_catalog(host.paths, host.cpuid, *topology);
  const HostFacts facts = read_host_facts(catalog, host.paths.procfs);
  const bool only_user_space = may_count_only_user_space(request.process);
  const auto try_on_task = [&](std::span<const GroupMember> members, const CpuList& cpus) {
    return Trial{cpus.front(), TaskGroup{}.open(members, request.process)};
  };
  const auto try_for_metric = [&](std::span<const GroupMember> members, const CpuList& cpus) {
    std::vector<GroupMember> allowed(members.begin(), members.end());
    for (GroupMember& member : allowed) member.spec.exclude.kernel |= only_user_space;
    return try_on_task(allowed, cpus);
  };

  CountingSettings& counting = request.counting;
  std::vector<std::string> wall_clocks = take_wall_clocks(counting.groups);
  const MetricPlan metrics =
      plan_metrics(catalog, host.paths, counting.metrics, counting.groups, try_for_metric);
  Plan plan = make_task_plan(catalog, metrics.groups);
  RecordProgress progress{.metrics = metrics.metrics};
  if (only_user_space) {
    progress.user_space_only = leave_out_kernel(plan);
    progress.warnings.push_back(
        fmt::format("counting user space only, since kernel.perf_event_paranoid is {}; run as root "
                    "or set it to 1 to count the kernel too",
                    facts.paranoid.value_or(2)));
  }
  probe(plan, facts, try_on_task);
  drop_software_parts(plan);
  Subject command;
  for (const PlannedEvent& event : plan.events) {
    progress.events.push_back({Scope::kCore, event.label, event.profile, event.problem});
    if (std::ranges::any_of(event.encodings, is_clock))
      command.units[event.label] = {std::string{kSecondsUnit}, kSecondsPerClockCount};
  }
  progress.subjects = {command};
  PMU_TRY(refuse_unknown_names(progress));

  TaskCounting counted;
  if (std::ranges::count(metrics.groups, Scope::kUncore, &GroupRequest::scope) > 0)
    counted.for_sockets = counting;
  if (counted.for_sockets && plan.events.empty() && wall_clocks.empty()) return counted;
  if (!counted.for_sockets && plan.groups.empty() && wall_clocks.empty())
    return first_problem(progress);
  auto groups = open_task_groups(plan, request.process, facts);
  PMU_TRY(groups);
  counted.source =
      std::make_unique<TaskCounters>(std::move(request), std::move(plan), *std::move(groups),
                                     std::move(wall_clocks), std::move(progress));
  return counted;
}

}  // namespace pmu
