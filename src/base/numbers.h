#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/clock.h"
#include "base/result.h"

namespace pmu {

// Each parser takes the whole text or nothing.

std::optional<std::uint64_t> parse_unsigned(std::string_view text, int base = 10);

/// Decimal, or hexadecimal after `0x`.
std::optional<std::uint64_t> parse_integer(std::string_view text);

/// A finite decimal number that may have a fraction and an exponent.
std::optional<double> parse_real(std::string_view text);

/// `250ms`, `1.5s`, `1h30m`, or `0`. The error has a cause and a remedy, but no `what`.
Result<Duration> parse_duration(std::string_view text);

}  // namespace pmu
