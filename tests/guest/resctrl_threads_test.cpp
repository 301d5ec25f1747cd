#include <linux/sched.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <csignal>

#include "base/os/files.h"
#include "guest/resctrl_guest.h"
#include "support/check_report.h"

namespace pmu::test {
namespace {

using ResctrlWithManyIds = ResctrlGuest;
using ResctrlWithoutLimbo = ResctrlGuest;

TEST_F(ResctrlWithManyIds, GivesAFreedIdToAWaitingContainerWhenItsLimboEnds) {
  std::size_t taken = 0;
  for (std::error_code full; !full; taken += full ? 0 : 1) {
    std::filesystem::create_directory(fmt::format("{}/mon_groups/filler-{}", kMount, taken), full);
  }
  const TestPods work{top(), 1, 1};
  const auto processes = fill(work.containers, 2);
  const Exporter exporter{monitoring()};
  EXPECT_EQ(
      exporter.scrape().value(kUnmonitored, {{"cgroup_kind", "container"}, {"reason", "no_ids"}}),
      1);
  EXPECT_EQ(CheckReport{monitoring()}.finding("resctrl").level, "warning");
  std::filesystem::remove(kMount + "/mon_groups/filler-0");
  ASSERT_TRUE(eventually([&] { return has_values(exporter.scrape(), work.containers[0]); }));
  EXPECT_TRUE(is_at(*processes[0], monitoring_group_of(work.containers[0])));
  EXPECT_EQ(groups_in().size(), taken);
}

TEST_F(ResctrlWithoutLimbo, MovesTheIdsToTheWorkloadsThatBecomeBusy) {
  const TestPods work{top(), 6, 1};
  const auto processes = fill(work.containers, 1);
  const Exporter exporter{monitoring("300ms", {"--collector.resctrl.max-groups=4"})};
  const auto waiting = exporter.scrape().select(
      kUnmonitored, {{"cgroup_kind", "container"}, {"reason", "max_groups"}});
  ASSERT_EQ(waiting.size(), 3);
  for (const Series& series : waiting) {
    const TestCgroup& container =
        *std::ranges::find(work.containers, series.labels.at("id"), &TestCgroup::id);
    const auto busy = keep_busy(container);
    EXPECT_TRUE(eventually([&] {
      return has_values(exporter.scrape(), container) &&
             is_at(*busy, monitoring_group_of(container));
    }));
    EXPECT_EQ(count(exporter.scrape(), "monitored"), 3);
  }
}

TEST_F(ResctrlWithoutLimbo, TakesWhatAServiceStartsElsewhereOutOfItsGroup) {
  const TestCgroup service{top(), "runtime.service"};
  const TestCgroup session{top(), "session-1.scope"};
  const TestPods work{top(), 1, 1};
  const auto for_session = start_sleepers(service, 2);
  const auto for_container = start_sleepers(service, 2);
  const auto daemon = start_sleepers(service, 1);
  make_group("gold");
  put(*for_session, "gold");
  const Exporter exporter{monitoring("1h")};
  EXPECT_EQ(count(exporter.scrape(), "monitored"), 1);
  EXPECT_TRUE(is_at(*for_session, monitoring_group_of(service), "gold"));
  session.adopt(for_session->pid());
  work.containers[0].adopt(for_container->pid());
  EXPECT_TRUE(eventually([&] { return is_at(*for_session, "", "gold"); }));
  EXPECT_TRUE(
      eventually([&] { return is_at(*for_container, monitoring_group_of(work.containers[0])); }));
  EXPECT_TRUE(is_at(*daemon, monitoring_group_of(service)));
  service.adopt(for_container->pid());
  EXPECT_TRUE(eventually([&] { return is_at(*for_container, monitoring_group_of(service)); }));
}

TEST_F(ResctrlWithoutLimbo, FollowsWhatAnotherToolDoesWithAContainerLater) {
  const TestPods work{top(), 1, 1};
  const auto process = start_sleepers(work.containers[0], 3);
  const std::string ours = monitoring_group_of(work.containers[0]);
  const Exporter exporter{monitoring()};
  EXPECT_EQ(count(exporter.scrape(), "monitored"), 1);

  make_group("gold");
  put(*process, "gold");
  EXPECT_TRUE(eventually([&] { return is_at(*process, ours, "gold") && groups_in().empty(); }));
  std::filesystem::remove(kMount + "/gold");
  EXPECT_TRUE(eventually([&] { return is_at(*process, ours); }));

  make_group("mon_groups/other-tool");
  put(*process, "mon_groups/other-tool");
  EXPECT_TRUE(eventually(
      [&] { return groups_in().size() == 1 && count(exporter.scrape(), "foreign") == 1; }));
  EXPECT_TRUE(has_values(exporter.scrape(), work.containers[0]));
  const auto stranger = start_sleepers(top(), 1);
  put(*stranger, "mon_groups/other-tool");
  EXPECT_TRUE(eventually([&] {
    return !exporter.scrape().select(kUnmonitored, {{"reason", "foreign_group"}}).empty();
  }));
  EXPECT_TRUE(is_at(*process, "other-tool"));
  EXPECT_TRUE(is_at(*stranger, "other-tool"));
}

TEST_F(ResctrlWithoutLimbo, LetsASecondExporterReadTheGroupsAndThenTakeOver) {
  const TestPods work{top(), 1, 1};
  const auto process = start_sleepers(work.containers[0], 2);
  std::optional<Exporter> first{monitoring()};
  EXPECT_EQ(count(first->scrape(), "monitored"), 1);
  EXPECT_TRUE(has_values(Exporter{monitoring()}.scrape(), work.containers[0]));
  EXPECT_TRUE(is_at(*process, monitoring_group_of(work.containers[0])));

  const Exporter second{monitoring()};
  EXPECT_EQ(count(second.scrape(), "foreign"), 1);
  first.reset();
  EXPECT_TRUE(eventually([&] { return count(second.scrape(), "monitored") == 1; }));
  EXPECT_TRUE(is_at(*process, monitoring_group_of(work.containers[0])));
}

TEST_F(ResctrlWithoutLimbo, SaysThatItMayNotWrite) {
  const TestPods work{top(), 1, 1};
  const auto process = start_sleepers(work.containers[0], 1);
  Exporter::Options options = monitoring();
  options.wrapper = {
      "unshare", "--mount", "sh", "-c", "mount -o remount,bind,ro " + kMount + " && exec \"$@\"",
      "sh"};
  EXPECT_EQ(CheckReport{monitoring()}.finding("resctrl").level, "ok");
  EXPECT_EQ(CheckReport{options}.finding("resctrl").level, "problem");
  const Scrape scrape = Exporter{options}.scrape();
  EXPECT_EQ(scrape.value(kUnmonitored, {{"id", work.containers[0].id()}, {"reason", "permission"}}),
            1);
  EXPECT_EQ(scrape.select(kBandwidth, {{"id", "/"}}).size(), 2);
}

/// No notice tells of such a process.
TEST_F(ResctrlWithManyIds, FindsAProcessThatIsBornIntoAContainer) {
  const TestPods work{top(), 1, 1};
  const auto processes = fill(work.containers, 1);
  const Exporter exporter{monitoring()};
  ASSERT_TRUE(eventually([&] { return has_values(exporter.scrape(), work.containers[0]); }));
  const auto directory = open_directory(work.containers[0].directory());
  clone_args arguments{.flags = CLONE_INTO_CGROUP,
                       .exit_signal = SIGCHLD,
                       .cgroup = static_cast<std::uint64_t>(directory->get())};
  const auto born = static_cast<pid_t>(::syscall(SYS_clone3, &arguments, sizeof arguments));
  ASSERT_GE(born, 0);
  while (born == 0) ::pause();
  EXPECT_TRUE(eventually(
      [&] { return place_of(born).ends_with(monitoring_group_of(work.containers[0])); }));
  ::kill(born, SIGKILL);
  ::waitpid(born, nullptr, 0);
}

}  // namespace
}  // namespace pmu::test
