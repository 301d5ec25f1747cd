#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/clock.h"

namespace pmu {

/// Runs reads that may hang in firmware, on threads that end with the work. So a read may leave its
/// thread in another network namespace. Safe from any thread.
class BoundedReads {
 public:
  static constexpr std::size_t kMostThreads = 16;

  struct Read {
    /// A read is not begun while an earlier one of this key has not returned.
    std::string key;
    /// It may outlive the call and this object, so it must own all that it uses.
    std::function<void()> work;
  };
  enum class Outcome {
    kDone,
    /// It, an earlier one of its key, or the reads on all threads have not returned.
    kHung,
    /// Its turn had not come, or it had not ended, at the deadline.
    kLate,
  };

  /// Nobody waits for a read for longer than `hung_after`.
  explicit BoundedReads(Duration hung_after);

  /// Begins them in their order. What has not begun by the deadline never will.
  std::vector<Outcome> run(std::vector<Read> reads, Instant deadline);

 private:
  struct Shared;
  class Batch;

  Duration hung_after_;
  std::shared_ptr<Shared> shared_;
};

}  // namespace pmu
