#pragma once

#include <optional>
#include <string>
#include <vector>

#include "perf/events/event_name.h"

namespace pmu {

inline constexpr std::size_t kMaxEvents = 1024;

/// An entry of `custom_events`: the numbers for perf_event_open, given outright.
struct CustomEncoding {
  std::uint32_t type = 0;
  ConfigWords config{};

  bool operator==(const CustomEncoding&) const = default;
};

struct EventRequest {
  std::string label;
  EventName name;
  std::optional<CustomEncoding> custom;
};

/// Events that the user wants scheduled together.
struct GroupRequest {
  Scope scope = Scope::kCore;
  /// Empty for a group that the config lists itself. With no `events`, the request stands for the
  /// whole profile, whose groups depend on the host.
  std::string profile;
  std::vector<EventRequest> events;
  /// perf's `{a,b}:W`: split where it does not fit.
  bool weak = false;
};

}  // namespace pmu
