#include "infiniband/rdma/devices.h"

#include "infiniband/rdma/netlink_query.h"

namespace pmu {

Result<std::vector<RdmaDevice>> list_rdma_devices(NetlinkSocket& socket) {
  std::vector<RdmaDevice> devices;
  PMU_TRY(netlink_dump(socket, RDMA_NLDEV_CMD_GET, [&](const NetlinkAttributes& device) {
    const auto index = device.number(RDMA_NLDEV_ATTR_DEV_INDEX);
    const std::string_view name = device.text(RDMA_NLDEV_ATTR_DEV_NAME);
    if (!index || name.empty()) return;
    const std::uint64_t last_port = device.number(RDMA_NLDEV_ATTR_PORT_INDEX).value_or(0);
    devices.push_back({.index = static_cast<std::uint32_t>(*index),
                       .name = std::string{name},
                       .ports = static_cast<std::uint32_t>(last_port)});
  }));
  return devices;
}

}  // namespace pmu
