#include "resctrl/features.h"

#include <gmock/gmock.h>

#include "resctrl/own_groups.h"
#include "support/resctrl_tree.h"

namespace pmu::resctrl {
namespace {

using test::ResctrlTree;
using test::TempTree;
using testing::HasSubstr;

Result<Features> features_on(const std::string& vendor, const Settings& settings,
                             const std::string& filesystems = "nodev\tresctrl\n") {
  const TempTree procfs{
      {"cpuinfo", "processor\t: 0\nvendor_id\t: " + vendor + "\ncpu family\t: 25\nmodel\t\t: 1\n"},
      {"filesystems", filesystems}};
  return read_features(settings, {.sysfs = procfs.root(), .procfs = procfs.root()});
}

TEST(Features, StayWithinTheGroupsThatAmdTracksUnlessToldOtherwise) {
  const ResctrlTree tree;
  EXPECT_EQ(features_on("GenuineIntel", {tree.root()})->max_groups, std::nullopt);
  EXPECT_EQ(features_on("AuthenticAMD", {tree.root()})->max_groups, 64);
  EXPECT_EQ(features_on("AuthenticAMD", {.path = tree.root(), .max_groups = 200})->max_groups, 200);
  const ResctrlTree without_bandwidth{{"llc_occupancy"}};
  EXPECT_EQ(features_on("AuthenticAMD", {without_bandwidth.root()})->max_groups, std::nullopt);
}

TEST(Features, PassOverTheFilesThatConfigureAnEvent) {
  const ResctrlTree tree{{"mbm_total_bytes", "mbm_total_bytes_config", "mbm_local_bytes_config"}};
  EXPECT_THAT(features_on("AuthenticAMD", {tree.root()})->has_event,
              testing::ElementsAre(false, true, false));
}

TEST(Features, SayWhyThereAreNone) {
  const TempTree empty;
  EXPECT_THAT(features_on("GenuineIntel", {empty.root()}).error().cause, HasSubstr("not mounted"));
  EXPECT_THAT(features_on("GenuineIntel", {empty.root()}, "nodev\tsysfs\n").error().cause,
              HasSubstr("has no resctrl"));
  const TempTree only_allocation{{"info/L3/num_closids", "16\n"}};
  EXPECT_THAT(features_on("GenuineIntel", {only_allocation.root()}).error().cause,
              HasSubstr("no L3 monitoring"));
}

TEST(OwnGroups, AreMadeOnlyWhileEveryCacheHasCountersToAssign) {
  const ResctrlTree tree;
  tree.write("info/L3_MON", {{"mbm_assign_mode", "[mbm_event]\ndefault\n"},
                             {"available_mbm_cntrs", "0=30;1=2\n"}});
  Filesystem filesystem{tree.root()};
  OwnGroups own{filesystem, *features_on("AuthenticAMD", {tree.root()}), [](const GroupName&) {}};
  own.survey();
  EXPECT_FALSE(own.make(OwnGroups::name_for(5, "")));
  tree.write("info/L3_MON/available_mbm_cntrs", "0=28;1=1\n");
  EXPECT_EQ(own.make(OwnGroups::name_for(6, "")).value().obstacle, Obstacle::kMaxGroups);
}

TEST(OwnGroups, CountOtherToolsGroupsAgainstTheLimitAndLeaveThem) {
  const ResctrlTree tree;
  Filesystem filesystem{tree.root()};
  const std::vector<GroupName> others{{"", "cadvisor-a"}, {"", "pmu-exporter-of-bob"}, {"", ""}};
  for (const GroupName& group : others) ASSERT_FALSE(filesystem.make(group));
  {
    OwnGroups own{filesystem, {.ids = 512, .max_groups = 4}, [](const GroupName&) {}};
    own.survey();
    EXPECT_FALSE(own.make(OwnGroups::name_for(5, "")));
    EXPECT_EQ(own.make(OwnGroups::name_for(6, "")).value().obstacle, Obstacle::kMaxGroups);
  }
  EXPECT_EQ(filesystem.groups(), others);
}

TEST(CacheSocket, GoesByTheCachesIdAndNotByItsPosition) {
  const TempTree sysfs{{"devices/system/cpu/online", "0-2\n"}};
  for (const auto& [cpu, cache, socket] :
       {std::tuple{"0", "0", "0"}, {"1", "1", "0"}, {"2", "16", "1"}}) {
    sysfs.write(std::string{"devices/system/cpu/cpu"} + cpu,
                {{"cache/index3/level", "3"},
                 {"cache/index3/id", cache},
                 {"topology/physical_package_id", socket}});
  }
  EXPECT_EQ(socket_of_cache(sysfs.root(), 1), 0);
  EXPECT_EQ(socket_of_cache(sysfs.root(), 16), 1);
  EXPECT_EQ(socket_of_cache(sysfs.root(), 2), std::nullopt);
}

}  // namespace
}  // namespace pmu::resctrl
