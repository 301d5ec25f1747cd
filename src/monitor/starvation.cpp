#include "monitor/starvation.h"

#include <algorithm>
#include <thread>

#include "base/clock.h"
#include "counters/counter_group.h"

namespace pmu {
namespace {

// The kernel rotates groups at each tick, so this is many turns even among dozens of groups.
constexpr Duration kLongestFairWait = std::chrono::milliseconds{500};
constexpr Duration kTrialLength = std::chrono::milliseconds{100};

bool gets_a_turn(const PlannedGroup& group) {
  CounterGroup counters;
  if (counters.open(group.members, {.cpu = group.cpus.front()}) || counters.start()) return true;
  std::vector<std::uint64_t> counts(counters.size());
  for (const Instant end = Clock::now() + kTrialLength; Clock::now() < end;) {
    const auto interval = counters.read(counts);
    if (!interval || interval->running > 0) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds{2});
  }
  return false;
}

}  // namespace

Starvation::Starvation(std::span<const PlannedGroup> groups,
                       const std::set<std::size_t>& suspects) {
  for (const PlannedGroup& planned : groups) {
    Group& group = groups_.emplace_back();
    group.starved =
        suspects.contains(planned.request) && std::ranges::any_of(planned.members, needs_pmu);
    for (const GroupMember& member : planned.members) {
      if (member.reported) group.events.push_back(member.event);
    }
  }
}

void Starvation::observe(std::size_t group, std::span<const Interval> cpus) {
  for (const Interval& interval : cpus) {
    groups_[group].ran |= interval.running > 0;
    groups_[group].waited += interval.enabled;
  }
}

void Starvation::conclude() {
  for (Group& group : groups_) {
    if (std::exchange(group.ran, false)) {
      group.starved = false;
      group.waited = 0;
    } else if (Duration{group.waited} >= kLongestFairWait) {
      group.starved = true;
    }
  }
}

std::set<std::size_t> Starvation::starved_events() const {
  std::set<std::size_t> events;
  for (const Group& group : groups_) {
    if (group.starved) events.insert(group.events.begin(), group.events.end());
  }
  return events;
}

std::set<std::size_t> try_scheduling(std::span<const PlannedGroup> groups) {
  std::set<std::size_t> suspects;
  for (const PlannedGroup& group : groups) {
    if (std::ranges::any_of(group.members, needs_pmu) && !gets_a_turn(group)) {
      suspects.insert(group.request);
    }
  }
  return suspects;
}

Error never_scheduled(const std::string& label) {
  return {.reason = Reason::kNeverScheduled,
          .what = "cannot count " + label,
          .cause = "its group gets no turn on the PMU, because pinned events hold counters",
          .remedy =
              "split the group into smaller ones, or free a counter: `sysctl "
              "kernel.nmi_watchdog=0`, or stop the other profiler"};
}

}  // namespace pmu
