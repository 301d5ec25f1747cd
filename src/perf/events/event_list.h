#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "perf/events/catalog.h"
#include "perf/events/request.h"

namespace pmu {

/// Reads what perf takes after `-e`: `a,b` or `{a,b}:u,c`. A group's modifiers go to its members,
/// which are then labelled `a:u` and `b:u`. `duration_time` is the machine's, so it is an uncore
/// event in any list. The error has a cause and a remedy, but no `what`.
Result<std::vector<GroupRequest>> parse_event_list(std::string_view text, Scope scope);

/// The same, with each event in the scope in which this host has it. A group with events of both
/// scopes becomes two.
Result<std::vector<GroupRequest>> parse_event_list(std::string_view text, const Catalog& catalog);

/// Core, unless the host has the event only as an uncore one.
Scope scope_of(const Catalog& catalog, const EventName& name);

/// The text that `parse_event_list` reads as this group.
std::string to_event_list(const GroupRequest& group);

}  // namespace pmu
