#pragma once

#include <rdma/rdma_netlink.h>

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "infiniband/rdma/netlink_socket.h"

namespace pmu {

/// The attributes of a message or of a nested attribute. It points into the reply.
class NetlinkAttributes {
 public:
  NetlinkAttributes() = default;
  explicit NetlinkAttributes(std::span<const char> bytes) : bytes_(bytes) {}

  /// Of 8, 32 or 64 bits.
  [[nodiscard]] std::optional<std::uint64_t> number(rdma_nldev_attr type) const;
  /// Empty if there is none.
  [[nodiscard]] std::string_view text(rdma_nldev_attr type) const;
  /// Visits the entries of a nested table, and says how many it has.
  std::size_t each_entry(rdma_nldev_attr table,
                         const std::function<void(const NetlinkAttributes&)>& visit) const;

 private:
  [[nodiscard]] std::span<const char> payload(rdma_nldev_attr type) const;

  std::span<const char> bytes_;
};

struct NetlinkArgument {
  rdma_nldev_attr type;
  std::uint32_t value;
};
using NetlinkArguments = std::initializer_list<NetlinkArgument>;
using NetlinkVisitor = std::function<void(const NetlinkAttributes&)>;

// After an error the socket may hold the rest of the reply, and is of no more use.

/// For a command that is answered with one message.
Result<> netlink_get(NetlinkSocket& socket, rdma_nldev_command command, NetlinkArguments arguments,
                     const NetlinkVisitor& visit);

/// Visits each message of a dump.
Result<> netlink_dump(NetlinkSocket& socket, rdma_nldev_command command,
                      const NetlinkVisitor& visit);

/// Visits each entry of a table that is dumped in as many messages as it needs.
Result<> netlink_dump_table(NetlinkSocket& socket, rdma_nldev_command command,
                            NetlinkArguments arguments, rdma_nldev_attr table,
                            const NetlinkVisitor& visit);

}  // namespace pmu
