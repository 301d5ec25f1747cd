#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/pattern.h"
#include "base/result.h"
#include "infiniband/port_counters.h"

namespace pmu {

/// A value that could not be read is empty.
struct Port {
  std::string number;
  std::optional<std::uint64_t> state;
  std::optional<std::uint64_t> physical_state;
  std::optional<double> rate_bytes_per_second;
  /// As the files hold them, in the order of `kPortCounters`.
  std::array<std::optional<std::uint64_t>, kPortCounters.size()> counters;
};

struct Adapter {
  std::string name;
  std::string board_id;
  std::string firmware_version;
  std::string hca_type;
  std::vector<Port> ports;
};

/// Reads the adapters whose names pass the filter, and touches no other. Having none is no error.
Result<std::vector<Adapter>> read_adapters(const std::string& sysfs, const Filter& devices);

}  // namespace pmu
