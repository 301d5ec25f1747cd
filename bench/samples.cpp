#include "samples.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pmu::bench {

void Samples::add(double value) {
  sorted_.insert(std::ranges::upper_bound(sorted_, value), value);
}

double Samples::median() const {
  return at(0.5);
}

double Samples::mean() const {
  return std::reduce(sorted_.begin(), sorted_.end()) / static_cast<double>(sorted_.size());
}

std::string Samples::with_quartiles(int decimals) const {
  return with_range(0.25, decimals);
}

std::string Samples::with_confidence(int decimals) const {
  // How many samples lie below the true median is binomial, whatever their distribution.
  return with_range(0.98 / std::sqrt(sorted_.size()), decimals);
}

double Samples::at(double share) const {
  const double place = std::clamp(share, 0.0, 1.0) * static_cast<double>(sorted_.size() - 1);
  return std::lerp(sorted_.at(std::lround(std::floor(place))),
                   sorted_.at(std::lround(std::ceil(place))), place - std::floor(place));
}

std::string Samples::with_range(double half_width, int decimals) const {
  return fmt::format("{1:.{0}f} ({2:.{0}f} to {3:.{0}f})", decimals, median(), at(0.5 - half_width),
                     at(0.5 + half_width));
}

}  // namespace pmu::bench
