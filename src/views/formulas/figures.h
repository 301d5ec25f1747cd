#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "perf/expression/named_formula.h"

namespace pmu {

/// A column of the table: a formula over the growth of events.
struct Figure {
  enum class Kind {
    kNumber,
    /// From 0 to 1, and shown in percent.
    kShare,
    /// An event as it is, per second.
    kRate,
    /// An amount at the end of the interval.
    kLevel,
    /// One of the config's metrics, whose size is not known.
    kMetric,
  };

  /// Its name in flags, CSV and JSON. For a rate, the event.
  std::string key;
  std::string title;
  Kind kind = Kind::kRate;
  Formula formula;
  /// The formula's events, in its order, and their positions among the events that it was made for.
  std::vector<std::pair<std::string, std::size_t>> inputs;

  /// The position of its first event.
  [[nodiscard]] std::size_t event() const { return inputs.front().second; }
  /// From the growth of each event, by position. Empty if one is missing, or it would divide by 0.
  [[nodiscard]] std::optional<double> value(std::span<const std::optional<double>> counts,
                                            double seconds) const;
  /// For people. A value that is absent is a dash.
  [[nodiscard]] std::string show(std::optional<double> value) const;
};

/// All that these events give, the most telling first. `metrics` come right after the CPUs in use.
std::vector<Figure> figures_for(std::span<const std::string> events,
                                std::span<const NamedFormula> metrics = {});

/// Empty unless the metric's events are all among these.
std::optional<Figure> figure_of(const NamedFormula& metric, std::span<const std::string> events);

/// The built-in metric of this key, such as `ipc`, if these events give it.
std::optional<Figure> find_formula(std::string_view key, std::span<const std::string> events);

/// The event that best says how busy a cgroup was: a clock, or else the cycles.
std::optional<std::size_t> find_load_event(std::span<const std::string> events);

}  // namespace pmu
