#include "perf/counters/probe.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <map>
#include <thread>

#include "base/clock.h"
#include "perf/events/splitting.h"

namespace pmu {
namespace {

// The kernel rotates groups at each tick, so this is a turn even among many others.
constexpr std::chrono::milliseconds kLongestWaitForTurn{100};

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
    return group.pmu == pmu && group.holds(event);
  });
}

/// Gives up the labels of a profile's group that is too large and cannot be split any further.
void withdraw_inseparable(Plan& plan, const PlannedGroup& group) {
  const std::size_t size = group.members.size();
  while (!group.members.empty()) {
    const std::size_t event = group.members.front().event;
    withdraw(plan, event, group.pmu,
             {.reason = Reason::kGroupTooLarge,
              .what = "cannot count " + plan.events[event].label,
              .cause = fmt::format("it needs {} counters at once, and the PMU has too few", size),
              .remedy = "give this machine more of the PMU's counters"});
  }
}

/// Settles a profile's group, in pieces if it does not fit. Returns how many groups it has become.
std::size_t fit_profile_group(Plan& plan, std::size_t index, const HostFacts& host,
                              const TryGroup& try_group, const TryTurn& try_turn) {
  shed_copies(plan, index);
  const CpuList cpus = plan.groups[index].cpus;
  const bool is_core = plan.groups[index].pmu.empty();
  const auto gets_a_turn = [&](std::span<const GroupMember> members) {
    return !is_core || members.size() < 2 || std::ranges::none_of(members, needs_pmu) ||
           try_turn(members, cpus.front());
  };
  if (!settle(plan, plan.groups[index], host, try_group) && gets_a_turn(plan.groups[index].members))
    return 1;

  const std::size_t others = plan.groups.size() - 1;
  split_group(plan, index, [&](std::span<const GroupMember> members) {
    return !try_group(members, cpus).refusal && gets_a_turn(members);
  });
  const std::size_t pieces = plan.groups.size() - others;
  for (PlannedGroup& piece : std::span{plan.groups}.subspan(index, pieces)) {
    if (settle(plan, piece, host, try_group)) withdraw_inseparable(plan, piece);
  }
  return pieces;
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

bool gets_a_turn_on_kernel(std::span<const GroupMember> members, int cpu) {
  // Pinning it would answer at once, but could put another program's pinned events off the PMU for
  // good.
  CounterGroup group;
  if (group.open(members, {.cpu = cpu}) || group.start()) return true;
  std::vector<std::uint64_t> counts(group.size());
  for (const Instant end = Clock::now() + kLongestWaitForTurn;;) {
    const bool is_last_look = Clock::now() >= end;
    const auto interval = group.read(counts);
    if (!interval || interval->running > 0) return true;
    if (is_last_look) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds{2});
  }
}

void probe(Plan& plan, const HostFacts& host, const TryGroup& try_group, const TryTurn& try_turn) {
  std::map<std::pair<std::size_t, std::string>, Error> crowded_out;
  for (std::size_t next = 0; next < plan.groups.size();) {
    if (plan.groups[next].may_split) {
      next += fit_profile_group(plan, next, host, try_group, try_turn);
      continue;
    }
    PlannedGroup& group = plan.groups[next++];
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
