#include "base/os/poll.h"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cerrno>
#include <thread>
#include <vector>

namespace pmu {
namespace {

timespec time_until(Instant deadline) {
  constexpr std::chrono::seconds kSecond{1};
  const Duration left = std::clamp<Duration>(deadline - Clock::now(), {}, std::chrono::hours{24});
  return {.tv_sec = left / kSecond, .tv_nsec = (left % kSecond).count()};
}

}  // namespace

bool wait_readable(std::span<const int> descriptors, Instant deadline) {
  std::vector<pollfd> watched;
  for (const int descriptor : descriptors) watched.push_back({.fd = descriptor, .events = POLLIN});
  const timespec timeout = time_until(deadline);
  const int ready = ::ppoll(watched.data(), watched.size(), &timeout, nullptr);
  // It refuses a list that is longer than the limit on descriptors. The caller must not spin.
  if (ready < 0 && errno != EINTR) std::this_thread::sleep_for(std::chrono::milliseconds{10});
  return ready > 0;
}

void Watchlist::watch(std::span<const int> descriptors) {
  descriptors_.assign(descriptors.begin(), descriptors.end());
  epoll_ = Fd{::epoll_create1(EPOLL_CLOEXEC)};
  for (const int descriptor : descriptors) {
    epoll_event readable{.events = EPOLLIN};
    if (descriptor >= 0 && ::epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, descriptor, &readable) != 0) {
      epoll_ = Fd{};
    }
  }
}

bool Watchlist::wait(Instant deadline) {
  if (epoll_) {
    epoll_event event{};
    const timespec timeout = time_until(deadline);
    const long ready = ::syscall(__NR_epoll_pwait2, epoll_.get(), &event, 1, &timeout, nullptr, 0);
    if (ready >= 0 || errno == EINTR) return ready > 0;
    // Linux before 5.11 lacks that call, and a seccomp filter may refuse it.
    epoll_ = Fd{};
  }
  return wait_readable(descriptors_, deadline);
}

Result<Wakeup> Wakeup::create() {
  Fd fd{::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
  if (!fd) return errno_error("cannot create an eventfd", errno, "raise the descriptor limit");
  return Wakeup{std::move(fd)};
}

void Wakeup::notify() const {
  ::eventfd_write(fd_.get(), 1);
}

void Wakeup::clear() const {
  eventfd_t rings = 0;
  ::eventfd_read(fd_.get(), &rings);
}

}  // namespace pmu
