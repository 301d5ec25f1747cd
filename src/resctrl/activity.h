#pragma once

#include <optional>
#include <vector>

#include "base/clock.h"
#include "cgroups/discovery/cgroup.h"

namespace pmu::resctrl {

/// How many CPUs a workload has kept busy of late.
class Activity {
 public:
  void observe(Duration cpu_time, Instant now);
  /// Empty until it has been observed twice.
  [[nodiscard]] std::optional<double> cpus() const { return cpus_; }

 private:
  Duration cpu_time_{};
  std::optional<Instant> observed_;
  std::optional<double> cpus_;
};

struct Contender {
  CgroupId id = 0;
  double cpus = 0;
};

/// The holders, at most `most`, that should give their ids to busier workloads that wait. The
/// margin is wide, because an id that changes hands is of no use for a while.
std::vector<CgroupId> choose_donors(std::vector<Contender> holders, std::vector<Contender> waiting,
                                    std::size_t most);

}  // namespace pmu::resctrl
