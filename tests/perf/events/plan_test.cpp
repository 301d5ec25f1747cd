#include "perf/events/profile_plans.h"

namespace pmu::test {
namespace {

using testing::ElementsAre;

TEST(Plan, SaysWhichListedEventsCannotStayZero) {
  const Plan plan =
      plan_of(hybrid_laptop(), {{"cycles", "cycles:u", "cycles:G", "branch-misses:k", "r01c2",
                                 "page-faults", "stalled-cycles-backend", "LLC-load-misses",
                                 "node-load-misses", "L1-dcache-prefetches", "mem-loads"}});
  EXPECT_THAT(never_zero_labels(plan), ElementsAre("cycles", "branch-misses:k", "LLC-load-misses"));
}

TEST(Plan, LetsSlotsLeadIntelsTopdownEvents) {
  Plan plan = plan_of(Machine{"alderlake", "GenuineIntel-6-97-2"}.catalog(),
                      {{"topdown-retiring", "slots"}, {"cs", "topdown-be-bound"}});
  assign_reporters(plan);
  EXPECT_THAT(outline(plan),
              ElementsAre("23: topdown-retiring", "01: slots topdown-retiring",
                          "23: cs topdown-be-bound", "01: (topdown-be-bound) cs topdown-be-bound"));
  EXPECT_EQ(plan.groups.back().members.front().spec.config[0], 0x400);
}

}  // namespace
}  // namespace pmu::test
