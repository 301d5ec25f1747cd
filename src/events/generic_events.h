#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "events/event_spec.h"

namespace pmu {

/// An event that the kernel encodes alike on every CPU.
struct GenericEvent {
  std::uint32_t type = 0;
  std::uint64_t config = 0;

  bool operator==(const GenericEvent&) const = default;
};

/// Finds perf's hardware, software and cache names and `rNNNN`, in any letter case.
std::optional<GenericEvent> find_generic_event(std::string_view name);

/// The hardware and software names, for suggestions.
std::vector<std::string_view> generic_event_names();

/// Whether events of this type run on the CPU's own counters.
bool is_cpu_counter_type(std::uint32_t type);

/// Whether the event counts nanoseconds: `cpu-clock` and `task-clock`.
bool is_clock(const EventSpec& spec);

}  // namespace pmu
