#pragma once

#include "perf/events/catalog.h"
#include "perf/events/request.h"

namespace pmu {

// What a spelling leaves open until the host's names are known.

/// Decides whether `X/terms/` begins with a PMU or an event, and whether the letters of `X:RD` are
/// a unit mask or modifiers. A PMU and a unit mask win where the host has them.
EventName disambiguate(const Catalog& catalog, EventName name);

/// Whether it is a pattern such as `sched:sched_*`, which stands for several events.
bool is_tracepoint_pattern(const EventName& name);

/// Replaces each pattern by its matches, and takes the events that this adds from `room`. A pattern
/// stays if it has no match or too many; the resolver then refuses it.
GroupRequest expand_globs(const Catalog& catalog, GroupRequest group, std::size_t& room);

/// Whether it is `duration_time`.
bool is_wall_time(const EventName& name);

/// Whether it is one of the values that perf makes up itself, and lists under the PMU `tool`.
bool is_tool_event(std::string_view word);

}  // namespace pmu
