#pragma once

#include <array>
#include <memory>

#include "base/backoff.h"
#include "base/os/cpu_arrivals.h"
#include "counting/engines/choice.h"
#include "counting/monitor/cgroup_totals.h"
#include "counting/monitor/host_directory.h"
#include "counting/monitor/host_plans.h"
#include "counting/monitor/problem_log.h"

namespace pmu {

/// Every counter that the settings ask for, running. It cannot fail as a whole: what cannot be
/// counted has its reason in the snapshot and in the log. For one thread only.
///
/// A reload, CPU hotplug, a pause and Slurm's arrival all reopen the counters. The new ones take
/// over the totals before the old ones close. Only a reload can leave things as they were.
class Counters {
 public:
  /// Returns once the cgroups that exist are attached. Without a directory it makes its own.
  Counters(CountingSettings counting, HostSettings host, const Log& log,
           std::shared_ptr<CgroupDirectory> directory = nullptr);
  Counters(const Counters&) = delete;
  Counters& operator=(const Counters&) = delete;

  /// `poll` has work when one of these is readable or this deadline has passed.
  [[nodiscard]] std::array<int, 4> descriptors() const;
  [[nodiscard]] Instant deadline() const;
  void poll();

  /// After an error the old settings count on.
  Result<> reload(CountingSettings counting);
  void hurry_names() { namer_.hurry(); }
  Snapshot read(Scopes scopes);
  /// Only the totals, for a caller that reads many times a second and polls by itself.
  NamedTable read_core();
  std::vector<UncoreSeries> read_uncore() { return uncore_->read(Clock::now()); }

  [[nodiscard]] const Plan& plan(Scope scope) const {
    return scope == Scope::kCore ? plans_.core : plans_.uncore;
  }
  [[nodiscard]] std::vector<EventStatus> statuses() const;
  /// False when the host's CPUs or cgroups could not be found.
  [[nodiscard]] bool healthy() const { return healthy_.core && healthy_.uncore; }

 private:
  /// Counters that are open, and have not yet taken the place of the running ones.
  struct Next {
    CountingSettings counting;
    /// Whether a failure leaves the running ones in place. Otherwise it is the events' problem.
    bool is_optional = false;
    bool paused = false;
    /// Set where the tree with `perf_event` is not the one to count.
    std::optional<Hierarchy> slurms_tree;
    HostPlans plans;
    Scopes healthy;
    std::optional<Hierarchy> hierarchy;
    std::unique_ptr<UncoreCounters> uncore;
    std::unique_ptr<CgroupTotals> totals;
    std::optional<Error> failure;
    std::optional<Error> wait_problem;
  };

  void reopen() { (void)replace({.counting = counting_}); }
  Result<> replace(Next next);
  Result<> open_core(Next& next);
  Result<> open_core_in_best_tree(Next& next);
  void give_up_core(Next& next, const Error& error);
  [[nodiscard]] std::optional<Error> core_failure() const;
  [[nodiscard]] std::optional<Error> wait_problem() const;
  Result<std::unique_ptr<Engine>> start_engine(Next& next);
  Result<std::unique_ptr<Subscription>> subscribe(Next& next);
  [[nodiscard]] Layout lay_out(const Next& next, const Engine& engine) const;
  void adopt(Next next);
  [[nodiscard]] bool pause_is_asked() const;
  bool sysfs_shows_a_new_cpu();
  bool slurm_has_arrived();

  CountingSettings counting_;
  HostSettings host_;
  const Log& log_;
  ProblemLog problem_log_;
  ProblemLog metric_log_;
  std::shared_ptr<CgroupDirectory> directory_;
  Namer namer_;
  CpuArrivals cpu_arrivals_;
  CpuList online_;
  bool paused_ = false;
  bool knows_of_slurm_ = false;
  /// Empty until the first look after an opening.
  std::optional<std::uint64_t> signs_of_slurm_;
  Scopes healthy_;
  HostPlans plans_;
  std::optional<Hierarchy> hierarchy_;
  std::unique_ptr<UncoreCounters> uncore_;
  std::unique_ptr<CgroupTotals> totals_;
  /// Why the core counters could not be opened. `totals_` then only keeps the totals.
  std::optional<Error> failure_;
  std::optional<Error> wait_problem_;
  Backoff retry_{std::chrono::seconds{2}, std::chrono::minutes{5}};
};

}  // namespace pmu
