#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pmu {

/// A column of the table: one event's growth, divided by another's or by the time.
struct Figure {
  enum class Kind {
    kNumber,
    /// From 0 to 1, and shown in percent.
    kShare,
    /// An event as it is, per second.
    kRate,
    /// An amount at the end of the interval.
    kLevel,
  };

  /// Its name in flags, CSV and JSON. For a rate, the event.
  std::string key;
  std::string title;
  Kind kind = Kind::kRate;
  /// Positions among the events. Without a denominator it is per second.
  std::size_t numerator = 0;
  std::optional<std::size_t> denominator;
  double factor = 1;

  /// From the growth of its two events, or of one and of the time in seconds. Empty if that would
  /// divide by 0.
  [[nodiscard]] std::optional<double> value(double above, double below) const;
  /// For people. A value that is absent is a dash.
  [[nodiscard]] std::string show(std::optional<double> value) const;
};

/// All that these events give, the most telling first.
std::vector<Figure> figures_for(std::span<const std::string> events);

/// The formula of this key, such as `ipc`, if these events give it.
std::optional<Figure> find_formula(std::string_view key, std::span<const std::string> events);

/// The event that best says how busy a cgroup was: a clock, or else the cycles.
std::optional<std::size_t> find_load_event(std::span<const std::string> events);

}  // namespace pmu
