#include "infiniband/netdev.h"

#include <fmt/ranges.h>
#include <linux/if_ether.h>
#include <linux/magic.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/vfs.h>

#include <cerrno>
#include <span>

#include "base/os/directory.h"
#include "base/os/fd.h"
#include "base/text.h"

namespace pmu {
namespace {

/// The interface that has a name in this thread's network namespace.
class LocalInterface {
 public:
  explicit LocalInterface(const std::string& name)
      : socket_(::socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)) {
    name.copy(named_.ifr_name, IFNAMSIZ - 1);
  }

  explicit operator bool() const { return static_cast<bool>(socket_); }

  /// Every namespace may have an `eth0`, and numbers its interfaces from 1.
  [[nodiscard]] bool is(const Directory& shown) const {
    ifreq index = named_;
    ifreq address = named_;
    if (::ioctl(socket_.get(), SIOCGIFINDEX, &index) != 0 ||
        ::ioctl(socket_.get(), SIOCGIFHWADDR, &address) != 0) {
      return false;
    }
    const std::span octets{reinterpret_cast<const unsigned char*>(address.ifr_hwaddr.sa_data),
                           ETH_ALEN};
    return shown.number("ifindex") == static_cast<std::uint64_t>(index.ifr_ifindex) &&
           shown.text("address") == fmt::format("{:02x}", fmt::join(octets, ":"));
  }

  int ethtool(void* command) const {
    ifreq request = named_;
    request.ifr_data = static_cast<char*>(command);
    return ::ioctl(socket_.get(), SIOCETHTOOL, &request) == 0 ? 0 : errno;
  }

 private:
  Fd socket_;
  ifreq named_{};
};

bool is_on_sysfs(const std::string& path) {
  struct statfs filesystem{};
  return ::statfs(path.c_str(), &filesystem) == 0 && filesystem.f_type == SYSFS_MAGIC;
}

/// Moves what is remembered of the interface from `earlier` to `memory`.
NetdevReading read_link(const Directory& interfaces, const std::string& name, NetdevMemory& earlier,
                        NetdevMemory& memory) {
  const LocalInterface local{name};
  if (!local) return {.unread_reason = "failed"};
  const Directory shown{interfaces, name.c_str()};
  if (!local.is(shown)) return {.unread_reason = "other_namespace"};
  const std::uint64_t index = shown.number("ifindex").value_or(0);
  memory.insert(earlier.extract(index));
  auto counters =
      memory[index].read([&](void* command) { return local.ethtool(command); }, Clock::now());
  if (!counters) return {.unread_reason = "failed"};
  return {.counters = *std::move(counters)};
}

}  // namespace

std::vector<NetdevReading> read_netdev_counters(const std::string& class_net,
                                                const std::string& name, NetdevMemory& memory) {
  if (!is_on_sysfs(class_net)) return {{.unread_reason = "not_sysfs"}};
  const Directory interfaces{class_net};
  NetdevMemory earlier = std::exchange(memory, {});
  const std::string members = interfaces.text((name + "/bonding/slaves").c_str());
  if (members.empty()) return {read_link(interfaces, name, earlier, memory)};
  std::vector<NetdevReading> readings;
  for (const std::string_view member : words(members)) {
    readings.push_back(read_link(interfaces, std::string{member}, earlier, memory));
    readings.back().bond_member = member;
  }
  return readings;
}

}  // namespace pmu
