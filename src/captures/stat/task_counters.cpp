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

namespace pmu {
namespace {

bool may_count_only_user_space(pid_t process) {
  GroupMember clock{.spec = {.type = PERF_TYPE_SOFTWARE}};
  const auto refusal = TaskGroup{}.open({&clock, 1}, process);
  if (!refusal || refusal->error_number != EACCES) return false;
  clock.spec.exclude = {.kernel = true, .hypervisor = true};
  return !TaskGroup{}.open({&clock, 1}, process);
}

/// The kernel's clocks ignore what is excluded.
bool is_task_clock(const EventSpec& spec) {
  return spec.type == PERF_TYPE_SOFTWARE &&
         (spec.config[0] == PERF_COUNT_SW_TASK_CLOCK || spec.config[0] == PERF_COUNT_SW_CPU_CLOCK);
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
      } else if (!is_task_clock(member.spec)) {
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

class TaskCounters final : public RecordBackend {
 public:
  TaskCounters(TaskRequest request, Plan plan, std::vector<TaskGroup> groups,
               RecordProgress progress)
      : request_(std::move(request)),
        plan_(std::move(plan)),
        groups_(std::move(groups)),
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
  }

  TaskRequest request_;
  Plan plan_;
  std::vector<TaskGroup> groups_;
  RecordProgress progress_;
  Instant started_;
  Instant read_at_;
  std::int64_t start_ns_ = 0;
  std::vector<Sample> samples_;
};

}  // namespace

Result<std::unique_ptr<RecordBackend>> count_task(const TaskRequest& request,
                                                  const HostSettings& host) {
  raise_descriptor_limit();
  const auto topology = read_topology(host.paths.sysfs);
  PMU_TRY(topology);
  const Catalog catalog = read_catalog(host.paths, host.cpuid, *topology);
  const HostFacts facts = read_host_facts(catalog, host.paths.procfs);
  RecordProgress progress;
  Plan plan = make_plan(catalog, Scope::kCore, request.counting.groups);
  if (may_count_only_user_space(request.process)) {
    progress.user_space_only = leave_out_kernel(plan);
    progress.warnings.push_back(
        fmt::format("counting user space only, since kernel.perf_event_paranoid is {}; run as root "
                    "or set it to 1 to count the kernel too",
                    facts.paranoid.value_or(2)));
  }
  probe(plan, facts, [&](std::span<const GroupMember> members, const CpuList& cpus) {
    return Trial{cpus.front(), TaskGroup{}.open(members, request.process)};
  });
  drop_software_parts(plan);

  for (const PlannedEvent& event : plan.events) {
    if (event.problem && event.problem->reason == Reason::kUnknownEvent && event.profile.empty())
      return *event.problem;
    progress.events.push_back({Scope::kCore, event.label, event.profile, event.problem});
  }
  if (plan.groups.empty()) {
    if (!plan.events.empty() && plan.events.front().problem) return *plan.events.front().problem;
    return Error{.what = "there is nothing to count", .remedy = "name an event with -e"};
  }
  std::vector<TaskGroup> groups;
  for (const PlannedGroup& group : plan.groups) {
    if (const auto refusal = groups.emplace_back().open(group.members, request.process)) {
      const GroupMember& member = group.members[refusal->member];
      return explain_refusal(plan.events[member.event].label, member.spec, group.cpus.front(),
                             refusal->error_number, facts);
    }
  }
  return std::unique_ptr<RecordBackend>{std::make_unique<TaskCounters>(
      request, std::move(plan), std::move(groups), std::move(progress))};
}

}  // namespace pmu
