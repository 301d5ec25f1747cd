#include "base/numbers.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace pmu {
namespace {

struct TimeUnit {
  std::string_view name;
  double nanoseconds;
};

constexpr std::array kTimeUnits{
    TimeUnit{"ns", 1},   TimeUnit{"us", 1e3},   TimeUnit{"ms", 1e6},    TimeUnit{"s", 1e9},
    TimeUnit{"m", 60e9}, TimeUnit{"h", 3600e9}, TimeUnit{"d", 86400e9},
};

// Far enough from the clock's end that adding it to any instant is safe.
constexpr double kLongestNanoseconds = 3650 * 86400e9;

std::string_view take_prefix(std::string_view& text, std::size_t length) {
  const std::string_view prefix = text.substr(0, length);
  text.remove_prefix(prefix.size());
  return prefix;
}

}  // namespace

std::optional<std::uint64_t> parse_unsigned(std::string_view text, int base) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return value;
}

std::optional<std::uint64_t> parse_integer(std::string_view text) {
  if (text.starts_with("0x") || text.starts_with("0X")) return parse_unsigned(text.substr(2), 16);
  return parse_unsigned(text);
}

std::optional<double> parse_real(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

Result<Duration> parse_duration(std::string_view text) {
  if (text == "0") return Duration::zero();
  constexpr std::string_view kDigits = "0123456789.";
  double total = 0;
  std::string_view rest = text;
  do {
    const auto amount = parse_real(take_prefix(rest, rest.find_first_not_of(kDigits)));
    const std::string_view name = take_prefix(rest, rest.find_first_of(kDigits));
    const auto* unit = std::ranges::find(kTimeUnits, name, &TimeUnit::name);
    if (!amount || unit == kTimeUnits.end()) {
      return Error{.reason = Reason::kInvalidInput,
                   .cause = fmt::format("\"{}\" is not a duration", text),
                   .remedy = "write a number and a unit, such as 500ms, 30s, 2m or 1h"};
    }
    total += *amount * unit->nanoseconds;
  } while (!rest.empty());
  if (total > kLongestNanoseconds) {
    return Error{.reason = Reason::kInvalidInput,
                 .cause = fmt::format("\"{}\" is too long", text),
                 .remedy = "give at most 3650d"};
  }
  return Duration{std::llround(total)};
}

}  // namespace pmu
