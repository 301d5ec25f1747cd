#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "infiniband/rdma/objects.h"

namespace pmu {

using NamedCounts = std::map<std::string, std::uint64_t, std::less<>>;

/// The hardware's counters of the queue pairs that one thread has made on one port. It begins at 0
/// with the first of them, and goes with the last. mlx5's have 32 bits, except the optional ones.
/// ionic's are sums over the queue pairs that still exist.
struct CounterSet {
  std::uint32_t port = 0;
  /// The driver's, which it soon gives to another set.
  std::uint32_t id = 0;
  /// Also `kNoThread` for a set that is shared by all processes, or was bound by hand.
  ThreadId thread = kNoThread;
  /// Sorted.
  std::vector<std::uint32_t> queue_pairs;
  NamedCounts counts;
};

struct CounterSets {
  /// Whether a port of the device gives each new thread a set.
  bool are_turned_on = false;
  std::vector<CounterSet> sets;
};

Result<CounterSets> read_counter_sets(NetlinkSocket& socket, const RdmaDevice& device);

}  // namespace pmu
