#include "resctrl/activity.h"

#include <gmock/gmock.h>

namespace pmu::resctrl {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

TEST(RecentActivity, IsUnknownAtFirstAndForgetsABurstSlowly) {
  Activity activity;
  activity.observe(1000s, Instant{10s});
  EXPECT_EQ(activity.cpus(), std::nullopt);
  activity.observe(1020s, Instant{20s});
  EXPECT_EQ(activity.cpus(), 2);
  // On cgroup v1 the time falls when a thread ends.
  activity.observe(900s, Instant{30s});
  EXPECT_EQ(activity.cpus(), 1.5);
}

TEST(Donors, AreTheIdlestHoldersAsFarAsMuchBusierWorkloadsWait) {
  const std::vector<Contender> holders{{1, 0.5}, {2, 0}, {3, 0.1}, {4, 8}};
  EXPECT_THAT(choose_donors(holders, {{5, 0.9}, {6, 4}, {7, 0.95}}, 16), ElementsAre(2, 3));
  EXPECT_THAT(choose_donors(holders, {{5, 0.9}, {6, 4}, {7, 0.95}}, 1), ElementsAre(2));
  EXPECT_THAT(choose_donors(holders, {{5, 0.005}}, 16), IsEmpty());
  EXPECT_THAT(choose_donors({}, {{5, 1}}, 16), IsEmpty());
}

}  // namespace
}  // namespace pmu::resctrl
