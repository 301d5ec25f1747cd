#include "support/loads.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <ctime>
#include <stdexcept>
#include <thread>

#include "support/process.h"

namespace pmu::test {
namespace {

std::chrono::nanoseconds cpu_time_used() {
  timespec used{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return std::chrono::seconds{used.tv_sec} + std::chrono::nanoseconds{used.tv_nsec};
}

constexpr std::size_t kWindowPages = 256;

std::size_t page_bytes() {
  return ::sysconf(_SC_PAGESIZE);
}

void* map_memory(std::size_t bytes, int sharing) {
  return ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
}

/// Made before a fork, so that both sides have it.
class Pipe {
 public:
  Pipe() {
    if (::pipe2(ends_.data(), O_CLOEXEC) != 0) throw std::runtime_error{"cannot make a pipe"};
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    for (const int end : ends_) ::close(end);
  }

  void send() const {
    if (::write(ends_[1], "x", 1) != 1) throw std::runtime_error{"cannot write to a pipe"};
  }
  void await() const {
    if (char byte = 0; ::read(ends_[0], &byte, 1) != 1)
      throw std::runtime_error{"cannot read a pipe"};
  }

 private:
  std::array<int, 2> ends_{};
};

}  // namespace

Load spin(std::chrono::nanoseconds cpu_time) {
  return [cpu_time] {
    const auto start = cpu_time_used();
    while (cpu_time_used() - start < cpu_time) {
    }
  };
}

Load touch_pages(std::size_t pages) {
  return [pages] { Pages{}.touch(pages); };
}

Load ping_pong(std::size_t rounds) {
  return [rounds] {
    pin_to(::sched_getcpu());
    const Pipe there;
    const Pipe back;
    Child partner{[&] {
      for (std::size_t round = 0; round < rounds; ++round) {
        there.await();
        back.send();
      }
    }};
    for (std::size_t round = 0; round < rounds; ++round) {
      there.send();
      back.await();
    }
    partner.wait();
  };
}

Load steady_faults(std::size_t pages, std::chrono::nanoseconds period) {
  return [pages, period] {
    for (auto next = std::chrono::steady_clock::now();; next += period) {
      std::this_thread::sleep_until(next);
      Pages{}.touch(pages);
    }
  };
}

Rally::Rally(const TestCgroup& first, const TestCgroup& second, int cpu, const Play& play,
             const Play& answer)
    : tally_(new (map_memory(sizeof(Tally), MAP_SHARED)) Tally{}) {
  const Pipe there;
  const Pipe back;
  sides_.push_back(first.start([&] {
    pin_to(cpu);
    for (std::uint64_t round = 0;; tally_->rounds.store(++round, std::memory_order_relaxed)) {
      if (play) tally_->faults += play(round);
      there.send();
      back.await();
    }
  }));
  sides_.push_back(second.start([&] {
    pin_to(cpu);
    for (std::uint64_t round = 0;; ++round) {
      there.await();
      if (answer) answer(round);
      back.send();
    }
  }));
  if (!eventually([this] { return rounds() > 0; })) throw std::runtime_error{"the rally is stuck"};
}

Rally::~Rally() {
  sides_.clear();
  ::munmap(tally_, sizeof(Tally));
}

Pages::Pages() : window_(static_cast<char*>(map_memory(kWindowPages * page_bytes(), MAP_PRIVATE))) {
  ::madvise(window_, kWindowPages * page_bytes(), MADV_NOHUGEPAGE);
}

Pages::~Pages() {
  ::munmap(window_, kWindowPages * page_bytes());
}

// A sanitizer's shadow memory would add faults of its own.
__attribute__((no_sanitize("address", "thread"))) std::size_t Pages::touch(std::size_t count) {
  for (std::size_t i = 0; i < count; ++i, next_ = (next_ + 1) % kWindowPages) {
    if (next_ == 0) ::madvise(window_, kWindowPages * page_bytes(), MADV_DONTNEED);
    static_cast<volatile char*>(window_)[next_ * page_bytes()] = 1;
  }
  return count;
}

void pin_to(int cpu) {
  cpu_set_t cpus{};
  CPU_SET(cpu, &cpus);
  if (::sched_setaffinity(0, sizeof cpus, &cpus) != 0) throw std::runtime_error{"cannot pin"};
}

}  // namespace pmu::test
