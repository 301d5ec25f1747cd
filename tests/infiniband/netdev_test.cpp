// The real ioctl, on veth devices in network namespaces of the test's own.
#include "infiniband/netdev.h"

#include <gmock/gmock.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/socket.h>

#include <filesystem>
#include <thread>

#include "base/os/fd.h"
#include "infiniband/adapter.h"
#include "support/process.h"

namespace pmu {
namespace {

void ip(const std::string& arguments) {
  const test::Outcome outcome = test::run({"sh", "-c", "ip " + arguments});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
}

void add_eth0(int index, const std::string& last_octet) {
  ip("link add eth0 index " + std::to_string(index) + " address 02:00:00:00:00:" + last_octet +
     " type veth peer name peer0 index 77");
}

/// A RoCE port on `eth0`, in a tree whose `class/net` is the real one of a new namespace.
class RocePort : public testing::Test {
 protected:
  void SetUp() override {
    if (::geteuid() != 0) GTEST_SKIP() << "NOT TESTED: this needs root, for network namespaces";
    tree_.write("class/infiniband/x/ports/1",
                {{"link_layer", "Ethernet\n"}, {"gid_attrs/ndevs/0", "eth0\n"}});
    std::filesystem::create_directory(tree_.path("real"));
    std::filesystem::create_symlink("../real/class/net", tree_.path("class/net"));
  }

  /// The namespaces end with the thread.
  void on_a_host(const std::function<void()>& body) const {
    std::thread{[&] {
      ASSERT_EQ(::unshare(CLONE_NEWNET | CLONE_NEWNS), 0);
      ASSERT_EQ(::mount("", "/", "", MS_REC | MS_PRIVATE, ""), 0);
      ASSERT_EQ(::mount("sysfs", tree_.path("real").c_str(), "sysfs", MS_RDONLY, ""), 0);
      ASSERT_NO_FATAL_FAILURE(add_eth0(5, "0a"));
      body();
    }}.join();
  }

  /// Why each link is unread, which is empty for one that is read.
  [[nodiscard]] std::vector<std::string> reasons(Depth depth = Depth::kEverything) const {
    AdapterMemory memory;
    const Adapter adapter =
        read_adapter(tree_.path("class/infiniband"), "x", depth, memory).value();
    std::vector<std::string> found;
    for (const NetdevReading& link : adapter.ports.at(0).links) {
      found.emplace_back(link.unread_reason);
    }
    return found;
  }

  [[nodiscard]] const test::TempTree& tree() const { return tree_; }

 private:
  test::TempTree tree_;
};

using testing::ElementsAre;
using testing::IsEmpty;

TEST_F(RocePort, GetsTheKernelsNamesAndValues) {
  on_a_host([] {
    const Fd socket{::socket(AF_INET, SOCK_DGRAM, 0)};
    const Ethtool ethtool = [&](void* command) {
      ifreq request{};
      std::string_view{"eth0"}.copy(request.ifr_name, IFNAMSIZ);
      request.ifr_data = static_cast<char*>(command);
      return ::ioctl(socket.get(), SIOCETHTOOL, &request) == 0 ? 0 : errno;
    };
    const std::uint32_t count = count_statistics(ethtool).value_or(0);
    ASSERT_GT(count, 1);
    EXPECT_EQ(statistic_names(ethtool, count).value().at(0), "peer_ifindex");
    EXPECT_EQ(statistic_values(ethtool, count).value().at(0), 77);
    EXPECT_EQ(statistic_values(ethtool, count - 1), std::nullopt);
  });
}

TEST_F(RocePort, IsReadOnlyAtTheFullDepth) {
  on_a_host([this] {
    EXPECT_THAT(reasons(), ElementsAre(""));
    EXPECT_THAT(reasons(Depth::kSysfs), IsEmpty());
    EXPECT_THAT(reasons(Depth::kBytes), IsEmpty());
  });
}

TEST_F(RocePort, IsNotTakenForAPodsInterfaceOfTheSameName) {
  on_a_host([this] {
    const Fd keeps_the_host{::socket(AF_INET, SOCK_DGRAM, 0)};
    ASSERT_EQ(::unshare(CLONE_NEWNET), 0);
    EXPECT_THAT(reasons(), ElementsAre("other_namespace"));
    add_eth0(5, "0b");
    EXPECT_THAT(reasons(), ElementsAre("other_namespace"));
    ip("link delete eth0");
    add_eth0(6, "0a");
    EXPECT_THAT(reasons(), ElementsAre("other_namespace"));
  });
}

TEST_F(RocePort, InARecordedTreeIsNotTakenForTheInterfaceThatItWasRecordedFrom) {
  std::filesystem::remove(tree().path("class/net"));
  tree().write("class/net/eth0", {{"ifindex", "5\n"}, {"address", "02:00:00:00:00:0a\n"}});
  on_a_host([this] { EXPECT_THAT(reasons(), ElementsAre("not_sysfs")); });
}

TEST_F(RocePort, IsNotReadWithoutAnEthernetLinkOfItsOwn) {
  const std::string adapter = "class/infiniband/x/";
  tree().write(adapter + "ports/1/link_layer", "InfiniBand\n");
  EXPECT_THAT(reasons(), IsEmpty());
  tree().write(adapter + "ports/1", {{"link_layer", "Ethernet\n"}, {"gid_attrs/ndevs/0", ""}});
  EXPECT_THAT(reasons(), IsEmpty());
  tree().write(adapter, {{"ports/1/gid_attrs/ndevs/0", "eth0\n"}, {"device/numa_node", "0\n"}});
  EXPECT_THAT(reasons(), ElementsAre("not_sysfs"));
  std::filesystem::create_symlink("../0000:3b:00.0", tree().path(adapter + "device/physfn"));
  EXPECT_THAT(reasons(), IsEmpty());
}

TEST_F(RocePort, OnABondHasALinkForEachMember) {
  on_a_host([this] {
    // Not every kernel has the bonding driver, so the bond's directory is made up.
    const test::TempTree bond{{"bonding/slaves", "eth0 peer0\n"}};
    const std::string class_net = tree().path("class/net");
    ASSERT_EQ(::mount(bond.root().c_str(), (class_net + "/lo").c_str(), "", MS_BIND, ""), 0);
    NetdevMemory memory;
    const auto links = read_netdev_counters(class_net, "lo", memory);
    ASSERT_EQ(links.size(), 2);
    EXPECT_EQ(links[0].bond_member, "eth0");
    EXPECT_EQ(links[1].bond_member, "peer0");
    EXPECT_EQ(links[1].unread_reason, "");
    EXPECT_THAT(memory, ElementsAre(testing::Key(5), testing::Key(77)));
    read_netdev_counters(class_net, "eth0", memory);
    EXPECT_THAT(memory, ElementsAre(testing::Key(5)));
  });
}

}  // namespace
}  // namespace pmu
