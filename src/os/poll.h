#pragma once

#include <span>

#include "base/clock.h"
#include "base/result.h"
#include "os/fd.h"

namespace pmu {

/// Sleeps until one of the descriptors can be read or the deadline passes. It may return early.
/// Negative descriptors are ignored.
/// Says whether one can be read.
bool wait_readable(std::span<const int> descriptors, Instant deadline);

/// Lets one thread end another's `wait_readable`.
class Doorbell {
 public:
  static Result<Doorbell> create();

  void ring() const;
  void clear() const;
  [[nodiscard]] int descriptor() const { return fd_.get(); }

 private:
  explicit Doorbell(Fd fd) : fd_(std::move(fd)) {}

  Fd fd_;
};

}  // namespace pmu
