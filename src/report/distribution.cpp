#include "report/distribution.h"

#include <algorithm>
#include <bit>

namespace pmu {

void Distribution::add(double value) {
  least_ = empty() ? value : std::min(least_, value);
  greatest_ = std::max(greatest_, value);
  ++count_;
  // The exponent and 7 bits of the fraction: 128 buckets for each doubling.
  const std::uint64_t key = std::bit_cast<std::uint64_t>(value) >> 45U;
  auto bucket = std::ranges::lower_bound(buckets_, key, {}, &Bucket::key);
  if (bucket == buckets_.end() || bucket->key != key) {
    bucket = buckets_.insert(bucket, {.key = key, .count = 0, .mean = 0});
  }
  bucket->mean += (value - bucket->mean) / static_cast<double>(++bucket->count);
}

double Distribution::percentile(unsigned percent) const {
  const std::uint64_t rank = ((count_ * percent) + 99) / 100;
  if (rank >= count_) return greatest_;
  if (rank <= 1) return least_;
  std::uint64_t seen = 0;
  for (const Bucket& bucket : buckets_) {
    seen += bucket.count;
    if (seen >= rank) return bucket.mean;
  }
  return greatest_;
}

}  // namespace pmu
