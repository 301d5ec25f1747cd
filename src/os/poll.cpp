#include "os/poll.h"

#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <cerrno>
#include <vector>

namespace pmu {

bool wait_readable(std::span<const int> descriptors, Instant deadline) {
  std::vector<pollfd> watched;
  for (const int descriptor : descriptors) watched.push_back({.fd = descriptor, .events = POLLIN});
  constexpr std::chrono::seconds kSecond{1};
  const Duration left = std::clamp<Duration>(deadline - Clock::now(), {}, std::chrono::hours{24});
  const timespec timeout{.tv_sec = left / kSecond, .tv_nsec = (left % kSecond).count()};
  return ::ppoll(watched.data(), watched.size(), &timeout, nullptr) > 0;
}

Result<Doorbell> Doorbell::create() {
  Fd fd{::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
  if (!fd) return errno_error("cannot create an eventfd", errno, "raise the descriptor limit");
  return Doorbell{std::move(fd)};
}

void Doorbell::ring() const {
  ::eventfd_write(fd_.get(), 1);
}

void Doorbell::clear() const {
  eventfd_t rings = 0;
  ::eventfd_read(fd_.get(), &rings);
}

}  // namespace pmu
