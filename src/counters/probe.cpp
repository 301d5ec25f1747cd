#include "counters/probe.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <map>

namespace pmu {
namespace {

Error too_large(const Plan& plan, const PlannedGroup& group, std::size_t fitting) {
  std::vector<std::string_view> labels;
  labels.reserve(group.members.size());
  for (const GroupMember& member : group.members) {
    labels.emplace_back(plan.events[member.event].label);
  }
  return {.reason = Reason::kGroupTooLarge,
          .what = fmt::format("cannot count the group [{}]", fmt::join(labels, ", ")),
          .cause = fmt::format("the PMU cannot count {} together with the {} before it",
                               labels[fitting], fitting),
          .remedy = fmt::format("split the group before {}", labels[fitting])};
}

/// A core event that some CPUs refuse is counted on none: the sum would look whole, and not be.
void withdraw(Plan& plan, std::size_t event, const std::string& pmu, Error problem) {
  plan.events[event].problem = std::move(problem);
  for (PlannedGroup& group : plan.groups) {
    if (group.pmu != pmu) continue;
    std::erase_if(group.members, [&](const GroupMember& member) { return member.event == event; });
  }
}

/// Withdraws the members that are refused alone. Returns the error if the rest do not fit together.
std::optional<Error> settle(Plan& plan, PlannedGroup& group, const HostFacts& host,
                            const TryGroup& try_group) {
  while (!group.members.empty()) {
    Trial trial = try_group(group.members, group.cpus);
    if (!trial.refusal) break;
    const auto [position, error_number] = *trial.refusal;
    const GroupMember& member = group.members[position];
    if (position > 0 && error_number != EMFILE && error_number != ENFILE) {
      trial = try_group({&member, 1}, {trial.cpu});
      if (!trial.refusal) return too_large(plan, group, position);
    }
    withdraw(plan, member.event, group.pmu,
             explain_refusal(plan.events[member.event].label, member.spec, trial.cpu,
                             trial.refusal->error_number, host));
  }
  return std::nullopt;
}

bool is_held(const Plan& plan, std::size_t event, const std::string& pmu) {
  return std::ranges::any_of(plan.groups, [&](const PlannedGroup& group) {
    return group.pmu == pmu &&
           std::ranges::find(group.members, event, &GroupMember::event) != group.members.end();
  });
}

}  // namespace

Trial try_on_kernel(std::span<const GroupMember> members, const CpuList& cpus) {
  // Reused, so that each stays open until the next is: closing a tracepoint's last event is slow.
  CounterGroup group;
  for (const int cpu : cpus) {
    if (const auto refusal = group.open(members, {.cpu = cpu})) return {cpu, refusal};
  }
  return {};
}

void probe(Plan& plan, const HostFacts& host, const TryGroup& try_group) {
  std::map<std::pair<std::size_t, std::string>, Error> crowded_out;
  for (PlannedGroup& group : plan.groups) {
    const auto misfit = settle(plan, group, host, try_group);
    if (!misfit) continue;
    for (PlannedGroup& part : plan.groups) {
      if (part.request != group.request || part.pmu != group.pmu) continue;
      for (const GroupMember& member : std::exchange(part.members, {})) {
        crowded_out.try_emplace({member.event, part.pmu}, *misfit);
      }
    }
  }
  for (const auto& [place, error] : crowded_out) {
    if (!is_held(plan, place.first, place.second)) plan.events[place.first].problem = error;
  }
  assign_reporters(plan);
}

}  // namespace pmu
