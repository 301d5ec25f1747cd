#pragma once

#include <map>
#include <memory>

#include "base/log.h"
#include "engines/engine.h"
#include "monitor/settings.h"
#include "monitor/snapshot.h"

namespace pmu {

/// Decides which cgroups are counted, and carries their counts from the engine to the ledger.
class Roster final : private EngineClient {
 public:
  /// Returns once the cgroups that exist are attached.
  Roster(std::unique_ptr<Engine> engine, Layout layout, CgroupSettings settings, const Log& log);
  Roster(const Roster&) = delete;
  Roster& operator=(const Roster&) = delete;

  /// `attend` has work when the engine's descriptor is readable or this deadline has passed.
  [[nodiscard]] Instant deadline() const { return std::min(engine_->deadline(), next_tidy_); }
  void attend();
  CgroupTable read();

  [[nodiscard]] const Engine& engine() const { return *engine_; }
  [[nodiscard]] CgroupCensus census() const;
  /// Why nothing is counted, if cgroups were dropped and none is left.
  [[nodiscard]] std::optional<Error> total_failure() const;

 private:
  struct Dropped {
    Cgroup cgroup;
    Reason reason;
  };

  void add(CgroupId cgroup, std::size_t group, std::span<const Interval> cpus) override;
  void appeared(const Cgroup& cgroup) override;
  void removed(CgroupId id) override;
  void settled(CgroupId cgroup) override;
  [[nodiscard]] bool knows(CgroupId cgroup) const override { return ledger_.tracks(cgroup); }

  Result<> start_counting(const Cgroup& cgroup);
  /// False if the cgroup is dropped.
  bool admit(const Cgroup& cgroup);
  void expire();

  std::unique_ptr<Engine> engine_;
  CgroupSettings settings_;
  Ledger ledger_;
  const Log& log_;
  Instant now_;
  Instant next_tidy_;
  /// By id, so that the oldest gets the next free place.
  std::map<CgroupId, Dropped> dropped_;
  std::optional<Error> last_drop_;
  std::map<Reason, Instant> warned_at_;
  std::size_t freed_since_release_ = 0;
};

}  // namespace pmu
