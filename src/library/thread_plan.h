#pragma once

#include <span>
#include <string>
#include <vector>

#include "perf/events/catalog.h"
#include "pmu/pmu.h"

namespace pmu {

struct ThreadMember {
  /// Index into `ThreadPlan::labels`.
  std::size_t event = 0;
  /// With its perf_event_attr.
  Event encoded;
  /// Opened only because `event` cannot be without it.
  bool auxiliary = false;
};

/// What to open on one thread. Where cores are of several kinds, an event is in a group for each.
struct ThreadPlan {
  std::vector<std::string> labels;
  std::vector<std::vector<ThreadMember>> groups;
};

Result<ThreadPlan> plan_for_thread(const Catalog& catalog, std::span<const Event> events,
                                   const CountOptions& options);

/// The fields that this library's kernel headers know.
perf_event_attr known_attributes(const Event& encoded);

}  // namespace pmu
