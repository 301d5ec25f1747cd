#include "os/poll.h"

#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <vector>

namespace pmu {

void wait_readable(std::span<const int> descriptors, Instant deadline) {
  std::vector<pollfd> watched;
  for (const int descriptor : descriptors) watched.push_back({.fd = descriptor, .events = POLLIN});
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
  ::poll(watched.data(), watched.size(),
         static_cast<int>(std::clamp<std::int64_t>(left.count(), 0, INT_MAX)));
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
