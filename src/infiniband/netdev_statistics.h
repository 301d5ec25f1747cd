#pragma once

#include <vector>

#include "base/clock.h"
#include "infiniband/ethtool.h"
#include "infiniband/netdev_keys.h"

namespace pmu {

struct NetdevCounter {
  NetdevKey key;
  std::uint64_t value = 0;
};

/// Reads the congestion counters of one network device. A driver has thousands of statistics, and
/// gives their names and values apart, so this remembers where those of interest are.
class NetdevStatistics {
 public:
  /// For a driver that renames statistics unnoticed.
  static constexpr std::chrono::minutes kLifetime{5};

  /// Empty if the driver fails, or changes its statistics meanwhile.
  std::optional<std::vector<NetdevCounter>> read(const Ethtool& ethtool, Instant now);

 private:
  [[nodiscard]] bool find_keys(const Ethtool& ethtool, std::uint32_t count, Instant now);
  [[nodiscard]] bool any_fell(const std::vector<std::uint64_t>& values) const;

  struct Position {
    std::size_t index;
    NetdevCounter last;
  };

  std::vector<Position> positions_;
  /// How many statistics the driver had when they were found.
  std::optional<std::uint32_t> count_;
  Instant found_at_;
};

}  // namespace pmu
