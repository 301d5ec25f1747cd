#pragma once

#include <array>
#include <string_view>

namespace pmu {

/// A column that comes from a collector other than `core`: the sum of a cgroup's series of a
/// family.
struct Usage {
  std::string_view family;
  /// If there is a label, only the series in which it has this value.
  std::string_view label;
  std::string_view value;
  /// Its name among the events.
  std::string_view key;
  std::string_view title;
  /// Shown as it is. Any other is shown per second.
  bool is_level = false;
  /// Whether it has one series for each L3 cache, and so is unknown while one is missing.
  bool is_per_cache = false;
};

inline constexpr auto kUsages = std::to_array<Usage>({
    {"container_llc_occupancy_bytes", "", "", "llc-bytes", "LLC-BYTES", true, true},
    {"container_memory_bandwidth_bytes", "", "", "memory-bytes", "MEM-B/s", false, true},
    {"pmu_infiniband_bytes_total", "direction", "receive", "rdma-received-bytes", "RDMA-RX-B/s"},
    {"pmu_infiniband_bytes_total", "direction", "send", "rdma-sent-bytes", "RDMA-TX-B/s"},
    {"pmu_rdma_objects", "type", "qp", "rdma-queue-pairs", "QPS", true},
    {"pmu_rdma_registered_bytes", "", "", "rdma-registered-bytes", "MR-BYTES", true},
});

}  // namespace pmu
