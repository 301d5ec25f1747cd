#pragma once

#include <cstdint>
#include <vector>

namespace pmu {

/// Percentiles of numbers that are not negative, to within 0.8%. Its size depends on how far apart
/// they are, not on how many.
class Distribution {
 public:
  void add(double value);

  [[nodiscard]] bool empty() const { return buckets_.empty(); }
  /// By nearest rank. 0 gives the least and 100 the greatest, both exactly. Not while empty.
  [[nodiscard]] double percentile(unsigned percent) const;

 private:
  struct Bucket {
    std::uint64_t key;
    std::uint64_t count;
    double mean;
  };

  std::vector<Bucket> buckets_;
  std::uint64_t count_ = 0;
  double least_ = 0;
  double greatest_ = 0;
};

}  // namespace pmu
