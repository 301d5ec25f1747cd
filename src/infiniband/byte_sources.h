#pragma once

#include <array>
#include <functional>
#include <optional>

#include "infiniband/byte_meter.h"

namespace pmu {

/// A port's `counters`, `counters_ext` and `hw_counters`.
enum class Folder { kStandard, kExtended, kHw };

using ReadCounter = std::function<std::optional<std::uint64_t>(Folder, const char* file)>;

/// The best counters of received and of sent bytes that the port has.
std::array<std::optional<ByteReading>, 2> read_bytes(const ReadCounter& read);

}  // namespace pmu
