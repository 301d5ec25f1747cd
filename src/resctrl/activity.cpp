#include "resctrl/activity.h"

#include <algorithm>
#include <utility>

namespace pmu::resctrl {

void Activity::observe(Duration cpu_time, Instant now) {
  constexpr double kWeightOfNewest = 0.25;
  if (observed_ && now <= *observed_) return;
  const Duration used = std::max(cpu_time - std::exchange(cpu_time_, cpu_time), Duration{});
  const std::optional<Instant> before = std::exchange(observed_, now);
  if (!before) return;
  const double newest = to_seconds(used) / to_seconds(now - *before);
  cpus_ = cpus_ ? *cpus_ + kWeightOfNewest * (newest - *cpus_) : newest;
}

std::vector<CgroupId> choose_donors(std::vector<Contender> holders, std::vector<Contender> waiting,
                                    std::size_t most) {
  constexpr double kFactor = 2;
  constexpr double kNoise = 0.01;
  std::ranges::stable_sort(holders, std::less{}, &Contender::cpus);
  std::ranges::stable_sort(waiting, std::greater{}, &Contender::cpus);
  std::vector<CgroupId> donors;
  for (std::size_t rank = 0; rank < std::min({most, holders.size(), waiting.size()}); ++rank) {
    if (waiting[rank].cpus <= kFactor * holders[rank].cpus + kNoise) break;
    donors.push_back(holders[rank].id);
  }
  return donors;
}

}  // namespace pmu::resctrl
