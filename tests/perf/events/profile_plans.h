#pragma once

#include "perf/events/machine.h"

namespace pmu::test {

inline Plan unprobed_plan(const Catalog& host, const std::vector<std::string>& profiles,
                          Scope scope = Scope::kCore, std::vector<GroupRequest> requests = {}) {
  for (const std::string& name : profiles) requests.push_back({.scope = scope, .profile = name});
  return make_plan(host, scope, requests);
}

inline const PlannedEvent& event_of(const Plan& plan, const std::string& label) {
  return plan.events.at(std::ranges::find(plan.events, label, &PlannedEvent::label) -
                        plan.events.begin());
}

inline std::vector<std::string> never_zero_labels(const Plan& plan) {
  std::vector<std::string> labels;
  for (const PlannedEvent& event : plan.events) {
    if (event.never_zero) labels.push_back(event.label);
  }
  return labels;
}

}  // namespace pmu::test
