#include "infiniband/rdma/counter_sets.h"

#include <algorithm>
#include <array>

#include "infiniband/rdma/netlink_query.h"
#include "infiniband/values.h"

namespace pmu {
namespace {

/// mlx5 lists these in every set, but reads them only for the port, so they stay 0.
constexpr auto kCountedOnlyForPorts =
    std::to_array<std::string_view>({"rp_cnp_ignored", "rp_cnp_handled", "np_cnp_sent",
                                     "np_ecn_marked_roce_packets", "rx_icrc_encapsulated"});

std::uint32_t number_in(const NetlinkAttributes& attributes, rdma_nldev_attr type) {
  return static_cast<std::uint32_t>(attributes.number(type).value_or(0));
}

CounterSet parse_counter_set(const NetlinkAttributes& entry) {
  CounterSet set{.port = number_in(entry, RDMA_NLDEV_ATTR_PORT_INDEX),
                 .id = number_in(entry, RDMA_NLDEV_ATTR_STAT_COUNTER_ID),
                 .thread = number_in(entry, RDMA_NLDEV_ATTR_RES_PID)};
  entry.each_entry(RDMA_NLDEV_ATTR_RES_QP, [&](const NetlinkAttributes& queue_pair) {
    set.queue_pairs.push_back(number_in(queue_pair, RDMA_NLDEV_ATTR_RES_LQPN));
  });
  std::ranges::sort(set.queue_pairs);
  entry.each_entry(RDMA_NLDEV_ATTR_STAT_HWCOUNTERS, [&](const NetlinkAttributes& counter) {
    const std::string_view name = counter.text(RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY_NAME);
    const auto value = counter.number(RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY_VALUE);
    // ionic adds all ones for each value that it cannot parse.
    if (value && *value <= INT64_MAX && !name.empty() && is_hw_counter(name) &&
        std::ranges::find(kCountedOnlyForPorts, name) == kCountedOnlyForPorts.end()) {
      set.counts.emplace(name, *value);
    }
  });
  return set;
}

Result<bool> has_sets_for_threads(NetlinkSocket& socket, const RdmaDevice& device) {
  bool found = false;
  for (std::uint32_t port = 1; port <= device.ports && !found; ++port) {
    // The mode is only read. That the request names one selects this kind of answer.
    PMU_TRY(netlink_get(socket, RDMA_NLDEV_CMD_STAT_GET,
                        {{RDMA_NLDEV_ATTR_DEV_INDEX, device.index},
                         {RDMA_NLDEV_ATTR_PORT_INDEX, port},
                         {RDMA_NLDEV_ATTR_STAT_RES, RDMA_NLDEV_ATTR_RES_QP},
                         {RDMA_NLDEV_ATTR_STAT_MODE, RDMA_COUNTER_MODE_AUTO}},
                        [&](const NetlinkAttributes& mode) {
                          found = (number_in(mode, RDMA_NLDEV_ATTR_STAT_AUTO_MODE_MASK) &
                                   RDMA_COUNTER_MASK_PID) != 0;
                        }));
  }
  return found;
}

}  // namespace

Result<CounterSets> read_counter_sets(NetlinkSocket& socket, const RdmaDevice& device) {
  const auto turned_on = has_sets_for_threads(socket, device);
  PMU_TRY(turned_on);
  CounterSets read{.are_turned_on = *turned_on};
  // The sets that exist outlast the setting.
  PMU_TRY(netlink_dump_table(socket, RDMA_NLDEV_CMD_STAT_GET,
                             {{RDMA_NLDEV_ATTR_DEV_INDEX, device.index},
                              {RDMA_NLDEV_ATTR_STAT_RES, RDMA_NLDEV_ATTR_RES_QP}},
                             RDMA_NLDEV_ATTR_STAT_COUNTER, [&](const NetlinkAttributes& entry) {
                               read.sets.push_back(parse_counter_set(entry));
                             }));
  return read;
}

}  // namespace pmu
