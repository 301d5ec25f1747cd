#include "resctrl/assignment.h"

#include <algorithm>
#include <utility>

namespace pmu::resctrl {
namespace {

/// The kernel looks at the ids in limbo once a second.
constexpr std::chrono::milliseconds kUsualLimbo{1500};

std::vector<pid_t> difference(std::span<const pid_t> these, std::span<const pid_t> less) {
  std::vector<pid_t> rest;
  std::ranges::set_difference(these, less, std::back_inserter(rest));
  return rest;
}

}  // namespace

Assignment::Assignment(Filesystem& filesystem, OwnGroups& own, std::string procfs, const Log& log)
    : filesystem_(filesystem), own_(own), procfs_(std::move(procfs)), log_(log) {}

bool Assignment::is_foreign(const GroupName& group) const {
  return !group.monitor.empty() && own_.owner_of(group) == 0;
}

CgroupId Assignment::workload_of(const GroupName& group) const {
  const auto borrowed = borrowed_.find(group);
  const CgroupId id = borrowed == borrowed_.end() ? own_.owner_of(group) : borrowed->second;
  const auto owner = owners_.find(id);
  return owner != owners_.end() && owner->second.is_workload ? id : 0;
}

std::vector<GroupName> Assignment::groups_of(CgroupId workload) const {
  std::vector<GroupName> groups = own_.of(workload);
  std::ranges::copy_if(states_.at(workload).places, std::back_inserter(groups),
                       [&](const GroupName& place) { return is_foreign(place); });
  return groups;
}

void Assignment::set_owners(Owners owners, int cgroup_version) {
  for (const auto& [id, old] : owners_) {
    const auto now = owners.find(id);
    if (now != owners.end() && now->second.path == old.path &&
        now->second.is_workload == old.is_workload) {
      if (now->second.directories != old.directories) unfinished_.insert(id);
      continue;
    }
    // While it is still an owner, so that its last counts are booked.
    for (const GroupName& group : own_.of(id)) remove_group(group);
    start_afresh(id);
    states_.erase(id);
  }
  owners_ = std::move(owners);
  cgroup_version_ = cgroup_version;
  for (const auto& [id, owner] : owners_) {
    if (states_.try_emplace(id).second) unfinished_.insert(id);
  }
}

void Assignment::measure_activity() {
  for (auto& [id, state] : states_) {
    const Owner& owner = owners_.at(id);
    if (!owner.is_workload) continue;
    const auto threads = cgroup_version_ == 1 ? list_threads(owner, 1) : std::vector<pid_t>{};
    state.activity.observe(cpu_time_of(owner, cgroup_version_, threads, procfs_), Clock::now());
  }
}

void Assignment::place(const std::set<CgroupId>& owners) {
  Pass pass{{filesystem_, procfs_}, owners};
  run(pass);
}

void Assignment::sweep() {
  constexpr int kRechecksInASweep = 4;
  Pass pass{{filesystem_, procfs_}};
  const bool has_new_lock = own_.survey();
  for (const GroupName& group : own_.all()) {
    if (workload_of(group) == 0) remove_group(group);
  }
  ++sweeps_;
  int rechecks = 0;
  for (const auto& [id, owner] : owners_) {
    if (!owner.is_workload && !has_new_lock) continue;
    const State& state = states_.at(id);
    // Only its list tells that another tool's group has gained or lost a stranger.
    const bool has_turn =
        id > last_rechecked_ && rechecks < kRechecksInASweep &&
        std::ranges::any_of(
            state.places, [&](const GroupName& place) { return is_foreign(place); });
    if (has_turn) {
      last_rechecked_ = id;
      ++rechecks;
    }
    if (has_new_lock || has_turn || !is_as_left(id, pass)) {
      start_afresh(id);
      pass.due.insert(id);
    } else if (!difference(list_processes(owner), state.threads).empty()) {
      pass.due.insert(id);
    }
  }
  if (rechecks < kRechecksInASweep) last_rechecked_ = 0;
  if (shortage_ && shortage_ != Obstacle::kOtherExporter) measure_activity();
  run(pass);
  exchange_ids(pass);
}

/// Another tool may have taken its threads, or changed their allocation. One thread stands for all.
bool Assignment::is_as_left(CgroupId id, Pass& pass) const {
  const State& state = states_.at(id);
  const bool has_failed = state.obstacle >= Obstacle::kPermission && !state.lacks;
  const auto exists = [&](const GroupName& place) { return own_.exists(place); };
  if (has_failed || !std::ranges::all_of(state.places, exists)) return false;
  if (state.threads.empty()) return true;
  const auto place = pass.placements.find(state.threads[sweeps_ % state.threads.size()]);
  if (!place) pass.due.insert(id);
  return !place || state.places.contains(*place);
}

void Assignment::run(Pass& pass) {
  if (Clock::now() >= retry_) retry_ = Instant::max();
  pass.due.merge(unfinished_);
  unfinished_.clear();
  for (const CgroupId id : busiest_first(std::exchange(pass.due, {}))) place(id, pass);
  serve_queue(pass);
  unfinished_.merge(pass.due);
  pass.due.clear();
  if (!unfinished_.empty()) retry_ = Clock::now();
}

void Assignment::place(CgroupId id, Pass& pass) {
  constexpr int kRounds = 3;
  State& state = states_.at(id);
  const bool is_afresh = state.threads.empty();
  // A thread may fork between the listing and its own move.
  bool has_moved = true;
  for (int round = 0; has_moved && round < kRounds; ++round) {
    std::vector<pid_t> threads = list_threads(owners_.at(id), cgroup_version_);
    const std::vector<pid_t> newcomers = difference(threads, state.threads);
    forget_elsewhere(newcomers, pass);
    state.threads = std::move(threads);
    has_moved = move_newcomers(id, newcomers, pass);
  }
  if (has_moved) pass.due.insert(id);
  if (state.threads.empty()) {
    state.obstacle.reset();
    state.lacks.reset();
    return;
  }
  claim_foreign_groups(id, pass);
  if (!is_afresh) return;
  for (const GroupName& group : own_.of(id)) {
    if (!state.places.contains(group)) remove_group(group);
  }
}

/// Or a thread that went back would pass for one that is placed.
void Assignment::forget_elsewhere(std::span<const pid_t> threads, Pass& pass) {
  if (threads.empty() || threads.front() == 0) return;
  const auto has_left = [&](pid_t thread) { return std::ranges::binary_search(threads, thread); };
  for (auto& [id, state] : states_) {
    if (std::erase_if(state.threads, has_left) > 0) pass.due.insert(id);
  }
}

bool Assignment::move_newcomers(CgroupId id, std::span<const pid_t> newcomers, Pass& pass) {
  State& state = states_.at(id);
  const bool is_workload = owners_.at(id).is_workload;
  if (is_workload && !newcomers.empty() && newcomers.front() == 0) {
    state.obstacle = Obstacle::kPermission;
    report({Obstacle::kPermission,
            {.reason = Reason::kPermission,
             .what = "cannot monitor " + owners_.at(id).path,
             .cause = "its threads are outside this pid namespace",
             .remedy = "run in the host's (hostPID, --pid=host)"}});
    return false;
  }
  std::map<GroupName, std::vector<pid_t>> by_place;
  for (const pid_t thread : newcomers) {
    if (auto place = pass.placements.find(thread)) by_place[*std::move(place)].push_back(thread);
  }
  bool has_moved = false;
  for (const auto& [place, threads] : by_place) {
    const GroupName wanted = OwnGroups::name_for(id, place.control);
    if (is_foreign(place) || (is_workload && place == wanted)) {
      state.places.insert(place);
    } else if (is_workload && has_group(state, wanted)) {
      state.places.insert(wanted);
      const auto refusal = filesystem_.move(threads, wanted);
      has_moved = has_moved || !refusal;
      if (refusal) {
        state.obstacle = refusal->obstacle;
        report(*refusal);
      }
    } else {
      state.places.insert({place.control, ""});
      if (place.monitor.empty()) continue;
      take_out(threads, place);
      has_moved = true;
    }
  }
  return has_moved;
}

bool Assignment::has_group(State& state, const GroupName& group) {
  if (own_.exists(group) && !is_foreign(group)) return true;
  // A newcomer does not pass those that wait.
  if (!shortage_) {
    const auto refusal = own_.make(group);
    if (!refusal) return true;
    report(*refusal);
    shortage_ = refusal->obstacle;
  }
  state.obstacle = shortage_;
  state.lacks = group;
  return false;
}

/// The one way out of a monitoring group is a write to its control group, which would also undo a
/// change of allocation. So each thread is looked up again just before.
void Assignment::take_out(std::span<const pid_t> threads, const GroupName& group) {
  const Fd lock = filesystem_.hold_off_allocators();
  Placements placements{filesystem_, procfs_};
  for (const pid_t thread : threads) {
    if (placements.find(thread) != group) continue;
    if (const auto refusal = filesystem_.move({&thread, 1}, {group.control, ""})) report(*refusal);
  }
}

void Assignment::claim_foreign_groups(CgroupId id, Pass& pass) {
  State& state = states_.at(id);
  const Owner& owner = owners_.at(id);
  for (const GroupName& place : state.places) {
    if (!is_foreign(place)) continue;
    const CgroupId other = workload_of(place);
    if (other == id) continue;
    if (other != 0) {
      start_afresh(other);
      pass.due.insert(other);
    }
    if (!owner.is_workload || state.obstacle) continue;
    auto strangers = difference(filesystem_.threads_of(place), state.threads);
    // Those that were born or have ended meanwhile are no strangers.
    if (!strangers.empty()) strangers = difference(strangers, list_threads(owner, cgroup_version_));
    std::erase_if(strangers, [&](pid_t thread) { return !pass.placements.find(thread); });
    if (strangers.empty()) {
      borrowed_[place] = id;
      continue;
    }
    state.obstacle = Obstacle::kForeignGroup;
    report({Obstacle::kForeignGroup,
            {.reason = Reason::kWrongState,
             .what = "cannot monitor " + owner.path,
             .cause = "its threads share another tool's group " + place.monitor + " with others",
             .remedy = "let that tool make one group for each container, or none"}});
  }
}

void Assignment::serve_queue(Pass& pass) {
  if (!shortage_) return;
  std::set<CgroupId> waiting;
  for (const auto& [id, state] : states_) {
    if (state.lacks) waiting.insert(id);
  }
  std::optional<Refusal> refusal;
  for (const CgroupId id : busiest_first(waiting)) {
    State& state = states_.at(id);
    if (!state.lacks) continue;
    if (!refusal) refusal = own_.make(*state.lacks);
    if (refusal) {
      state.obstacle = refusal->obstacle;
      continue;
    }
    start_afresh(id);
    place(id, pass);
  }
  if (refusal) {
    report(*refusal);
    shortage_ = refusal->obstacle;
  } else if (std::ranges::none_of(waiting,
                                  [&](CgroupId id) { return states_.at(id).lacks.has_value(); })) {
    shortage_.reset();
  }
}

/// Not while an id is in limbo: if that never ends, each exchange would lose one for good.
void Assignment::exchange_ids(Pass& pass) {
  constexpr std::size_t kMostDonors = 16;
  if (shortage_ != Obstacle::kNoIds && shortage_ != Obstacle::kMaxGroups) return;
  std::vector<Contender> holders;
  std::vector<Contender> waiting;
  for (const auto& [id, state] : states_) {
    const auto cpus = state.activity.cpus();
    if (cpus && state.lacks) waiting.push_back({id, *cpus});
    if (cpus && !state.lacks && !own_.of(id).empty()) holders.push_back({id, *cpus});
  }
  const std::vector<CgroupId> donors = choose_donors(holders, waiting, most_donors_);
  if (donors.empty()) return;
  most_donors_ = std::min(2 * most_donors_, kMostDonors);
  for (const CgroupId id : donors) {
    for (const GroupName& group : own_.of(id)) remove_group(group);
    start_afresh(id);
  }
  Pass next{{filesystem_, procfs_}, {donors.begin(), donors.end()}};
  next.due.merge(pass.due);
  run(next);
}

std::vector<CgroupId> Assignment::busiest_first(const std::set<CgroupId>& owners) const {
  std::vector<CgroupId> ids;
  std::ranges::copy_if(owners, std::back_inserter(ids),
                       [&](CgroupId id) { return states_.contains(id); });
  std::ranges::stable_sort(ids, std::greater{},
                           [&](CgroupId id) { return states_.at(id).activity.cpus().value_or(0); });
  return ids;
}

void Assignment::start_afresh(CgroupId id) {
  State& state = states_.at(id);
  for (const GroupName& place : state.places) {
    if (const auto found = borrowed_.find(place); found != borrowed_.end() && found->second == id) {
      borrowed_.erase(found);
    }
  }
  state = {.activity = state.activity};
}

void Assignment::remove_group(const GroupName& group) {
  own_.remove(group);
  if (shortage_) retry_ = std::min(retry_, Clock::now() + kUsualLimbo);
}

void Assignment::report(const Refusal& refusal) {
  if (!reported_.insert(refusal.obstacle).second) return;
  log_.write(LogLevel::kWarn, refusal.error,
             {{"effect", "pmu_exporter_resctrl_unmonitored names the workloads"}});
}

}  // namespace pmu::resctrl
