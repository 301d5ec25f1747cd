// Real cgroups and threads, with plain files for resctrl. tests/guest has the kernel's own.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>

#include "support/check_report.h"
#include "support/privileged.h"
#include "support/resctrl_tree.h"

namespace pmu::test {
namespace {

class ResctrlFiles : public Privileged {
 protected:
  static constexpr const char* kOccupancy = "container_llc_occupancy_bytes";
  static constexpr const char* kBandwidth = "container_memory_bandwidth_bytes";
  static constexpr const char* kLocal = "container_memory_bandwidth_local_bytes";

  [[nodiscard]] std::string selecting(const std::string& keys = "") const {
    return fmt::format("cgroups: {{include: ['/', '{}/.*'], {}}}\nlabels: {{wait: 0s}}", top().id(),
                       keys);
  }
  [[nodiscard]] Exporter::Options on(const ResctrlTree& tree, const Arguments& flags = {}) const {
    return {.config = selecting(),
            .flags = Arguments{"--collector.resctrl", tree.flag(), "--no-collector.core",
                               "--no-collector.scheduler"} +
                     flags};
  }
  static std::string group_of(const TestCgroup& cgroup) {
    return "mon_groups/" + monitoring_group_of(cgroup);
  }
  static double first(const Scrape& scrape, const std::string& name, const std::string& id) {
    return scrape.value(name, {{"id", id}, {"node_id", "0"}});
  }
  static bool lists(const ResctrlTree& tree, const std::string& group, const Child& process) {
    const std::string tasks = "\n" + content_of(tree.path(group + "/tasks"));
    return std::ranges::all_of(threads_of(process), [&](pid_t thread) {
      return tasks.find(fmt::format("\n{}\n", thread)) != std::string::npos;
    });
  }
};

TEST_F(ResctrlFiles, GiveContainersTheirValuesPodsTheSumsAndAWordCostsOneValue) {
  const TestPods work{top(), 1, 2};
  const ResctrlTree tree;
  tree.set(".", 5000);
  tree.write("mon_data/mon_PERF_PKG_00/core_energy", "12.5\n");
  tree.add_group(group_of(work.containers[0]), 100);
  tree.add_group(group_of(work.containers[1]), 1000);
  const Exporter exporter{on(tree)};
  const Scrape all = exporter.scrape();
  EXPECT_EQ(first(all, kOccupancy, work.containers[0].id()), 100);
  EXPECT_EQ(first(all, kBandwidth, work.containers[1].id()), 2000);
  EXPECT_EQ(
      all.value(kLocal, {{"id", work.pods[0].id()}, {"node_id", "1"}, {"cgroup_kind", "pod"}}),
      3302);
  EXPECT_EQ(first(all, kBandwidth, "/"), 10000);
  EXPECT_EQ(all.select(kOccupancy).size(), 8);
  EXPECT_THAT(all.text(), testing::HasSubstr("# TYPE container_memory_bandwidth_bytes gauge"));

  for (const auto& [word, reason] : {std::pair{"Unavailable", "unavailable"},
                                     {"Unassigned", "unassigned"},
                                     {"Error", "error"}}) {
    tree.write(group_of(work.containers[0]) + "/mon_data/mon_L3_01/mbm_total_bytes", word);
    const Scrape scrape = exporter.scrape();
    EXPECT_EQ(scrape.value(kBandwidth, {{"id", work.containers[0].id()}}), 200);
    EXPECT_EQ(scrape.value(kBandwidth, {{"id", work.pods[0].id()}}), 2200);
    EXPECT_EQ(scrape.select(kBandwidth).size(), 6);
    EXPECT_EQ(scrape.select(kLocal).size(), 8);
    EXPECT_EQ(scrape.value("pmu_exporter_resctrl_unread_values", {{"reason", reason}}), 1);
  }
}

TEST_F(ResctrlFiles, KeepTheTotalsOfAContainerThatEndsWithItsLastBytes) {
  const TestPods work{top(), 1, 2};
  const ResctrlTree tree;
  const std::string ending = group_of(work.containers[0]);
  tree.add_group(ending, 100);
  tree.add_group(group_of(work.containers[1]), 1000);
  const Exporter exporter{on(tree)};
  EXPECT_EQ(first(exporter.scrape(), kBandwidth, work.pods[0].id()), 2200);
  tree.set(ending, 150);
  work.containers[0].remove();
  ASSERT_TRUE(eventually([&] {
    return exporter.scrape().select(kOccupancy, {{"id", work.containers[0].id()}}).empty();
  }));
  const Scrape scrape = exporter.scrape();
  EXPECT_EQ(first(scrape, kBandwidth, work.containers[0].id()), 300);
  EXPECT_EQ(first(scrape, kBandwidth, work.pods[0].id()), 2300);
  EXPECT_EQ(first(scrape, kOccupancy, work.pods[0].id()), 1000);
}

TEST_F(ResctrlFiles, GetEveryThreadOfAProcessThatArrivesLongBeforeTheNextCheck) {
  const TestPods work{top(), 1, 1};
  const TestCgroup inside{work.containers[0], "inside"};
  const ResctrlTree tree;
  const std::string group = group_of(work.containers[0]);
  tree.add_group(group, 1);
  const auto early = start_sleepers(work.containers[0], 3);
  const auto late = start_sleepers(top(), 3);
  const Exporter exporter{on(tree, {"--collector.resctrl.interval=1h"})};
  EXPECT_EQ(exporter.scrape().value("pmu_exporter_resctrl_groups", {{"state", "monitored"}}), 1);
  EXPECT_TRUE(lists(tree, group, *early));
  EXPECT_FALSE(lists(tree, group, *late));
  inside.adopt(late->pid());
  EXPECT_TRUE(eventually([&] { return lists(tree, group, *late); }));
}

TEST_F(ResctrlFiles, OfAnotherToolAreReadOnlyWhereTheyAreTheContainersOwn) {
  const TestPods work{top(), 3, 1};
  const auto own = start_sleepers(work.containers[0], 1);
  const auto one = start_sleepers(work.containers[1], 1);
  const auto other = start_sleepers(work.containers[2], 1);
  const ResctrlTree tree{{"llc_occupancy", "mbm_total_bytes"}};
  tree.add_group("mon_groups/runc", 70, fmt::format("{}\n", own->pid()));
  tree.add_group("mon_groups/class", 9, fmt::format("{}\n{}\n", one->pid(), other->pid()));
  const Exporter exporter{on(tree)};
  const Scrape scrape = exporter.scrape();
  EXPECT_EQ(first(scrape, kBandwidth, work.containers[0].id()), 140);
  EXPECT_THAT(scrape.select(kBandwidth, {{"id", work.containers[1].id()}}), testing::IsEmpty());
  EXPECT_EQ(scrape.select("pmu_exporter_resctrl_unmonitored", {{"reason", "foreign_group"}}).size(),
            4);
  EXPECT_EQ(scrape.value("pmu_exporter_resctrl_groups", {{"state", "foreign"}}), 3);
  EXPECT_EQ(scrape.reason("mbm_local_bytes"), "not_supported");
  EXPECT_EQ(scrape.reason("mbm_total_bytes"), "");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator{tree.path("mon_groups")}, {}), 2);
}

TEST_F(ResctrlFiles, FollowAReloadAndGiveAPodOneGroupWhenOnlyPodsAreSelected) {
  const TestPods work{top(), 1, 2};
  const ResctrlTree tree;
  const auto process = start_sleepers(work.containers[1], 2);
  const TempTree files{{"config.yaml", selecting("select: [root]")}};
  Exporter::Options options =
      on(tree, {"--config.file=" + files.path("config.yaml"), "--collector.resctrl.interval=1h"});
  options.config.clear();
  Exporter exporter{options};
  EXPECT_EQ(exporter.scrape().select(kOccupancy).size(), 2);
  tree.add_group(group_of(work.pods[0]), 40);
  files.write("config.yaml", selecting("select: [pods]"));
  exporter.process().signal(SIGHUP);
  ASSERT_TRUE(eventually([&] { return lists(tree, group_of(work.pods[0]), *process); }));
  EXPECT_EQ(exporter.scrape().value(kOccupancy, {{"node_id", "0"}}), 40);
}

TEST_F(ResctrlFiles, AreUntouchedWhileTheCollectorIsOff) {
  const TestPods work{top(), 1, 1};
  const auto process = start_sleepers(work.containers[0], 1);
  const ResctrlTree tree;
  const Exporter exporter{{.config = selecting(), .flags = {tree.flag()}}};
  EXPECT_THAT(exporter.scrape().text(), testing::Not(testing::HasSubstr("resctrl")));
  EXPECT_TRUE(std::filesystem::is_empty(tree.path("mon_groups")));
}

TEST_F(ResctrlFiles, ThatAreMissingHaveAReasonAndAreFoundOnceMounted) {
  const ResctrlTree tree;
  std::filesystem::rename(tree.path("info"), tree.path("away"));
  const TempTree procfs{{"filesystems", "nodev\tsysfs\n"}};
  const Exporter exporter{
      on(tree, {"--collector.resctrl.interval=100ms", "--path.procfs=" + procfs.root()})};
  const auto success = [&] {
    return exporter.scrape().value("pmu_exporter_collector_success", {{"collector", "resctrl"}});
  };
  EXPECT_EQ(exporter.scrape().reason("llc_occupancy"), "not_supported");
  EXPECT_EQ(success(), 1);
  procfs.write("filesystems", "nodev\tresctrl\n");
  EXPECT_TRUE(eventually([&] { return success() == 0; }));
  EXPECT_EQ(CheckReport{on(tree)}.finding("resctrl").level, "problem");
  std::filesystem::rename(tree.path("away"), tree.path("info"));
  EXPECT_TRUE(eventually([&] { return exporter.scrape().reason("llc_occupancy").empty(); }));
  EXPECT_THAT(CheckReport{on(tree)}.finding("resctrl").summary,
              testing::HasSubstr("1 of 512 ids in use"));
}

TEST_F(ResctrlFiles, ShowInTop) {
  const TestPods work{top(), 1, 1};
  const ResctrlTree tree;
  tree.add_group(group_of(work.containers[0]), 700);
  const Exporter exporter{on(tree)};
  const Outcome shown = run({PMU_EXPORTER, "top", "--url=" + exporter.url(), "--format=json",
                             "--count=1", "--interval=100ms", "--sort=llc-bytes", "--rows=1"});
  EXPECT_THAT(shown.out, testing::HasSubstr(R"("llc-bytes":1401)")) << shown.err;
  EXPECT_THAT(shown.out, testing::HasSubstr(R"("memory-bytes":0)"));
}

}  // namespace
}  // namespace pmu::test
