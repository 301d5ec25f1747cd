// Decides for which slices the counters are read. docs/architecture.md gives the reasoning.
#pragma once

#include "hook/shared_memory.h"

enum {
  // Switch rates are counted in windows of 2^27 ns, or 134 ms.
  WINDOW_BITS = 27,
  // Neighbouring slices share a draw, because slices that are read in a row share their reads.
  SLICES_A_DRAW = 4,
  COST_FRACTION = 16,
  HEAVIEST_WEIGHT = 1 << 16,
};

static __always_inline __u64 next_random(struct hook_cpu* cpu) {
  cpu->random = cpu->random * 6364136223846793005ULL + 1442695040888963407ULL;
  return cpu->random >> 32;
}

// What one read takes from the credit.
static __always_inline __u64 read_price(const struct hook_cpu* cpu) {
  return cpu->read_cost * (HOOK_WHOLE_BUDGET / COST_FRACTION);
}

static __always_inline void earn(struct hook_cpu* cpu, __u64 time, __u32 budget) {
  const __u64 longest = 2ULL << WINDOW_BITS;
  const __s64 most = longest * budget;
  const __s64 credit = cpu->credit + (time < longest ? time : longest) * budget;
  cpu->credit = credit < most ? credit : most;
}

static __always_inline void spend(struct hook_cpu* cpu, __u64 time) {
  cpu->reading_time += time;
  // A read far above the average was interrupted, by the hypervisor say. That is not its cost.
  const __u64 average = cpu->read_cost / COST_FRACTION;
  if (average > 0 && time > 8 * average) time = 8 * average;
  cpu->read_cost = average > 0 ? cpu->read_cost - average + time : time * COST_FRACTION;
  cpu->credit -= time * HOOK_WHOLE_BUDGET;
}

// Whether a read at the end of such a slice takes at most an eighth of the budget.
static __always_inline int is_long(const struct hook_cpu* cpu, __u64 time, __u32 budget) {
  return time >> 40 || time * budget >= 8 * read_price(cpu);
}

// For a slice that starts now: 0 to leave it unread, or else how many slices it stands for. Each
// cgroup may have as many slices a window as the credit pays for, so the noisy ones are thinned
// first.
static __always_inline __u32 choose_weight(struct hook_cpu* cpu, struct hook_entry* entry,
                                           __u64 now) {
  const __u32 window = now >> WINDOW_BITS;
  if (entry->window != window) {
    entry->slices_before = entry->window + 1 == window ? entry->slices : 0;
    entry->slices = 0;
    entry->window = window;
  }
  entry->slices += 1;
  const __u64 slices = entry->slices > entry->slices_before ? entry->slices : entry->slices_before;
  const __u64 wanted = slices * 2 * read_price(cpu);
  const __u64 credit = cpu->credit > 0 ? cpu->credit : 1;
  if (wanted <= credit) return 1;
  __u64 weight = wanted / credit + 1;
  if (weight > HEAVIEST_WEIGHT) weight = HEAVIEST_WEIGHT;
  if (cpu->draws_used++ % SLICES_A_DRAW == 0) cpu->draw = next_random(cpu);
  return (cpu->draw * weight) >> 32 == 0 ? weight : 0;
}
