#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pmu {

/// What one of a network driver's ethtool statistics counts.
struct NetdevKey {
  enum class Kind { kPauseFrames, kPauseMicroseconds, kCounter };

  std::string name;
  Kind kind = Kind::kCounter;
  /// Of a pause: `receive` or `send`.
  std::string_view direction;
  /// Of a pause: `0` to `7`, or `global` for one that stops the whole link.
  std::string priority;
};

/// Empty for a statistic that is a level, or says nothing about congestion.
std::optional<NetdevKey> netdev_key(std::string_view name);

}  // namespace pmu
