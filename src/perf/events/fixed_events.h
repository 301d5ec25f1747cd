#pragma once

#include <optional>
#include <string_view>

#include "perf/events/event_spec.h"

namespace pmu {

/// An event whose spelling alone gives its encoding: a generic one, which may have libpfm's
/// attributes (`page-faults:u=1`), `TYPE:CONFIG`, or `mem:ADDRESS[/LENGTH][:rwx]`.
/// The spec has no PMU and no CPUs yet.
std::optional<EventSpec> find_fixed_event(std::string_view name);

}  // namespace pmu
