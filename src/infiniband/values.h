#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "infiniband/port_counters.h"

namespace pmu {

/// `4: ACTIVE`
std::optional<std::uint64_t> parse_port_state(std::string_view text);
/// `2.5 Gb/sec (1X SDR)`, in bytes a second.
std::optional<double> parse_port_rate(std::string_view text);
/// The text if it is a GUID other than zero, `b859:9f03:00d4:5e2c`; otherwise empty.
std::string parse_guid(std::string_view text);
/// The port's GUID, which is the lower half of its first GID.
std::string guid_in_gid(std::string_view gid);

/// Whether a narrow counter is stuck at its maximum. Empty for one that is not known to be narrow.
std::optional<bool> is_saturated(const PortCounter& counter, std::uint64_t value);
/// False for the files in `hw_counters` that hold a setting or a level.
bool is_hw_counter(std::string_view file);
/// Whether a counter of any driver counts errors or losses.
bool counts_errors(std::string_view file);

}  // namespace pmu
