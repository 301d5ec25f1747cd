#include "library/pinning.h"

#include <fmt/core.h>

#include <cerrno>

namespace pmu {

Result<> Pinning::pin(pid_t thread, int cpu) {
  Mask only{};
  // A CPU outside the mask sets no bit, which the kernel refuses like any CPU that it lacks.
  CPU_SET_S(static_cast<std::size_t>(cpu), sizeof only, only.data());
  if (::sched_getaffinity(thread, sizeof before_, before_.data()) == 0 &&
      ::sched_setaffinity(thread, sizeof only, only.data()) == 0) {
    return {};
  }
  const int error_number = errno;
  Error error = errno_error(fmt::format("cannot pin the thread to CPU {}", cpu), error_number,
                            "choose a CPU that is online and in this process's cpuset");
  if (error_number == EINVAL) error.reason = Reason::kInvalidInput;
  return error;
}

void Pinning::release(pid_t thread) const {
  ::sched_setaffinity(thread, sizeof before_, before_.data());
}

}  // namespace pmu
