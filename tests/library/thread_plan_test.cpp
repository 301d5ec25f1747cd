#include "library/thread_plan.h"

#include <fmt/core.h>

#include "perf/events/hosts.h"

namespace pmu::test {
namespace {

using testing::ElementsAre;

/// Each group as `label/levels label/levels`, with the levels that are counted.
std::vector<std::string> planned(const Catalog& host, const std::vector<Event>& events,
                                 const CountOptions& options = {}) {
  const ThreadPlan plan = value_of(plan_for_thread(host, events, options));
  std::vector<std::string> groups;
  for (const auto& group : plan.groups) {
    std::string& text = groups.emplace_back();
    for (const ThreadMember& member : group) {
      const perf_event_attr attributes = known_attributes(member.encoded);
      text += fmt::format("{}{}/{}{}{}", text.empty() ? "" : " ", plan.labels[member.event],
                          attributes.exclude_user ? "" : "u", attributes.exclude_kernel ? "" : "k",
                          attributes.exclude_hv ? "" : "h");
    }
  }
  return groups;
}

TEST(ThreadPlan, CountsUserSpaceUnlessTheNameOrTheEventSaysOtherwise) {
  EXPECT_THAT(planned(server(), {"cycles", "cycles:k", "cycles:ukh", "cpu/event=1,name=raw/", "cs",
                                 "migrations", "cgroup-switches", "sched:sched_wakeup"}),
              ElementsAre("cycles/u", "cycles:k/k", "cycles:ukh/ukh", "raw/u", "cs/ukh",
                          "migrations/ukh", "cgroup-switches/ukh", "sched:sched_wakeup/ukh"));
  EXPECT_THAT(planned(server(), {"cycles:ukhD", "faults:u=1:k=1"}),
              ElementsAre("cycles:ukhD/ukh", "faults:u=1:k=1/uk"));
  EXPECT_THAT(planned(server(), {"cycles", "cycles:u"}, {.include_kernel = true}),
              ElementsAre("cycles/ukh", "cycles:u/u"));
}

TEST(ThreadPlan, OpensAnEventOnEachKindOfCore) {
  EXPECT_THAT(planned(hybrid_laptop(), {"cycles", "faults"}),
              ElementsAre("cycles/u", "cycles/u", "faults/u"));
  EXPECT_THAT(planned(hybrid_laptop(), {"cycles", "faults"}, {.grouped = true}),
              ElementsAre("cycles/u faults/u", "cycles/u faults/u"));
  EXPECT_THAT(planned(hybrid_laptop(), {"cpu_core/event=1,name=big/", "faults"}, {.grouped = true}),
              ElementsAre("big/u faults/u"));
}

TEST(ThreadPlan, RefusesWithAReason) {
  const auto refusal = [](const std::vector<Event>& events) {
    return message_of(plan_for_thread(server(), events, {}));
  };
  perf_event_attr switches{};
  switches.type = PERF_TYPE_SOFTWARE;
  switches.config = PERF_COUNT_SW_CONTEXT_SWITCHES;
  switches.exclude_kernel = 1;
  EXPECT_THAT(refusal({{"raw", switches}}), testing::HasSubstr("it would read 0"));
  EXPECT_THAT(refusal({"context-switches:u"}), testing::HasSubstr("it would read 0"));
  EXPECT_THAT(refusal({"uncore_imc/reads"}), testing::HasSubstr("a socket, not to a thread"));
  EXPECT_THAT(refusal({"cycles", "cycles"}), testing::HasSubstr("two events have this name"));
  EXPECT_THAT(refusal({"cycles,instructions"}), testing::HasSubstr("is not one event"));
  EXPECT_THAT(refusal({"sched:sched_*"}), testing::HasSubstr("stands for several events"));
  EXPECT_THAT(refusal({}), testing::HasSubstr("name from 1 to 1024"));
}

}  // namespace
}  // namespace pmu::test
