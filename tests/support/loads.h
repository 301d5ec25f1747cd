#pragma once

#include <chrono>
#include <functional>

namespace pmu::test {

using Load = std::function<void()>;

/// Uses this much CPU time without yielding.
Load spin(std::chrono::nanoseconds cpu_time);

/// Takes one page fault for each page.
Load touch_pages(std::size_t pages);

/// Two processes on one CPU pass a byte there and back: two switches a round.
Load ping_pong(std::size_t rounds);

/// Faults `pages` pages in every `period`, for ever, and catches up after a delay.
Load steady_faults(std::size_t pages, std::chrono::nanoseconds period);

/// Confines the caller to one CPU.
void pin_to(int cpu);

}  // namespace pmu::test
