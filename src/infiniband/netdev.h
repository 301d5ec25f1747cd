#pragma once

#include <map>
#include <string>
#include <vector>

#include "infiniband/netdev_statistics.h"

namespace pmu {

/// The congestion counters of one of a port's Ethernet links.
struct NetdevReading {
  /// The link's interface if the port is on a bond, and else empty.
  std::string bond_member;
  std::vector<NetdevCounter> counters;
  /// Empty, `other_namespace`, `not_sysfs` or `failed`.
  std::string_view unread_reason;
};

/// By interface index.
using NetdevMemory = std::map<std::uint64_t, NetdevStatistics>;

/// Reads the interface `name` of the directory `class_net`, or each of its members if it is a bond,
/// for as long as their firmware takes. ethtool reaches only the interfaces of the calling thread's
/// network namespace, which need not be those that the directory shows.
std::vector<NetdevReading> read_netdev_counters(const std::string& class_net,
                                                const std::string& name, NetdevMemory& memory);

}  // namespace pmu
