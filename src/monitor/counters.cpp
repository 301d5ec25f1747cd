#include "monitor/counters.h"

#include <algorithm>

#include "os/files.h"
#include "os/process.h"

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

std::vector<std::unique_ptr<NameSource>> name_sources_of(const HostSettings& host) {
  auto sources = make_socket_sources(host.names.sockets, host.names.rootfs);
  sources.push_back(make_log_source(host.names.rootfs));
  sources.push_back(make_slurm_source(host.paths.procfs));
  return sources;
}

/// A total that stands still would read as a rate of zero.
void hide_totals(CgroupTable& table, const std::string& event) {
  const std::size_t width = table.columns->size();
  for (std::size_t column = 0; column < width; ++column) {
    if ((*table.columns)[column].event != event) continue;
    for (std::size_t cell = column; cell < table.cells.size(); cell += width) {
      table.cells[cell] = {.ratio = 0};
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

Counters::Counters(CountingSettings counting, HostSettings host, const Log& log)
    : counting_(std::move(counting)),
      host_(std::move(host)),
      log_(log),
      problem_log_(log),
      namer_(name_sources_of(host_), log) {
  raise_descriptor_limit();
  reopen();
}

std::array<int, 2> Counters::descriptors() const {
  return {cpu_arrivals_.descriptor(), roster_ ? roster_->engine().descriptor() : -1};
}

Instant Counters::deadline() const {
  return std::min(roster_ ? roster_->deadline() : Instant::max(),
                  host_.pause_file.empty() ? Instant::max() : Clock::now() + kPauseCheckInterval);
}

void Counters::attend() {
  if (roster_) roster_->attend();
  if (cpu_arrivals_.take() || pause_is_asked() != paused_) reopen();
}

void Counters::reload(CountingSettings counting) {
  counting_ = std::move(counting);
  reopen();
}

Snapshot Counters::read(Scopes scopes) {
  // What changed before the request shows as changed.
  attend();
  if (sysfs_shows_a_new_cpu()) reopen();

  Snapshot snapshot{.only_inexact_ratios = counting_.only_inexact_ratios};
  if (scopes.core && host_.scopes.core) {
    snapshot.core = timed(healthy_.core, [&] { return read_core(); });
  }
  if (scopes.uncore && host_.scopes.uncore) {
    snapshot.uncore = timed(healthy_.uncore, [&] { return read_uncore(); });
  }
  if (roster_) {
    snapshot.engine = roster_->engine().name();
    snapshot.hook = roster_->hook_statistics();
    snapshot.cgroups = roster_->census();
    snapshot.name_sources = namer_.book().statuses();
    for (const std::size_t event : roster_->starved_events()) {
      if (snapshot.core) hide_totals(snapshot.core->values, plans_.core.events[event].label);
    }
  }
  snapshot.events = statuses();
  problem_log_.update(snapshot.events);
  return snapshot;
}

std::vector<EventStatus> Counters::statuses() const {
  std::vector<EventStatus> statuses;
  const auto add = [&](Scope scope, const std::set<std::size_t>& starved,
                       const std::optional<Error>& failure) {
    const std::vector<PlannedEvent>& events = plan(scope).events;
    for (std::size_t i = 0; i < events.size(); ++i) {
      std::optional<Error> problem = events[i].problem ? events[i].problem : failure;
      if (!problem && starved.contains(i)) problem = never_scheduled(events[i].label);
      statuses.push_back({scope, events[i].label, events[i].profile, std::move(problem)});
    }
  };
  add(Scope::kCore, roster_ ? roster_->starved_events() : std::set<std::size_t>{},
      roster_ ? roster_->total_failure() : std::nullopt);
  add(Scope::kUncore, uncore_->starved_events(), std::nullopt);
  return statuses;
}

void Counters::reopen() {
  paused_ = pause_is_asked();
  plans_ = plan_for_host(counting_, host_, paused_);
  const Topology topology = plans_.topology.value_or(Topology{});
  online_ = topology.online;
  healthy_ = {.core = plans_.topology || plans_.core.events.empty(),
              .uncore = plans_.topology || plans_.uncore.events.empty()};

  uncore_ = std::make_unique<UncoreCounters>(plans_.uncore, topology, plans_.facts, uncore_.get());
  const std::set<std::size_t> suspects = try_scheduling(plans_.core.groups);
  auto engine = start_engine();
  if (!engine) {
    plans_.core.abandon(engine.error());
    healthy_.core = false;
  }
  if (engine && *engine) {
    start_roster(*std::move(engine), suspects);
  } else {
    roster_.reset();
  }
  problem_log_.update(statuses());
}

Result<std::unique_ptr<Engine>> Counters::start_engine() {
  // With every event paused, an engine still follows the cgroups, so that their totals are kept.
  if (plans_.core.groups.empty() && !(paused_ && roster_)) return std::unique_ptr<Engine>{};
  const auto hierarchy = find_hierarchy(host_.paths);
  PMU_TRY(hierarchy);
  if (!roster_ && !hierarchy->open({.id = kMachineRoot, .path = "/"})) {
    log_.write(LogLevel::kWarn, "only part of the cgroup tree is visible, so / is not the machine",
               {{"remedy", "mount the host's /sys/fs/cgroup and name it with --path.cgroupfs"}});
  }
  PMU_TRY(prepare_names(*hierarchy));
  return create_engine(
      plans_.core.groups, *hierarchy, host_.paths.procfs,
      {.choice = plans_.core.groups.empty() ? EngineChoice::kPerCgroup : host_.engine,
       .max_open_events = host_.max_open_events,
       .budget = counting_.budget,
       .descriptors_to_inherit = roster_ ? roster_->engine().cgroup_descriptors() : 0},
      log_);
}

Result<> Counters::prepare_names(const Hierarchy& hierarchy) {
  namer_.configure(counting_.labels, hierarchy);
  Selection& selection = counting_.cgroups.selection;
  if (!selection.selectors.contains(Selector::kOwnPod) || !selection.own_pod_uid.empty()) return {};
  const auto pod = find_own_pod(hierarchy);
  if (!pod && selection.selectors.size() == 1) return pod.error();
  if (pod) {
    selection.own_pod_uid = *pod;
  } else {
    log_.write(LogLevel::kWarn, pod.error());
  }
  return {};
}

void Counters::start_roster(std::unique_ptr<Engine> engine, const std::set<std::size_t>& suspects) {
  // The totals of an event that is still asked for are kept while it is paused or its CPU is away.
  std::vector<Column> kept = roster_ ? roster_->columns() : std::vector<Column>{};
  std::erase_if(kept, [&](const Column& column) {
    const auto& events = plans_.core.events;
    return column.cpu.has_value() != counting_.per_cpu ||
           std::ranges::find(events, column.event, &PlannedEvent::label) == events.end();
  });
  Layout layout{shapes_of(plans_.core, *engine), counting_.per_cpu, kept};
  Starvation starvation{engine->groups(), suspects};
  roster_ = std::make_unique<Roster>(std::move(engine), std::move(layout), std::move(starvation),
                                     counting_.cgroups, namer_, log_, roster_.get());
  release_free_memory();
  log_.write(LogLevel::kInfo, "counting cgroups",
             {{"engine", std::string{roster_->engine().name()}},
              {"cpus", std::to_string(online_.size())},
              {"cgroups", std::to_string(roster_->census().counted)}});
}

bool Counters::pause_is_asked() const {
  return !host_.pause_file.empty() && path_exists(host_.pause_file);
}

/// For where uevents do not reach: another user namespace, or a sandbox.
bool Counters::sysfs_shows_a_new_cpu() {
  if (!plans_.topology) return false;
  const auto online = read_online_cpus(host_.paths.sysfs);
  if (!online) return false;
  return !std::ranges::includes(std::exchange(online_, *online), *online);
}

}  // namespace pmu
