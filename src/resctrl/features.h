#pragma once

#include <optional>

#include "base/os/paths.h"
#include "base/result.h"
#include "resctrl/settings.h"
#include "resctrl/values.h"

namespace pmu::resctrl {

/// What this host's resctrl can monitor.
struct Features {
  /// For each of `kEventNames`.
  std::array<bool, kEventNames.size()> has_event{};
  /// Each group takes one, the default group too.
  std::size_t ids = 0;
  /// Set where no more groups should be made than this, although there are ids for them.
  std::optional<std::size_t> max_groups;
  /// Whether each group needs counters of its own for bandwidth (AMD's ABMC).
  bool assigns_counters = false;
};

Result<Features> read_features(const Settings& settings, const HostPaths& paths);

/// Whether every L3 cache has the counters that one more group needs.
bool has_free_counters(const std::string& path, const Features& features);

/// The socket of the L3 cache with the kernel's id `cache_id`.
std::optional<int> socket_of_cache(const std::string& sysfs, std::uint64_t cache_id);

}  // namespace pmu::resctrl
