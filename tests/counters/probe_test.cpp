#include "counters/probe.h"

#include <linux/perf_event.h>

#include "events/hosts.h"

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
