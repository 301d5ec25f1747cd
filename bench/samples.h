#pragma once

#include <string>
#include <vector>

namespace pmu::bench {

/// Repeated measurements of one figure.
class Samples {
 public:
  void add(double value);

  [[nodiscard]] double median() const;
  [[nodiscard]] double mean() const;
  /// "median (first quartile to third)"
  [[nodiscard]] std::string with_quartiles(int decimals) const;
  /// "median (its 95% confidence interval)"
  [[nodiscard]] std::string with_confidence(int decimals) const;

 private:
  [[nodiscard]] double at(double share) const;
  [[nodiscard]] std::string with_range(double half_width, int decimals) const;

  std::vector<double> sorted_;
};

}  // namespace pmu::bench
