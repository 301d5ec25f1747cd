#include <fmt/core.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <set>

#include "exposition/collectors/rdma/thread_cgroups.h"
#include "exposition/collectors/rdma/workload_namespaces.h"
#include "support/results.h"
#include "support/temp_tree.h"

namespace pmu::test {
namespace {

/// A cgroup tree and a /proc of plain files. A namespace is a file that processes link to.
class RdmaCgroups : public testing::Test {
 protected:
  RdmaCgroups() { entries_[kMachineRoot] = {std::make_shared<Cgroup>(Cgroup{kMachineRoot}), "/"}; }

  CgroupId add(CgroupId parent, const std::string& name, CgroupKind kind = CgroupKind::kOther) {
    const CgroupId id = entries_.size() + 1;
    const CgroupRef cgroup = make_child(entries_.at(parent).cgroup, id, name, {});
    entries_[id] = {cgroup, cgroup->path(), kind};
    return id;
  }

  /// Its one process has the cgroup's id.
  void put_in_namespace(CgroupId cgroup, const std::string& name) {
    files_.write("cgroups" + entries_.at(cgroup).path + "/cgroup.procs",
                 fmt::format("{}\n", cgroup));
    const std::string link = files_.write(fmt::format("proc/{}/ns/net", cgroup), "");
    std::filesystem::remove(link);
    std::filesystem::create_symlink(files_.write("namespaces/" + name, ""), link);
  }

  /// The owners of the namespaces that a scrape visits. It finds a device only in `with_device`'s.
  std::set<CgroupId> visit(std::uint64_t uevents, CgroupId with_device = 0) {
    const std::uint64_t host =
        value_of(NetworkNamespace::of_process(files_.path("proc"), "1")).inode;
    std::set<CgroupId> owners;
    for (const auto& visit :
         namespaces_.plan({files_.path("cgroups")}, entries_, host, uevents).visits) {
      EXPECT_TRUE(owners.insert(visit.owner).second);
      if (visit.owner != with_device) namespaces_.report_vacant(visit);
    }
    return owners;
  }

  std::string find_thread(const std::string& shown, const std::string& list,
                          Hierarchy hierarchy = {}) {
    files_.write("proc/77/cgroup", shown);
    files_.write("cgroups" + list, "76\n77\n");
    hierarchy.root = files_.path("cgroups");
    return ThreadCgroups{files_.path("proc")}.path_of(77, hierarchy, entries_);
  }

 private:
  TempTree files_{{"proc/1/ns/net", ""}};
  CgroupEntries entries_;
  WorkloadNamespaces namespaces_{files_.path("proc")};
};

TEST_F(RdmaCgroups, ANamespaceBelongsToItsPodOrElseToItsOldestWorkload) {
  const CgroupId session = add(kMachineRoot, "session");
  const CgroupId pod = add(kMachineRoot, "pod", CgroupKind::kPod);
  const CgroupId older = add(kMachineRoot, "older", CgroupKind::kContainer);
  put_in_namespace(session, "a");
  put_in_namespace(add(pod, "app", CgroupKind::kContainer), "a");
  put_in_namespace(add(kMachineRoot, "newer", CgroupKind::kContainer), "b");
  put_in_namespace(add(older, "init", CgroupKind::kInside), "b");
  EXPECT_EQ(visit(1), (std::set{pod, older}));
}

TEST_F(RdmaCgroups, NamespacesWithoutADeviceAreVisitedAgainOnlyAfterAUeventAndInTurns) {
  constexpr std::size_t kTurns = 5;
  const CgroupId user = add(kMachineRoot, "user", CgroupKind::kContainer);
  put_in_namespace(user, "user");
  for (std::size_t i = 0; i < kTurns * WorkloadNamespaces::kRechecked; ++i) {
    put_in_namespace(add(kMachineRoot, std::to_string(i), CgroupKind::kContainer),
                     std::to_string(i));
  }
  const std::set<CgroupId> all = visit(1, user);
  EXPECT_EQ(all.size(), 121);
  EXPECT_EQ(visit(1, user), std::set{user});
  std::set<CgroupId> visited;
  for (std::size_t turn = 0; turn < kTurns; ++turn) {
    std::set<CgroupId> owners = visit(2 + turn, user);
    EXPECT_EQ(owners.size(), 1 + WorkloadNamespaces::kRechecked);
    visited.merge(owners);
  }
  EXPECT_EQ(visited, all);
}

TEST_F(RdmaCgroups, AContainerIsFollowedIntoItsNamespaceAtTheNextScrape) {
  for (int i = 0; i < 100; ++i) add(kMachineRoot, std::to_string(i));
  visit(1);
  visit(1);
  const CgroupId container = add(kMachineRoot, "new", CgroupKind::kContainer);
  EXPECT_THAT(visit(1), testing::IsEmpty());
  put_in_namespace(container, "own");
  EXPECT_EQ(visit(1), std::set{container});
}

TEST_F(RdmaCgroups, AThreadIsFoundFromAnyCgroupNamespaceAndBelowAnyMount) {
  add(add(kMachineRoot, "a"), "step");
  add(add(kMachineRoot, "b:c"), "step");
  for (const char* shown :
       {"0::/b:c/step\n", "0::/../step\n", "1:cpu:/a\n0::/above/the/mount/b:c/step\n"}) {
    EXPECT_EQ(find_thread(shown, "/b:c/step/cgroup.threads"), "/b:c/step") << shown;
  }
}

TEST_F(RdmaCgroups, AThreadIsFoundInSlurmsV1TreeAndBelowTheLimitOnDepth) {
  add(kMachineRoot, "slurm");
  EXPECT_EQ(
      find_thread("3:perf_event:/\n2:cpu,cpuacct:/slurm/too/deep\n0::/\n", "/slurm/too/deep/tasks",
                  {.version = 1, .controller = Controller::kCpuacct}),
      "/slurm/too/deep");
}

}  // namespace
}  // namespace pmu::test
