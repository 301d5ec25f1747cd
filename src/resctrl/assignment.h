#pragma once

#include <map>
#include <set>

#include "base/log.h"
#include "resctrl/activity.h"
#include "resctrl/own_groups.h"
#include "resctrl/owners.h"

namespace pmu::resctrl {

/// Keeps each workload's threads in a monitoring group, and all other threads out of it. A thread
/// inherits its group, so only one that comes from outside has to be moved.
class Assignment {
 public:
  struct State {
    /// Sorted, as last listed.
    std::vector<pid_t> threads;
    /// Where they were left: our groups, other tools', or bare control groups.
    std::set<GroupName> places;
    std::optional<Obstacle> obstacle;
    /// The group that it waits for.
    std::optional<GroupName> lacks;
    Activity activity;
  };

  Assignment(Filesystem& filesystem, OwnGroups& own, std::string procfs, const Log& log);

  [[nodiscard]] const Owners& owners() const { return owners_; }
  [[nodiscard]] const State& state_of(CgroupId owner) const { return states_.at(owner); }
  [[nodiscard]] bool is_foreign(const GroupName& group) const;
  /// The workload whose threads it counts, and no others. 0 if there is none.
  [[nodiscard]] CgroupId workload_of(const GroupName& group) const;
  /// Our groups for it, and those of other tools that hold its threads.
  [[nodiscard]] std::vector<GroupName> groups_of(CgroupId workload) const;

  /// Removes the groups of workloads that are gone.
  void set_owners(Owners owners, int cgroup_version);
  void measure_activity();
  /// Looks at these owners' threads, the busiest first, and hands out the ids that are free.
  void place(const std::set<CgroupId>& owners);
  /// Finds what no notice told of, and lets the busiest workloads have the ids.
  void sweep();
  /// When `place` has work without any news.
  [[nodiscard]] Instant deadline() const { return retry_; }

 private:
  struct Pass {
    Placements placements;
    std::set<CgroupId> due;
  };

  void run(Pass& pass);
  void place(CgroupId id, Pass& pass);
  void forget_elsewhere(std::span<const pid_t> threads, Pass& pass);
  bool move_newcomers(CgroupId id, std::span<const pid_t> newcomers, Pass& pass);
  bool has_group(State& state, const GroupName& group);
  void take_out(std::span<const pid_t> threads, const GroupName& group);
  void claim_foreign_groups(CgroupId id, Pass& pass);
  void serve_queue(Pass& pass);
  void exchange_ids(Pass& pass);
  [[nodiscard]] bool is_as_left(CgroupId id, Pass& pass) const;
  [[nodiscard]] std::vector<CgroupId> busiest_first(const std::set<CgroupId>& owners) const;
  void start_afresh(CgroupId id);
  void remove_group(const GroupName& group);
  void report(const Refusal& refusal);

  Filesystem& filesystem_;
  OwnGroups& own_;
  std::string procfs_;
  const Log& log_;
  int cgroup_version_ = 2;
  Owners owners_;
  std::map<CgroupId, State> states_;
  /// Other tools' groups that are one workload's own.
  std::map<GroupName, CgroupId> borrowed_;
  /// Why the last group could not be made, while anyone waits for one.
  std::optional<Obstacle> shortage_;
  std::set<Obstacle> reported_;
  std::set<CgroupId> unfinished_;
  std::size_t sweeps_ = 0;
  std::size_t most_donors_ = 1;
  CgroupId last_rechecked_ = 0;
  Instant retry_ = Instant::max();
};

}  // namespace pmu::resctrl
