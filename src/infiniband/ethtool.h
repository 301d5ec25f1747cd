#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace pmu {

/// Hands one command of `linux/ethtool.h` to a network device's driver, which fills in the reply.
/// Gives 0 or an errno.
using Ethtool = std::function<int(void* command)>;

// What `ethtool -S` shows. Each is empty if the driver fails, or no longer has `count` statistics.

/// 0 for a driver without statistics.
std::optional<std::uint32_t> count_statistics(const Ethtool& ethtool);
std::optional<std::vector<std::string>> statistic_names(const Ethtool& ethtool,
                                                        std::uint32_t count);
std::optional<std::vector<std::uint64_t>> statistic_values(const Ethtool& ethtool,
                                                           std::uint32_t count);

}  // namespace pmu
