#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace pmu {

/// A value over time, in a fixed number of columns. Each keeps its greatest value beside its mean,
/// so that no spike is lost however long the capture.
class Plot {
 public:
  static constexpr int kColumns = 1000;
  static constexpr int kHeight = 100;

  Plot(std::int64_t begin_ns, std::int64_t end_ns);

  /// The value held from one time to the other. `weight` is its part in a column's mean.
  void add(std::int64_t from_ns, std::int64_t to_ns, double value, double weight = 1);

  /// The value at the upper edge.
  [[nodiscard]] double top() const { return top_; }
  void raise_top(double top) { top_ = std::max(top_, top); }
  /// The highest mean of a column, but for this many that are higher.
  [[nodiscard]] double highest_mean(std::size_t outliers = 0) const;
  /// SVG path data, `kColumns` by `kHeight`. A column with no value is in `gaps` only.
  [[nodiscard]] std::string means() const { return means(top_); }
  /// With this value at the upper edge, for plots that share a scale. What is higher is cut.
  [[nodiscard]] std::string means(double top) const;
  [[nodiscard]] std::string peaks() const;
  [[nodiscard]] std::string gaps() const;

 private:
  struct Column {
    double weight = 0;
    double mean = 0;
    double peak = 0;
  };

  template <typename Height>
  std::string area(const Height& height_of) const;

  std::int64_t begin_ns_;
  double columns_per_ns_;
  std::vector<Column> columns_;
  double top_ = 0;
};

struct TimeTick {
  /// From 0 to 1.
  double position;
  std::string label;
};

/// At round times between the two, which are in seconds.
std::vector<TimeTick> time_ticks(double begin, double end);

}  // namespace pmu
