#pragma once

#include <span>
#include <string_view>

#include "base/result.h"
#include "cgroups/cgroup.h"
#include "scaling/interval.h"

namespace pmu {

class IntervalSink {
 public:
  virtual ~IntervalSink() = default;
  /// What group `group` of the plan counted for a cgroup since it was last reported, on each CPU.
  virtual void add(CgroupId cgroup, std::size_t group, std::span<const Interval> cpus) = 0;
};

/// Counts a plan's groups for cgroups. It knows them by id and gives raw differences; paths, totals
/// and scaling are the ledger's.
class Engine {
 public:
  virtual ~Engine() = default;

  [[nodiscard]] virtual std::string_view name() const = 0;
  /// Starts counting the cgroup with its descendants: all groups, or after an error none.
  /// `kNotFound` means that the cgroup is already gone.
  virtual Result<> attach(const Cgroup& cgroup) = 0;
  /// Reports the cgroup's last counts, and releases all that was held for it.
  virtual void detach(CgroupId cgroup, IntervalSink& sink) = 0;
  virtual void read(IntervalSink& sink) = 0;
};

}  // namespace pmu
