#include "scaling/scaler.h"

#include <algorithm>
#include <utility>

#include "scaling/arithmetic.h"

namespace pmu {

Estimate Scaler::scale(std::span<const Interval> cpus, std::size_t member) {
  Estimate estimate;
  std::uint64_t measured = 0;
  for (const Interval& interval : cpus) {
    const std::uint64_t enabled = std::max(interval.enabled, interval.running);
    std::uint64_t count = interval.counts[member];
    if (interval.running == 0) {
      unpriced_time_ = saturating_add(unpriced_time_, enabled);
    } else {
      measured = saturating_add(measured, count);
      count = multiply_divide(count, enabled, interval.running);
    }
    estimate.count = saturating_add(estimate.count, count);
    estimate.enabled = saturating_add(estimate.enabled, enabled);
    estimate.running = saturating_add(estimate.running, interval.running);
  }
  if (unpriced_time_ > 0 && estimate.running > 0) {
    const std::uint64_t time = std::exchange(unpriced_time_, 0);
    estimate.count =
        saturating_add(estimate.count, multiply_divide(measured, time, estimate.running));
  }
  return estimate;
}

}  // namespace pmu
