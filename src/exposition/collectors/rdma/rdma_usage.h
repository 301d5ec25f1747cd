#pragma once

#include <map>
#include <span>
#include <string>

#include "infiniband/rdma/counter_set_meter.h"
#include "infiniband/rdma/rdma_reader.h"

namespace pmu {

/// What a cgroup and its descendants use of one device.
struct DeviceUsage {
  using Totals = std::map<std::string, WideCount, std::less<>>;

  /// Empty if it has none.
  std::optional<RdmaObjects> objects;
  /// By port.
  std::map<std::uint32_t, Totals> counters;
};

/// By the device's name.
using CgroupUsage = std::map<std::string, DeviceUsage>;

/// Sums objects and counter sets by cgroup. Totals are kept for as long as their cgroup exists.
class RdmaUsage {
 public:
  struct Tree {
    /// A thread that is in no known cgroup has an empty path, and counts only in the root.
    CounterSetMeter::OwnerOf path_of;
    std::function<bool(const std::string& path)> has;
  };

  /// By path. What has not been read of a device is absent.
  std::map<std::string, CgroupUsage> update(std::span<const RdmaReader::Target> targets,
                                            std::span<const RdmaReader::Reading> readings,
                                            const Tree& tree);

 private:
  struct Meter {
    CounterSetMeter sets;
    std::uint64_t read_in_update = 0;
  };

  void add_counter_sets(const RdmaDevice& device, const CounterSets& read, const Tree& tree);

  std::uint64_t updates_ = 0;
  /// By the device's index.
  std::map<std::uint32_t, Meter> meters_;
  /// Without objects.
  std::map<std::string, CgroupUsage> totals_;
};

}  // namespace pmu
