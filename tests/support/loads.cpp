#include "support/loads.h"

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

// A sanitizer's shadow memory would add faults of its own.
__attribute__((no_sanitize("address", "thread"))) void fault_in(std::size_t pages) {
  constexpr std::size_t kWindowPages = 256;
  const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  void* window = ::mmap(nullptr, kWindowPages * page, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ::madvise(window, kWindowPages * page, MADV_NOHUGEPAGE);
  for (std::size_t i = 0; i < pages; ++i) {
    if (i % kWindowPages == 0) ::madvise(window, kWindowPages * page, MADV_DONTNEED);
    static_cast<volatile char*>(window)[i % kWindowPages * page] = 1;
  }
  ::munmap(window, kWindowPages * page);
}

void send_byte(int pipe) {
  if (::write(pipe, "x", 1) != 1) throw std::runtime_error{"cannot write to a pipe"};
}

void await_byte(int pipe) {
  if (char byte = 0; ::read(pipe, &byte, 1) != 1) throw std::runtime_error{"cannot read a pipe"};
}

}  // namespace

Load spin(std::chrono::nanoseconds cpu_time) {
  return [cpu_time] {
    const auto start = cpu_time_used();
    while (cpu_time_used() - start < cpu_time) {
    }
  };
}

Load touch_pages(std::size_t pages) {
  return [pages] { fault_in(pages); };
}

Load ping_pong(std::size_t rounds) {
  return [rounds] {
    pin_to(::sched_getcpu());
    std::array<int, 2> there{};
    std::array<int, 2> back{};
    if (::pipe(there.data()) != 0 || ::pipe(back.data()) != 0) throw std::runtime_error{"no pipe"};
    Child partner{[&] {
      for (std::size_t round = 0; round < rounds; ++round) {
        await_byte(there[0]);
        send_byte(back[1]);
      }
    }};
    for (std::size_t round = 0; round < rounds; ++round) {
      send_byte(there[1]);
      await_byte(back[0]);
    }
    partner.wait();
  };
}

Load steady_faults(std::size_t pages, std::chrono::nanoseconds period) {
  return [pages, period] {
    for (auto next = std::chrono::steady_clock::now();; next += period) {
      std::this_thread::sleep_until(next);
      fault_in(pages);
    }
  };
}

void pin_to(int cpu) {
  cpu_set_t cpus{};
  CPU_SET(cpu, &cpus);
  if (::sched_setaffinity(0, sizeof cpus, &cpus) != 0) throw std::runtime_error{"cannot pin"};
}

}  // namespace pmu::test
