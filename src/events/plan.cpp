#include "events/plan.h"

#include <algorithm>
#include <map>

namespace pmu {
namespace {

std::size_t enrol(Plan& plan, const EventRequest& request, const std::string& profile,
                  std::size_t request_index) {
  auto event = std::ranges::find(plan.events, request.label, &PlannedEvent::label);
  if (event == plan.events.end()) {
    event = plan.events.insert(
        event, {.label = request.label, .request = request_index, .profile = profile});
  }
  return event - plan.events.begin();
}

/// Adds the specs to the group's members. A label means one thing on a PMU: what named it first.
void add_members(Plan& plan, std::size_t event, Scope scope, const std::vector<EventSpec>& specs,
                 std::vector<GroupMember>& members) {
  std::vector<EventSpec>& known = plan.events[event].encodings;
  const bool defined = scope == Scope::kCore && !known.empty();
  for (const EventSpec& spec : defined ? std::vector{known} : specs) {
    auto first = std::ranges::find(known, spec.pmu, &EventSpec::pmu);
    if (first == known.end()) first = known.insert(first, spec);
    if (std::ranges::none_of(members, [&](const GroupMember& member) {
          return member.event == event && member.spec.pmu == spec.pmu;
        })) {
      members.push_back({.event = event, .spec = *first});
    }
  }
}

/// The kernel wants a group on one CPU and one uncore PMU. CPUs that get the same members share
/// a planned group.
void partition(Plan& plan, Scope scope, std::size_t request,
               const std::vector<GroupMember>& members) {
  using Indices = std::vector<std::size_t>;
  std::map<std::pair<std::string, int>, Indices> by_place;
  for (std::size_t i = 0; i < members.size(); ++i) {
    const EventSpec& spec = members[i].spec;
    for (const int cpu : spec.cpus) {
      by_place[{scope == Scope::kUncore ? spec.pmu : "", cpu}].push_back(i);
    }
  }
  std::map<Indices, PlannedGroup> by_members;
  for (const auto& [place, indices] : by_place) {
    by_members[indices].pmu = place.first;
    by_members[indices].cpus.push_back(place.second);
  }
  for (auto& [indices, group] : by_members) {
    group.request = request;
    for (const std::size_t i : indices) group.members.push_back(members[i]);
    plan.groups.push_back(std::move(group));
  }
}

}  // namespace

std::vector<std::string> Plan::labels_of(const PlannedGroup& group) const {
  std::vector<std::string> labels;
  labels.reserve(group.members.size());
  for (const GroupMember& member : group.members) {
    labels.push_back(member.reported ? events[member.event].label : "");
  }
  return labels;
}

void Plan::abandon(const Error& error) {
  groups.clear();
  for (PlannedEvent& event : events) {
    if (!event.problem) event.problem = error;
  }
}

Plan make_plan(const Catalog& catalog, Scope scope, std::span<const GroupRequest> requests) {
  Plan plan;
  std::size_t index = 0;
  for (const GroupRequest& group : requests) {
    if (group.scope != scope) continue;
    std::vector<GroupMember> members;
    for (const EventRequest& request : group.events) {
      const std::size_t event = enrol(plan, request, group.profile, index);
      if (scope == Scope::kCore && plan.events[event].problem) continue;
      const auto specs = resolve(catalog, scope, request);
      if (specs) {
        add_members(plan, event, scope, *specs, members);
      } else if (scope == Scope::kUncore || plan.events[event].encodings.empty()) {
        plan.events[event].problem = specs.error();
      }
    }
    partition(plan, scope, index++, members);
  }
  return plan;
}

void assign_reporters(Plan& plan) {
  std::map<std::pair<std::size_t, std::string>, std::size_t> first_request;
  for (PlannedGroup& group : plan.groups) {
    for (GroupMember& member : group.members) {
      const auto first = first_request.try_emplace({member.event, group.pmu}, group.request).first;
      member.reported = first->second == group.request;
    }
  }
  std::erase_if(plan.groups, [](const PlannedGroup& group) {
    return std::ranges::none_of(group.members, &GroupMember::reported);
  });
}

}  // namespace pmu
