#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "perf/events/event_name.h"

namespace pmu {

struct WeightedEvent {
  std::optional<std::int64_t> weight;
  /// The weight is multiplied by the slots that the PMU says its core has.
  bool times_slots = false;
  EventName name;
};

/// The events whose sum is a label, or one group's share of them.
struct LabelSum {
  std::string label;
  std::vector<WeightedEvent> events;
};

/// How some CPUs give a profile's labels. config/profiles.yaml explains the fields.
struct Recipe {
  std::vector<std::string> cpus;
  std::vector<std::string> revisions;
  std::optional<EventName> has;
  std::optional<bool> smt;
  std::vector<std::vector<LabelSum>> groups;
};

struct Profile {
  std::string name;
  std::string about;
  Scope scope = Scope::kCore;
  std::vector<std::string> labels;
  std::vector<std::string> never_zero;
  std::vector<Recipe> recipes;
  /// The profile whose labels it includes, and whose recipes it falls back on. Mostly empty.
  std::string extends;
};

/// The profiles of config/profiles.yaml, in its order.
Result<std::vector<Profile>> embedded_profiles();

}  // namespace pmu
