#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace pmu::resctrl {

/// The kernel's names. Occupancy is a level, and the other two are running totals.
inline constexpr auto kEventNames =
    std::to_array<std::string_view>({"llc_occupancy", "mbm_total_bytes", "mbm_local_bytes"});

/// Values lie in one list: the events of the first L3 cache, then those of the next.
constexpr std::size_t cell_of(std::size_t domain, std::size_t event) {
  return domain * kEventNames.size() + event;
}
constexpr bool is_level(std::size_t cell) {
  return cell % kEventNames.size() == 0;
}

enum class Status { kRead, kUnavailable, kUnassigned, kError, kNoFile };

struct Value {
  Status status = Status::kNoFile;
  std::uint64_t bytes = 0;

  [[nodiscard]] bool is_read() const { return status == Status::kRead; }
};

struct GroupName {
  /// Empty for the default control group.
  std::string control;
  /// Empty for the control group itself.
  std::string monitor;

  auto operator<=>(const GroupName&) const = default;
};

struct GroupReading {
  GroupName name;
  /// Tells a group from an earlier one of its name.
  std::uint64_t inode = 0;
  std::vector<Value> values;
};

/// Why a workload has no series.
enum class Obstacle {
  kNoIds,
  kLimbo,
  kMaxGroups,
  kForeignGroup,
  kOtherExporter,
  kPermission,
  kSystem
};

/// The label values, in the order of the enumerators.
inline constexpr auto kObstacleNames = std::to_array<std::string_view>(
    {"no_ids", "limbo", "max_groups", "foreign_group", "other_exporter", "permission", "system"});

struct Refusal {
  Obstacle obstacle = Obstacle::kSystem;
  Error error;
};

}  // namespace pmu::resctrl
