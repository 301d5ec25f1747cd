#include "perf/counters/probe.h"

#include <linux/perf_event.h>

#include <set>

#include "perf/events/profile_plans.h"

namespace pmu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// A PMU with two counters, on which CPU 2 has no branch counter.
Trial small_pmu(std::span<const GroupMember> members, const CpuList& cpus) {
  for (const int cpu : cpus) {
    for (std::size_t i = 0; i < members.size(); ++i) {
      const auto event = static_cast<std::uint32_t>(members[i].spec.config[0]);
      if (cpu == 2 && event == PERF_COUNT_HW_BRANCH_INSTRUCTIONS) return {cpu, Refusal{i, ENOENT}};
      if (event == PERF_COUNT_HW_BUS_CYCLES) return {cpu, Refusal{i, ENOENT}};
      if (i == 2) return {cpu, Refusal{i, EINVAL}};
    }
  }
  return {};
}

Plan probed(const Catalog& host, const std::vector<std::vector<std::string>>& groups) {
  Plan plan = plan_of(host, groups);
  probe(plan, {}, small_pmu);
  return plan;
}

TEST(Probe, GoesOnWithoutARefusedLeader) {
  const Plan plan = probed(server(), {{"bus-cycles", "cycles", "instructions"}});
  EXPECT_THAT(outline(plan), ElementsAre("0189: cycles instructions"));
  EXPECT_EQ(plan.events[0].problem.value().reason, Reason::kNotSupported);
}

TEST(Probe, RefusesAGroupThatDoesNotFitButCountsItsEventsInOthers) {
  const Plan plan = probed(server(), {{"cycles", "instructions", "branches"}, {"cycles"}});
  EXPECT_THAT(outline(plan), ElementsAre("0189: cycles"));
  EXPECT_FALSE(plan.events[0].problem);
  EXPECT_EQ(plan.events[1].problem.value().reason, Reason::kGroupTooLarge);
  EXPECT_EQ(plan.events[2].problem.value().remedy, "split the group before branches");
}

TEST(Probe, GivesNoSumThatWouldLackSomeCpus) {
  const Plan plan = probed(hybrid_laptop(), {{"cycles", "branches"}});
  EXPECT_THAT(outline(plan), ElementsAre("2: cycles", "01: cycles"));
  EXPECT_THAT(plan.events[1].problem.value().cause, HasSubstr("on CPU 2"));
}

/// Takes groups of up to `size` hardware events. Intel's `slots` and its fractions take no counter.
TryGroup pmu_with_room_for(std::size_t size) {
  return [size](std::span<const GroupMember> members, const CpuList& cpus) -> Trial {
    if (members.size() <= size || !needs_pmu(members[0]) || members[0].spec.config[0] == 0x400)
      return {};
    return {cpus.front(), Refusal{size, EINVAL}};
  };
}

TryTurn turns_for_up_to(std::size_t size) {
  return
      [size](std::span<const GroupMember> members, int /*cpu*/) { return members.size() <= size; };
}

Plan fitted(const Machine& machine, const std::vector<std::string>& profiles, std::size_t room,
            std::size_t free = SIZE_MAX, const std::vector<GroupRequest>& listed = {}) {
  machine.sysfs.write("devices/system/cpu/smt/active", "0\n");
  Plan plan = unprobed_plan(machine.catalog(), profiles, Scope::kCore, listed);
  probe(plan, {}, pmu_with_room_for(room), turns_for_up_to(free));
  return plan;
}

Machine skylake_server() {
  return {"skylakex", "GenuineIntel-6-55-4"};
}

TEST(Probe, ShedsAProfilesCopiesOfEventsThatAreCountedAlready) {
  EXPECT_THAT(
      outline(fitted(skylake_server(), {"cache", "branch"}, 8)),
      ElementsAre("0123: instructions llc-misses llc-references", "0123: branches branch-misses"));
}

TEST(Probe, KeepsTheCopyOfAnEventWhoseFirstGroupWasRefused) {
  const Plan plan =
      fitted(skylake_server(), {"branch"}, 3, SIZE_MAX,
             {{.events = {request("instructions"), request("r1"), request("r2"), request("r3")}}});
  EXPECT_THAT(outline(plan), ElementsAre("0123: instructions branches branch-misses"));
  EXPECT_EQ(event_of(plan, "r1").problem.value().reason, Reason::kGroupTooLarge);
}

TEST(Probe, SplitsAProfilesGroupsAndSumsThatDoNotFit) {
  const Plan plan = fitted(skylake_server(), {"cache", "tlb", "flops"}, 2);
  EXPECT_THAT(outline(plan),
              ElementsAre("0123: instructions", "0123: llc-misses llc-references",
                          "0123: dtlb-walks", "0123: dtlb-walks itlb-walks", "0123: cycles",
                          "0123: flops flops", "0123: flops", "0123: flops flops"));
  // The shared engine lays the groups of one request over each other.
  std::set<std::size_t> requests;
  for (const PlannedGroup& group : plan.groups) requests.insert(group.request);
  EXPECT_EQ(requests.size(), plan.groups.size());
}

TEST(Probe, SplitsOnlyProfilesWherePinnedEventsLeaveTooLittleRoom) {
  const Plan plan =
      fitted(skylake_server(), {"branch"}, 8, 1, {{.events = {request("r1"), request("r2")}}});
  EXPECT_THAT(outline(plan), ElementsAre("0123: r1 r2", "0123: instructions", "0123: branches",
                                         "0123: branch-misses"));
}

TEST(Probe, KeepsATermWithWhatItIsSubtractedFrom) {
  const Plan plan = fitted(skylake_server(), {"topdown"}, 2);
  std::vector<std::vector<std::int64_t>> weights;
  for (const PlannedGroup& group : plan.groups) {
    weights.emplace_back();
    for (const GroupMember& member : group.members) weights.back().push_back(member.spec.weight);
  }
  EXPECT_THAT(weights,
              ElementsAre(ElementsAre(4), ElementsAre(1, 1), ElementsAre(1, -1), ElementsAre(4)));
  EXPECT_FALSE(event_of(plan, "topdown-bad-speculation").problem);
  EXPECT_THAT(event_of(plan, "topdown-backend-bound").problem.value().cause,
              HasSubstr("needs 4 counters at once"));
}

TEST(Probe, SplitsEachKindOfCoreOnItsOwnAndLeavesSlotsWithItsFractions) {
  EXPECT_THAT(outline(fitted({"alderlake", "GenuineIntel-6-97-2"}, {"topdown"}, 8, 2)),
              ElementsAre("01: topdown-slots topdown-retiring topdown-bad-speculation "
                          "topdown-frontend-bound topdown-backend-bound",
                          "23: topdown-slots", "23: topdown-retiring topdown-bad-speculation",
                          "23: topdown-frontend-bound topdown-backend-bound"));
}

TEST(Probe, LosesNoLabelOfAnyProfileOnTwoCounters) {
  const std::vector<std::string> profiles{"basic", "cache",     "branch",     "tlb",
                                          "numa",  "frequency", "topdown-l2", "flops"};
  const std::map<std::string, std::string> cpuids{
      {"alderlake", "GenuineIntel-6-97-2"},    {"sapphirerapids", "GenuineIntel-6-8F-8"},
      {"sierraforest", "GenuineIntel-6-AF-3"}, {"zen4", "AuthenticAMD-25-11-1"},
      {"neoverse-v2", "0x410fd4f1"},           {"neoverse-v3", "0x410fd841"}};
  const auto reported_terms = [](const Plan& plan) {
    std::multiset<std::string> terms;
    for (const PlannedGroup& group : plan.groups) {
      for (const GroupMember& member : group.members) {
        if (member.reported)
          terms.insert(fmt::format("{} {} {:#x}", plan.events[member.event].label, member.spec.pmu,
                                   member.spec.config[0]));
      }
    }
    return terms;
  };
  for (const auto& [family, cpuid] : cpuids) {
    const Machine machine{family, cpuid};
    Plan whole = unprobed_plan(machine.catalog(), profiles);
    assign_reporters(whole);
    EXPECT_EQ(reported_terms(fitted(machine, profiles, 2)), reported_terms(whole)) << family;
  }
}

TEST(Refusal, NamesTheCauseThatTheOperatorCanActOn) {
  const EventSpec cycles{.pmu = "cpu", .type = PERF_TYPE_HARDWARE};
  const auto explain = [&](int error_number, HostFacts host) {
    return explain_refusal("cycles", cycles, 0, error_number, host);
  };
  EXPECT_EQ(explain(EACCES, {.has_cpu_pmu = false}).reason, Reason::kNoPmu);
  EXPECT_EQ(explain(ENOENT, {}).reason, Reason::kNotSupported);
  EXPECT_EQ(explain(EMFILE, {}).reason, Reason::kDescriptorLimit);
  EXPECT_THAT(explain(EACCES, {.paranoid = 3}).remedy, testing::StartsWith("grant CAP_SYS_ADMIN"));
  EXPECT_THAT(explain(EPERM, {.paranoid = 2}).remedy, HasSubstr("seccomp"));
}

}  // namespace
}  // namespace pmu::test
