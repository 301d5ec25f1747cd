#pragma once

#include <map>
#include <memory>

#include "base/log.h"
#include "engines/engine.h"
#include "monitor/settings.h"
#include "monitor/snapshot.h"

namespace pmu {

/// Decides which cgroups are counted, and carries their counts from the engine to the ledger.
class Roster final : public CgroupListener, private IntervalSink {
 public:
  Roster(std::unique_ptr<Engine> engine, Layout layout, CgroupSettings settings, const Log& log);

  void appeared(const Cgroup& cgroup) override;
  void removed(CgroupId id) override;

  /// Forgets what has lingered long enough, and tries the dropped cgroups again.
  void tidy();
  CgroupTable read();

  [[nodiscard]] std::string_view engine_name() const { return engine_->name(); }
  [[nodiscard]] CgroupCensus census() const;
  /// Why nothing is counted, if cgroups were dropped and none is left.
  [[nodiscard]] std::optional<Error> total_failure() const;

 private:
  struct Dropped {
    Cgroup cgroup;
    Reason reason;
  };

  void add(CgroupId cgroup, std::size_t group, std::span<const Interval> cpus) override;
  Result<> start_counting(const Cgroup& cgroup);
  /// Says whether the cgroup is settled: counted, or gone.
  bool admit(const Cgroup& cgroup);
  void expire();

  std::unique_ptr<Engine> engine_;
  CgroupSettings settings_;
  Ledger ledger_;
  const Log& log_;
  Instant now_;
  /// By id, so that the oldest gets the next free place.
  std::map<CgroupId, Dropped> dropped_;
  std::optional<Error> last_drop_;
  std::map<Reason, Instant> warned_at_;
  std::size_t expired_since_release_ = 0;
};

}  // namespace pmu
