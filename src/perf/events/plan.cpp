#include "perf/events/plan.h"

#include <algorithm>
#include <map>
#include <set>

#include "perf/events/expansion.h"
#include "perf/events/generic_events.h"
#include "perf/events/host_names.h"

namespace pmu {
namespace {

// Intel's PERF_METRICS events are fractions of the slots counter, which must lead their group.
constexpr std::uint64_t kSlotsConfig = 0x400;
constexpr std::uint64_t kFirstMetricConfig = 0x8000;
constexpr std::uint64_t kMetricIndexBits = 0x700;

void lead_with_slots(const Catalog& catalog, std::vector<GroupMember>& members) {
  const auto on_pmu_with_slots = [&](const EventSpec& spec) {
    const auto pmu = std::ranges::find(catalog.pmus, spec.pmu, &Pmu::name);
    return pmu != catalog.pmus.end() && pmu->type == spec.type && pmu->aliases.contains("slots");
  };
  const auto metric = std::ranges::find_if(members, [&](const GroupMember& member) {
    return (member.spec.config[0] & ~kMetricIndexBits) == kFirstMetricConfig &&
           on_pmu_with_slots(member.spec);
  });
  if (metric == members.end()) return;
  const auto slots = std::ranges::find_if(members, [&](const GroupMember& member) {
    return member.spec.config[0] == kSlotsConfig && on_pmu_with_slots(member.spec);
  });
  if (slots != members.end()) {
    std::rotate(members.begin(), slots, slots + 1);
  } else {
    GroupMember leader{
        .event = metric->event, .spec = metric->spec, .reported = false, .auxiliary = true};
    leader.spec.config = {kSlotsConfig};
    members.insert(members.begin(), std::move(leader));
  }
  for (GroupMember& member : std::span{members}.subspan(1)) member.needs_previous = true;
}

/// The kernel wants a group on one CPU and one uncore PMU. CPUs that get the same members share
/// a planned group.
void partition(const Catalog& catalog, Plan& plan, Scope scope, const PlannedGroup& whole) {
  const std::vector<GroupMember>& members = whole.members;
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
    group.request = whole.request;
    group.continues = whole.continues;
    group.may_split = whole.may_split;
    for (const std::size_t i : indices) group.members.push_back(members[i]);
    lead_with_slots(catalog, group.members);
    plan.groups.push_back(std::move(group));
  }
}

/// Adds requests to a plan, in order. A label means one thing on a PMU: what named it first.
class Planner {
 public:
  Planner(const Catalog& catalog, Scope scope) : catalog_(catalog), scope_(scope) {}

  void add(const ResolvedRequest& request, const std::string& profile, bool weak) {
    for (const ResolvedGroup& group : request) {
      for (const ResolvedLabel& wanted : group) enrol(wanted, profile);
    }
    std::set<std::size_t> repeated;
    std::size_t part = index_;
    for (const ResolvedGroup& group : request) {
      PlannedGroup whole{.request = part++, .may_split = weak || !profile.empty()};
      if (whole.request != index_) whole.continues = index_;
      for (const ResolvedLabel& wanted : group) {
        if (!wanted.specs) continue;
        const std::size_t event = find(wanted.label) - plan_.events.begin();
        if (scope_ == Scope::kUncore) {
          add_uncore_members(event, *wanted.specs, whole.members);
        } else {
          add_core_members(event, *wanted.specs, repeated, whole.members);
        }
      }
      // A group's share of a label cannot be negative, so a term stays with what it is taken from.
      for (GroupMember& member : whole.members) member.needs_previous = member.spec.weight < 0;
      partition(catalog_, plan_, scope_, whole);
    }
    index_ = part;
  }

  Plan finish() { return std::move(plan_); }

 private:
  std::vector<PlannedEvent>::iterator find(const std::string& label) {
    return std::ranges::find(plan_.events, label, &PlannedEvent::label);
  }

  void enrol(const ResolvedLabel& wanted, const std::string& profile) {
    auto event = find(wanted.label);
    if (event == plan_.events.end()) {
      event = plan_.events.insert(event,
                                  {.label = wanted.label, .request = index_, .profile = profile});
      event->never_zero =
          scope_ == Scope::kCore && wanted.specs &&
          (wanted.never_zero || std::ranges::all_of(*wanted.specs, is_generic_and_never_zero));
    }
    if (!wanted.specs && (scope_ == Scope::kUncore || event->request == index_)) {
      event->problem = wanted.specs.error();
    }
  }

  void add_core_members(std::size_t event, const std::vector<EventSpec>& specs,
                        std::set<std::size_t>& repeated, std::vector<GroupMember>& members) {
    PlannedEvent& planned = plan_.events[event];
    if (planned.problem ||
        std::ranges::find(members, event, &GroupMember::event) != members.end()) {
      return;
    }
    if (planned.request == index_) {
      planned.encodings.insert(planned.encodings.end(), specs.begin(), specs.end());
      for (const EventSpec& spec : specs) members.push_back({.event = event, .spec = spec});
    } else if (repeated.insert(event).second) {
      for (const EventSpec& spec : planned.encodings) {
        members.push_back({.event = event, .spec = spec});
      }
    }
  }

  void add_uncore_members(std::size_t event, const std::vector<EventSpec>& specs,
                          std::vector<GroupMember>& members) {
    std::vector<EventSpec>& known = plan_.events[event].encodings;
    for (const EventSpec& spec : specs) {
      auto first = std::ranges::find(known, spec.pmu, &EventSpec::pmu);
      if (first == known.end()) first = known.insert(first, spec);
      if (std::ranges::none_of(members, [&](const GroupMember& member) {
            return member.event == event && member.spec.pmu == spec.pmu;
          })) {
        members.push_back({.event = event, .spec = *first});
      }
    }
  }

  const Catalog& catalog_;
  Scope scope_;
  Plan plan_;
  std::size_t index_ = 0;
};

/// What is left of a sum after one of its groups was refused would look whole, and not be.
void drop_broken_sums(Plan& plan) {
  std::map<std::size_t, std::size_t> terms_left;
  for (const PlannedGroup& group : plan.groups) {
    for (const GroupMember& member : group.members) {
      const PlannedEvent& event = plan.events[member.event];
      if (group.pmu.empty() && group.first_request() == event.request) {
        ++terms_left[member.event];
      }
    }
  }
  for (const auto& [index, count] : terms_left) {
    PlannedEvent& event = plan.events[index];
    if (count >= event.encodings.size()) continue;
    event.problem = {.reason = Reason::kGroupTooLarge,
                     .what = "cannot count " + event.label,
                     .cause = "it is a sum, and the PMU cannot hold one of its groups",
                     .remedy = "give this machine more of the PMU's counters"};
    for (PlannedGroup& group : plan.groups) {
      std::erase_if(group.members,
                    [lost = index](const GroupMember& member) { return member.event == lost; });
    }
  }
}

std::vector<ResolvedRequest> resolve_profile(const Catalog& catalog, const std::string& name,
                                             std::span<const GroupRequest> requests) {
  const auto profiles = embedded_profiles();
  if (!profiles) return {ResolvedRequest{ResolvedGroup{{name, profiles.error()}}}};
  // On Intel both would want the one counter of slots, and get it half of the time.
  const bool is_included = std::ranges::any_of(*profiles, [&](const Profile& other) {
    return other.extends == name &&
           std::ranges::count(requests, other.name, &GroupRequest::profile) > 0;
  });
  const auto profile = std::ranges::find(*profiles, name, &Profile::name);
  if (profile == profiles->end() || is_included) return {};
  return expand_profile(catalog, *profile);
}

std::vector<ResolvedRequest> resolve_group(const Catalog& catalog, const GroupRequest& group) {
  ResolvedGroup resolved;
  for (const EventRequest& event : group.events) {
    resolved.push_back({event.label, resolve(catalog, group.scope, event)});
  }
  return {ResolvedRequest{std::move(resolved)}};
}

}  // namespace

bool PlannedGroup::holds(std::size_t event) const {
  return std::ranges::find(members, event, &GroupMember::event) != members.end();
}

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
  Planner planner{catalog, scope};
  std::size_t room = kMaxEvents;
  for (const GroupRequest& group : requests) room -= std::min(room, group.events.size());
  for (const GroupRequest& group : requests) {
    if (group.scope != scope) continue;
    const bool is_profile = group.events.empty() && !group.profile.empty();
    for (const ResolvedRequest& request :
         is_profile ? resolve_profile(catalog, group.profile, requests)
                    : resolve_group(catalog, expand_globs(catalog, group, room))) {
      planner.add(request, group.profile, group.weak);
    }
  }
  return planner.finish();
}

void assign_reporters(Plan& plan) {
  drop_broken_sums(plan);
  std::map<std::pair<std::size_t, std::string>, std::size_t> first_request;
  for (PlannedGroup& group : plan.groups) {
    const std::size_t request = group.first_request();
    for (GroupMember& member : group.members) {
      const auto first = first_request.try_emplace({member.event, group.pmu}, request).first;
      member.reported = !member.auxiliary && first->second == request;
    }
  }
  std::erase_if(plan.groups, [](const PlannedGroup& group) {
    return std::ranges::none_of(group.members, &GroupMember::reported);
  });
}

}  // namespace pmu
