#include "exposition/collectors/collector.h"

#include "exposition/collectors/cgroup_labels.h"

namespace pmu {

Instant ScrapeContext::device_deadline() const {
  // Within Prometheus's default timeout.
  constexpr std::chrono::seconds kLongestRead{8};
  return deadline_ == Instant::max() ? start_ + kLongestRead : deadline_;
}

const std::shared_ptr<const Snapshot>& ScrapeContext::snapshot() {
  if (const PendingSnapshot pending = std::exchange(pending_, {});
      pending.valid() &&
      (deadline_ == Instant::max() || pending.wait_until(deadline_) == std::future_status::ready)) {
    snapshot_ = pending.get();
  }
  return snapshot_;
}

const std::vector<Labels>& ScrapeContext::cgroup_labels() {
  if (cgroup_labels_.empty()) cgroup_labels_ = render_cgroup_labels(snapshot()->core->values);
  return cgroup_labels_;
}

}  // namespace pmu
