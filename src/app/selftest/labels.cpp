#include "app/selftest/labels.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace pmu::selftest {
namespace {

std::string describe(const EventSpec& spec) {
  return fmt::format("pmu={} type={} config={:#x} weight={} scale={}", spec.pmu, spec.type,
                     fmt::join(spec.config, ","), spec.weight, spec.scale);
}

}  // namespace

std::vector<GroupRequest> groups_for(const Profile& profile, std::span<const GroupRequest> config) {
  const auto is_a_label = [&](const EventRequest& event) {
    return std::ranges::count(profile.labels, event.label) > 0;
  };
  std::vector<GroupRequest> groups;
  for (const GroupRequest& group : config) {
    if (group.scope == profile.scope && std::ranges::any_of(group.events, is_a_label)) {
      groups.push_back(group);
    }
  }
  groups.push_back({.scope = profile.scope, .profile = profile.name});
  return groups;
}

std::vector<Label> labels_of(const Profile& profile, const Plan& plan) {
  std::vector<Label> labels;
  for (const std::string& name : profile.labels) {
    Label& label = labels.emplace_back(Label{.event = name});
    const auto event = std::ranges::find(plan.events, name, &PlannedEvent::label);
    if (event == plan.events.end()) {
      label.uncounted = {"collector_off",
                         fmt::format("--no-collector.{} is set", pmu::name_of(profile.scope))};
      continue;
    }
    label.from_config = event->profile.empty();
    for (const EventSpec& spec : event->encodings) label.encodings.push_back(describe(spec));
    if (event->problem) label.uncounted = why_uncounted(*event->problem);
  }
  return labels;
}

Why why_uncounted(const Error& problem) {
  // Without `what`, which names the label, labels with one cause share one sentence.
  return {std::string{pmu::name_of(problem.reason)},
          problem.cause.empty()
              ? problem.message()
              : Error{.cause = problem.cause, .remedy = problem.remedy}.message()};
}

}  // namespace pmu::selftest
