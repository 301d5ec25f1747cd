#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "infiniband/rdma/netlink_socket.h"

namespace pmu {

struct RdmaDevice {
  /// Unique on the machine, and kept through a rename or a move to another namespace.
  std::uint32_t index = 0;
  std::string name;
  std::uint32_t ports = 0;
};

Result<std::vector<RdmaDevice>> list_rdma_devices(NetlinkSocket& socket);

}  // namespace pmu
