#include "counting/monitor/counters.h"

#include <algorithm>

#include "base/os/affinity.h"
#include "base/os/files.h"
#include "base/os/process.h"
#include "counting/engines/shared_plan.h"
#include "counting/monitor/handover.h"
#include "counting/monitor/metric_statuses.h"
#include "counting/monitor/replacement.h"
#include "counting/monitor/wait_problems.h"

namespace pmu {
namespace {

constexpr std::chrono::milliseconds kPauseCheckInterval{250};

std::vector<GroupShape> shapes_of(const Plan& plan, const Engine& engine) {
  std::vector<GroupShape> shapes;
  for (const PlannedGroup& group : engine.groups()) {
    GroupShape& shape = shapes.emplace_back(GroupShape{group.cpus, plan.labels_of(group)});
    for (const GroupMember& member : group.members) shape.weights.push_back(member.spec.weight);
  }
  return shapes;
}

/// A total that stands still would read as a rate of zero.
void hide_totals(CgroupTable& table, const std::string& event, double ratio) {
  const std::size_t width = table.columns->size();
  for (std::size_t column = 0; column < width; ++column) {
    if ((*table.columns)[column].event != event) continue;
    for (std::size_t cell = column; cell < table.cells.size(); cell += width) {
      table.cells[cell].total.reset();
      table.cells[cell].ratio = ratio;
    }
  }
}

Result<> check_shared_engine_holds(std::span<const PlannedGroup> groups) {
  const auto plan = plan_for_hook(groups);
  if (plan) return {};
  Error error = plan.error();
  error.what = "cannot use the shared engine after the pause";
  return error;
}

template <typename Read>
auto timed(bool success, Read read) {
  const Instant start = Clock::now();
  ScopeReading<decltype(read())> reading{.success = success, .values = read()};
  reading.duration = Clock::now() - start;
  return reading;
}

}  // namespace

Counters::Counters(CountingSettings counting, HostSettings host, const Log& log,
                   std::shared_ptr<CgroupDirectory> directory)
    : counting_(std::move(counting)),
      host_(std::move(host)),
      log_(log),
      problem_log_(log),
      metric_log_(log),
      directory_(directory ? std::move(directory) : make_directory(host_, log)),
      namer_(directory_->names()) {
  raise_descriptor_limit();
  reopen();
  // It may have come before the kernel's notices began.
  if (slurm_has_arrived()) reopen();
  if (!totals_) return;
  namer_.settle();
  totals_->poll();
}

std::array<int, 4> Counters::descriptors() const {
  const auto [news, kernel, engine] = totals_ ? totals_->descriptors() : std::array{-1, -1, -1};
  return {cpu_arrivals_.descriptor(), news, kernel, engine};
}

Instant Counters::deadline() const {
  return std::min({totals_ ? totals_->deadline() : Instant::max(), uncore_->deadline(),
                   retry_.due(),
                   host_.pause_file.empty() ? Instant::max() : Clock::now() + kPauseCheckInterval});
}

void Counters::poll() {
  if (totals_) totals_->poll();
  if (const Instant now = Clock::now(); now >= uncore_->deadline()) uncore_->read(now);
  if (cpu_arrivals_.take() || pause_is_asked() != paused_ || Clock::now() >= retry_.due() ||
      slurm_has_arrived())
    reopen();
}

Result<> Counters::reload(CountingSettings counting) {
  poll();
  return replace({.counting = std::move(counting), .is_optional = true});
}

NamedTable Counters::read_core() {
  if (!totals_) return {};
  NamedTable table = totals_->read();
  if (!counting_.start_at_zero) table.lives.clear();
  for (const std::size_t event : totals_->zero_events()) {
    hide_totals(table, plans_.core.events[event].label, 1);
  }
  if (core_failure()) {
    for (const PlannedEvent& event : plans_.core.events) hide_totals(table, event.label, 1);
    table.waits.clear();
    table.histograms.clear();
    table.pairs.clear();
  }
  return table;
}

Snapshot Counters::read(Scopes scopes) {
  // What changed before the request shows as changed.
  poll();
  if (sysfs_shows_a_new_cpu()) reopen();

  Snapshot snapshot{.only_inexact_ratios = counting_.only_inexact_ratios};
  if ((scopes.core && host_.scopes.core) || (scopes.scheduler && host_.scopes.scheduler)) {
    snapshot.core = timed(healthy_.core, [&] { return read_core(); });
  }
  if (scopes.uncore && host_.scopes.uncore) {
    snapshot.uncore = timed(healthy_.uncore, [&] { return read_uncore(); });
  }
  if (totals_) {
    snapshot.engine = totals_->engine().name();
    snapshot.hook = totals_->hook_statistics();
    snapshot.cgroups = totals_->cgroup_counts();
    snapshot.name_sources = namer_.source_statuses();
    for (const std::size_t event : totals_->starved_events()) {
      if (snapshot.core) hide_totals(snapshot.core->values, plans_.core.events[event].label, 0);
    }
  }
  if (host_.scopes.scheduler) snapshot.waits = {wait_problem()};
  snapshot.events = statuses();
  problem_log_.update(snapshot.events);
  snapshot.formulas = plans_.formulas;
  snapshot.metrics = metric_statuses(*plans_.formulas, snapshot.events);
  snapshot.taken = Clock::now();
  return snapshot;
}

std::vector<EventStatus> Counters::statuses() const {
  std::vector<EventStatus> statuses;
  using Events = std::set<std::size_t>;
  const auto add = [&](Scope scope, const Events& starved, const Events& zero,
                       const std::optional<Error>& failure) {
    const std::vector<PlannedEvent>& events = plan(scope).events;
    for (std::size_t i = 0; i < events.size(); ++i) {
      std::optional<Error> problem = events[i].problem;
      if (!problem || (problem->reason == Reason::kPaused && !paused_)) problem = failure;
      if (!problem && starved.contains(i)) problem = never_scheduled(events[i].label);
      if (!problem && zero.contains(i)) problem = reads_zero(events[i].label);
      statuses.push_back({scope, events[i].label, events[i].profile, std::move(problem)});
    }
  };
  if (totals_) {
    add(Scope::kCore, totals_->starved_events(), totals_->zero_events(), core_failure());
  } else {
    add(Scope::kCore, {}, {}, std::nullopt);
  }
  add(Scope::kUncore, uncore_->starved_events(), uncore_->zero_events(), std::nullopt);
  return statuses;
}

std::optional<Error> Counters::core_failure() const {
  return failure_ || !totals_ ? failure_ : totals_->total_failure();
}

std::optional<Error> Counters::wait_problem() const {
  const std::optional<Error> failure = core_failure();
  return failure && !wait_problem_ ? as_wait_problem(*failure) : wait_problem_;
}

Result<> Counters::replace(Next next) {
  next.paused = pause_is_asked();
  HostPlans& plans = next.plans = plan_for_host(next.counting, host_, next.paused);
  next.healthy = {.core = plans.topology || plans.core.events.empty(),
                  .uncore = plans.topology || plans.uncore.events.empty()};
  next.uncore = std::make_unique<UncoreCounters>(plans.uncore, plans.topology.value_or(Topology{}),
                                                 plans.facts, uncore_.get());
  if (host_.scopes.scheduler) next.wait_problem = foresee_wait_problem(plans, host_);
  if (next.is_optional) {
    PMU_TRY(check_replacement(plans_.core, plans.core));
    PMU_TRY(check_replacement(plans_.uncore, plans.uncore));
  }
  if (const auto opened = open_core_in_best_tree(next); !opened) {
    // A host that can count no cgroup must still take changes to the rest of its config.
    const bool is_nothing_new = !totals_ && failure_ && failure_->cause == opened.error().cause;
    if (next.is_optional && !is_nothing_new) return opened.error();
    give_up_core(next, opened.error());
  }
  adopt(std::move(next));
  return {};
}

void Counters::give_up_core(Next& next, const Error& error) {
  next.failure = error;
  next.healthy.core = false;
  // A pause must free the PMU, whatever that costs.
  if (totals_ && !next.paused) {
    next.plans.core = plans_.core;
    next.hierarchy = hierarchy_;
    next.totals = std::move(totals_);
  } else {
    next.plans.core.abandon(error);
  }
}

Result<> Counters::open_core_in_best_tree(Next& next) {
  if (host_.follows_slurm) next.slurms_tree = find_slurms_tree(host_.paths);
  knows_of_slurm_ = next.slurms_tree.has_value();
  signs_of_slurm_.reset();
  if (!next.slurms_tree) return open_core(next);
  std::string cause = "the per-cgroup engine was asked for";
  if (host_.engine != EngineChoice::kPerCgroup) {
    Result<> opened = open_core(next);
    // What has worked will be tried again, and must not cost the jobs their series meanwhile.
    if (opened || (hierarchy_ == next.slurms_tree && opened.error().reason != Reason::kLimit)) {
      return opened;
    }
    cause = opened.error().cause;
  }
  const bool is_apart = next.slurms_tree->controller != Controller::kPerfEvent;
  next.slurms_tree.reset();
  PMU_TRY(open_core(next));
  if (is_apart && next.totals) {
    log_.write(LogLevel::kWarn,
               "Slurm's jobs have no series: on cgroup v1 they need the shared engine",
               {{"cause", cause}, {"remedy", "run `pmu-exporter check`"}});
  }
  return {};
}

Result<> Counters::open_core(Next& next) {
  const Plan& plan = next.plans.core;
  // With every event paused, an engine still follows the cgroups, so that their totals are kept.
  const bool only_for_waits = plan.groups.empty() && !(next.paused && totals_);
  if (only_for_waits && (!host_.scopes.scheduler || next.wait_problem)) return {};
  if (next.is_optional && host_.engine == EngineChoice::kShared) {
    PMU_TRY(check_shared_engine_holds(next.plans.after_pause));
  }
  const std::set<std::size_t> unscheduled = try_scheduling(plan.groups);
  const std::set<std::size_t> unmoved = try_counting(plan);
  if (totals_) totals_->poll();
  auto cgroups = subscribe(next);
  if (!cgroups && only_for_waits && !totals_) {
    next.wait_problem = as_wait_problem(cgroups.error());
    return {};
  }
  PMU_TRY(cgroups);
  auto engine = start_engine(next);
  PMU_TRY(engine);
  if (only_for_waits && next.wait_problem) return {};

  const Engine& started = **engine;
  namer_.configure(next.counting.labels, *next.hierarchy);
  auto totals = std::make_unique<CgroupTotals>(
      CgroupTotals::Parts{.cgroups = *std::move(cgroups),
                          .engine = *std::move(engine),
                          .layout = lay_out(next, started),
                          .starvation = {started.groups(), unscheduled},
                          .zero_watch = {plan, started.groups(), unmoved}},
      next.counting, totals_.get(), namer_, log_);
  const Result<> taken = totals_ ? Handover{*totals_, *totals, next.is_optional}.run() : Result<>{};
  if (!taken) {
    namer_.configure(counting_.labels, *hierarchy_);
    return taken.error();
  }
  next.totals = std::move(totals);
  return {};
}

Result<std::unique_ptr<Subscription>> Counters::subscribe(Next& next) {
  auto cgroups = directory_->subscribe(next.counting.cgroups.depth, next.slurms_tree);
  PMU_TRY(cgroups);
  const Hierarchy& hierarchy = next.hierarchy.emplace((*cgroups)->hierarchy());
  if (!totals_ && !hierarchy.open({.id = kMachineRoot})) {
    log_.write(LogLevel::kWarn, "only part of the cgroup tree is visible, so / is not the machine",
               {{"remedy", "mount the host's /sys/fs/cgroup and name it with --path.cgroupfs"}});
  }
  Selection& selection = next.counting.cgroups.selection;
  if (!selection.selectors.contains(Selector::kOwnPod) || !selection.own_pod_uid.empty())
    return cgroups;
  const auto pod = find_own_pod(hierarchy, (*cgroups)->initial());
  if (!pod && selection.selectors.size() == 1) return pod.error();
  if (pod) {
    selection.own_pod_uid = *pod;
  } else {
    log_.write(LogLevel::kWarn, pod.error());
  }
  return cgroups;
}

Result<std::unique_ptr<Engine>> Counters::start_engine(Next& next) {
  const std::vector<PlannedGroup>& groups = next.plans.core.groups;
  const bool wants_waits = host_.scopes.scheduler && !next.wait_problem;
  const EngineChoice without_events = wants_waits ? EngineChoice::kAuto : EngineChoice::kPerCgroup;
  const WaitDetail detail =
      next.counting.scheduler.histogram ? WaitDetail::kHistogram : WaitDetail::kCauses;
  auto chosen = create_engine(
      groups, *next.hierarchy, host_.paths.procfs,
      {.choice = groups.empty() ? without_events : host_.engine,
       .max_open_events = host_.max_open_events,
       .budget = next.counting.budget,
       .table_bytes = host_.table_bytes,
       .waits = wants_waits ? detail : WaitDetail::kNone,
       .wait_cpus = wait_cpus(next.plans),
       .descriptors_to_inherit = totals_ ? totals_->engine().cgroup_descriptors() : 0,
       .has_alternative = next.is_optional && totals_ && totals_->engine().hook_statistics()},
      log_);
  PMU_TRY(chosen);
  if (wants_waits) next.wait_problem = wait_problem_of(*chosen);
  return std::move(chosen->engine);
}

Layout Counters::lay_out(const Next& next, const Engine& engine) const {
  // The totals of an event that is still asked for are kept while it is paused or its CPU is away.
  std::vector<Column> kept = totals_ ? totals_->columns() : std::vector<Column>{};
  std::erase_if(kept, [&](const Column& column) {
    const auto& events = next.plans.core.events;
    return column.cpu.has_value() != next.counting.per_cpu ||
           std::ranges::find(events, column.event, &PlannedEvent::label) == events.end();
  });
  return {shapes_of(next.plans.core, engine), next.counting.per_cpu, kept};
}

void Counters::adopt(Next next) {
  counting_ = std::move(next.counting);
  paused_ = next.paused;
  plans_ = std::move(next.plans);
  online_ = plans_.topology ? plans_.topology->online : CpuList{};
  healthy_ = next.healthy;
  hierarchy_ = std::move(next.hierarchy);
  uncore_ = std::move(next.uncore);
  totals_ = std::move(next.totals);
  failure_ = std::move(next.failure);
  if (next.wait_problem && !wait_problem_) log_.write(LogLevel::kInfo, *next.wait_problem);
  wait_problem_ = std::move(next.wait_problem);
  if (failure_ && may_pass(*failure_)) {
    retry_.fail(Clock::now());
  } else {
    retry_.clear();
  }
  keep_threads_off(plans_.excluded);
  if (totals_ && !failure_) {
    // Only now, when the old counters have given back their descriptors.
    totals_->attach_rest();
    release_free_memory();
    log_.write(LogLevel::kInfo, "counting cgroups",
               {{"engine", std::string{totals_->engine().name()}},
                {"tree", hierarchy_->root},
                {"cpus", std::to_string(without(online_, plans_.excluded).size())},
                {"cgroups", std::to_string(totals_->cgroup_counts().counted)}});
  }
  problem_log_.update(statuses());
  metric_log_.update(metric_statuses(*plans_.formulas, statuses()));
}

bool Counters::pause_is_asked() const {
  return !host_.pause_file.empty() && path_exists(host_.pause_file);
}

bool Counters::slurm_has_arrived() {
  if (!totals_ || !host_.follows_slurm || knows_of_slurm_) return false;
  const std::uint64_t signs = totals_->signs_of_slurm();
  if (std::exchange(signs_of_slurm_, signs) == signs) return false;
  return knows_of_slurm_ = find_slurms_tree(host_.paths).has_value();
}

/// For where uevents do not reach: another user namespace, or a sandbox.
bool Counters::sysfs_shows_a_new_cpu() {
  if (!plans_.topology) return false;
  const auto online = read_online_cpus(host_.paths.sysfs);
  if (!online) return false;
  return !std::ranges::includes(std::exchange(online_, *online), *online);
}

}  // namespace pmu
