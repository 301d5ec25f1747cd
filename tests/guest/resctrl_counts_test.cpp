#include <fcntl.h>

#include <thread>

#include "base/os/fd.h"
#include "guest/resctrl_guest.h"

namespace pmu::test {
namespace {

/// Its counts come from scripted_counts.S.
class ScriptedCounts : public ResctrlGuest {
 protected:
  static void script(std::uint32_t epoch, std::uint64_t failing_id_plus_1 = 0) {
    constexpr off_t kRegister = 0x20e;
    const std::uint64_t value = failing_id_plus_1 << 32 | epoch;
    if (!std::filesystem::exists("/dev/cpu/0/msr")) {
      ASSERT_EQ(
          run({"modprobe", "-d", PMU_SOURCE_DIR "/build/guests/x86-newest-packages", "msr"}).status,
          0);
    }
    for (int cpu = 0; cpu < ::sysconf(_SC_NPROCESSORS_ONLN); ++cpu) {
      const Fd registers{::open(fmt::format("/dev/cpu/{}/msr", cpu).c_str(), O_WRONLY)};
      ASSERT_EQ(::pwrite(registers.get(), &value, sizeof value, kRegister), 8);
    }
  }

  static double in_kernel(const std::string& group, int domain, const std::string& file) {
    return std::stod(
        content_of(fmt::format("{}/{}/mon_data/mon_L3_0{}/{}", kMount, group, domain, file)));
  }
};

using ScriptedResctrl = ScriptedCounts;
using ResctrlInEndlessLimbo = ScriptedCounts;

TEST_F(ScriptedResctrl, GivesEachContainerItsOwnValuesAndLeavesOtherToolsGroupsAlone) {
  const TestPods work{top(), 10, 2};
  auto processes = fill(work.containers, 3);
  make_group("gold");
  make_group("mon_groups/other-tool");
  ASSERT_TRUE(std::ofstream{kMount + "/gold/schemata"} << "L3:0=3;1=6\n" << std::flush);
  put(*processes[0], "gold");
  put(*processes[1], "mon_groups/other-tool");
  const auto others = [&] {
    return content_of(kMount + "/gold/schemata") + content_of(kMount + "/gold/tasks") +
           content_of(kMount + "/mon_groups/other-tool/tasks");
  };
  const std::string others_before = others();
  std::vector<std::string> groups;
  for (const TestCgroup& container : work.containers)
    groups.push_back("mon_groups/" + monitoring_group_of(container));
  groups[0] = "gold/" + groups[0];
  groups[1] = "mon_groups/other-tool";

  Exporter exporter{monitoring("1h")};
  EXPECT_EQ(count(exporter.scrape(), "monitored"), 19);
  EXPECT_TRUE(is_at(*processes[0], monitoring_group_of(work.containers[0]), "gold"));
  for (std::size_t i = 2; i < processes.size(); ++i) {
    EXPECT_TRUE(is_at(*processes[i], monitoring_group_of(work.containers[i]))) << i;
  }
  // As by `exec`: a process with threads comes from outside, and then makes more threads.
  const Child late{[&] {
    std::thread{::pause}.detach();
    work.containers[5].adopt(0);
    while (place_of(::getpid()).ends_with("mon:"))
      std::this_thread::sleep_for(std::chrono::milliseconds{10});
    std::thread{::pause}.detach();
    ::pause();
  }};
  EXPECT_TRUE(eventually([&] {
    return threads_of(late).size() == 3 && is_at(late, monitoring_group_of(work.containers[5]));
  }));

  for (const std::uint32_t epoch : {0, 4}) {
    script(epoch);
    const Scrape scrape = scrape_rising(exporter);
    std::set<double> distinct;
    for (const auto& [name, file] : {std::pair{kOccupancy, "llc_occupancy"},
                                     {kBandwidth, "mbm_total_bytes"},
                                     {kLocal, "mbm_local_bytes"}}) {
      for (const int socket : {0, 1}) {
        const auto ours = [&, family = name](const std::string& id) {
          return scrape.value(family, {{"id", id},
                                       {"socket", std::to_string(socket)},
                                       {"node_id", std::to_string(socket)}});
        };
        for (std::size_t i = 0; i < groups.size(); ++i) {
          EXPECT_EQ(ours(work.containers[i].id()), in_kernel(groups[i], socket, file));
          distinct.insert(ours(work.containers[i].id()));
        }
        for (std::size_t pod = 0; pod < work.pods.size(); ++pod) {
          EXPECT_EQ(ours(work.pods[pod].id()), in_kernel(groups[2 * pod], socket, file) +
                                                   in_kernel(groups[2 * pod + 1], socket, file));
        }
        EXPECT_EQ(ours("/"), in_kernel(".", socket, file) + in_kernel("gold", socket, file));
      }
    }
    EXPECT_EQ(distinct.size(), 20 * 2 * 3);
  }

  script(4, static_cast<std::uint64_t>(in_kernel(groups[7], 0, "llc_occupancy") / 5 / 1000));
  const Scrape failing = scrape_rising(exporter);
  EXPECT_FALSE(has_values(failing, work.containers[7]));
  EXPECT_EQ(failing.select(kBandwidth, {{"cgroup_kind", "container"}}).size(), 2 * 19);
  EXPECT_EQ(failing.select(kLocal, {{"cgroup_kind", "container"}}).size(), 2 * 20);
  EXPECT_EQ(failing.value("pmu_exporter_resctrl_unread_values", {{"reason", "unavailable"}}), 1);
  EXPECT_EQ(failing.value("pmu_exporter_resctrl_unread_values", {{"reason", "error"}}), 1);
  script(4);

  exporter.kill();
  const std::string orphan = monitoring_group_of(work.containers[19]);
  processes.pop_back();
  work.containers[19].remove();
  std::set<std::string> expected = groups_in();
  ASSERT_EQ(expected.erase(orphan), 1);
  {
    const Exporter restarted{monitoring()};
    EXPECT_EQ(count(restarted.scrape(), "monitored"), 18);
    EXPECT_EQ(groups_in(), expected);
  }
  EXPECT_THAT(groups_in(), testing::ElementsAre("other-tool"));
  EXPECT_THAT(groups_in("gold"), testing::IsEmpty());
  EXPECT_EQ(others(), others_before);
}

TEST_F(ResctrlInEndlessLimbo, SaysWhoIsNotMonitoredAndNoTotalFalls) {
  const TestPods work{top(), 100, 1};
  auto processes = fill(work.containers, 1);
  auto busy = keep_busy(work.containers[99]);
  const Exporter exporter{monitoring()};
  const auto expect_all_accounted_for = [&](const Scrape& scrape, std::size_t first,
                                            const std::string& reason) {
    for (std::size_t i = first; i < work.containers.size(); ++i) {
      const auto why =
          scrape.select(kUnmonitored, {{"id", work.containers[i].id()}, {"reason", reason}});
      EXPECT_NE(has_values(scrape, work.containers[i]), why.size() == 1) << i;
      EXPECT_EQ(has_values(scrape, work.pods[i]), has_values(scrape, work.containers[i])) << i;
    }
  };
  const Scrape full = scrape_rising(exporter);
  EXPECT_EQ(count(full, "monitored"), 63);
  EXPECT_EQ(count(full, "waiting"), 37);
  EXPECT_TRUE(has_values(full, work.containers[99]));
  EXPECT_GT(full.value(kBandwidth, {{"id", "/"}, {"socket", "1"}}), 0);
  expect_all_accounted_for(full, 0, "no_ids");
  EXPECT_THAT(exporter.log(), testing::HasSubstr("ids are all in use"));

  // One id is given up for a busier workload, and never comes back. No second one follows it.
  const auto waiting = full.select(kUnmonitored, {{"cgroup_kind", "container"}});
  busy = keep_busy(
      *std::ranges::find(work.containers, waiting.back().labels.at("id"), &TestCgroup::id));
  std::uint32_t epoch = 0;
  const auto next_scrape = [&] {
    script(++epoch);
    return scrape_rising(exporter);
  };
  ASSERT_TRUE(eventually(
      [&] { return !next_scrape().select(kUnmonitored, {{"reason", "limbo"}}).empty(); }));
  for (int more = 0; more < 10; ++more) {
    std::this_thread::sleep_for(std::chrono::milliseconds{300});
    EXPECT_EQ(count(next_scrape(), "monitored"), 62);
  }

  constexpr std::size_t kEnded = 20;
  for (std::size_t i = 0; i < kEnded; ++i) {
    processes[i].reset();
    work.containers[i].remove();
    next_scrape();
  }
  ASSERT_TRUE(eventually([&] {
    const Scrape scrape = next_scrape();
    return count(scrape, "monitored") + count(scrape, "waiting") == 100 - kEnded;
  }));
  const Scrape last = next_scrape();
  EXPECT_LT(count(last, "monitored"), 62);
  EXPECT_EQ(count(last, "monitored"), groups_in().size());
  expect_all_accounted_for(last, kEnded, "limbo");
}

}  // namespace
}  // namespace pmu::test
