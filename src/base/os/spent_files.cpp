#include "base/os/spent_files.h"

#include <sys/syscall.h>

#include <algorithm>
#include <span>

namespace pmu {
namespace {

// ThreadSanitizer does not see close_range, and would take the next use of a number for a race.
#ifdef PMU_THREAD_SANITIZER
constexpr bool kMayCloseRanges = false;
#else
constexpr bool kMayCloseRanges = true;
#endif

void close_consecutive(int first, int last) {
  if (kMayCloseRanges && last > first && ::syscall(__NR_close_range, first, last, 0) == 0) return;
  // Linux before 5.9 lacks that call, and a seccomp filter may refuse it.
  for (int descriptor = first; descriptor <= last; ++descriptor) ::close(descriptor);
}

}  // namespace

void SpentFiles::add(Fd file) {
  if (!file) return;
  held_[count_] = file.release();
  if (++count_ == kMostHeld) close();
}

void SpentFiles::close() {
  std::ranges::sort(std::span{held_}.first(count_));
  // The numbers in a gap are somebody else's.
  for (std::size_t first = 0, last = 0; first < count_; first = ++last) {
    while (last + 1 < count_ && held_[last + 1] == held_[last] + 1) ++last;
    close_consecutive(held_[first], held_[last]);
  }
  count_ = 0;
}

}  // namespace pmu
