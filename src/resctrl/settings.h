#pragma once

#include <optional>
#include <string>

#include "base/clock.h"

namespace pmu::resctrl {

/// Flags set this.
struct Settings {
  std::string path = "/sys/fs/resctrl";
  /// A sweep costs more than reading all values does, and most arrivals need none.
  Duration interval = std::chrono::minutes{1};
  /// Of all tools together. Empty for as many as the hardware counts truly.
  std::optional<std::size_t> max_groups;
};

}  // namespace pmu::resctrl
