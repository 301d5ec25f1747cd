#pragma once

#include <optional>

#include "monitor/roster.h"

namespace pmu {

/// Every counter that the settings ask for, running. It cannot fail as a whole: what cannot be
/// counted has its reason in the snapshot and in the log. For one thread only.
class Counters {
 public:
  /// Returns once the cgroups that exist are attached.
  Counters(const CountingSettings& counting, const HostSettings& host, const Log& log);
  Counters(const Counters&) = delete;
  Counters& operator=(const Counters&) = delete;

  /// `attend` has work when this descriptor is readable or this deadline has passed.
  [[nodiscard]] int descriptor() const { return roster_ ? roster_->engine().descriptor() : -1; }
  [[nodiscard]] Instant deadline() const { return roster_ ? roster_->deadline() : Instant::max(); }
  void attend();

  Snapshot read(Scopes scopes);

  [[nodiscard]] const Plan& plan(Scope scope) const {
    return scope == Scope::kCore ? core_plan_ : uncore_plan_;
  }
  [[nodiscard]] std::vector<EventStatus> statuses() const;
  /// False when the host's CPUs or cgroups could not be found.
  [[nodiscard]] bool healthy() const { return healthy_.core && healthy_.uncore; }

 private:
  Result<> start_core(const CountingSettings& counting, const HostSettings& host, const Log& log);

  Scopes enabled_;
  Scopes healthy_;
  bool only_inexact_ratios_;
  Plan core_plan_;
  Plan uncore_plan_;
  std::optional<UncoreCounters> uncore_;
  std::optional<Roster> roster_;
};

}  // namespace pmu
