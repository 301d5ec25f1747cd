#pragma once

#include <vector>

#include "base/result.h"
#include "perf/events/catalog.h"
#include "perf/events/request.h"

namespace pmu {

/// The event's encoding on each PMU that counts it. Never an empty list.
Result<std::vector<EventSpec>> resolve(const Catalog& catalog, Scope scope,
                                       const EventRequest& request);

/// Whether `resolve` failed because the event belongs to the other scope.
bool is_wrong_scope(const Error& error);

/// The error for an event that needs the CPU's own counters on a host without them.
Error no_cpu_pmu(std::string_view label);
Error no_uncore_pmu(std::string_view label);

}  // namespace pmu
