// Decides for which slices the counters are read. docs/engines.md gives the reasoning.
#pragma once

#include "counting/bpf/branch_hints.bpf.h"
#include "counting/bpf/shared_memory.h"

enum {
  // Switch rates are counted in windows of 2^27 ns, or 134 ms.
  WINDOW_BITS = 27,
  // Neighbouring slices share a draw, because slices that are read in a row share their reads.
  SHORTEST_RUN = 16,
  COST_FRACTION = 16,
  // Nanoseconds. It stands in for the average at the first read, which may be interrupted too.
  USUAL_READ_TIME = 2000,
  // Quotas, weights and factors are in 256ths.
  ONE = 256,
  DRAW_BITS = 16,
  // For a slice that was sure to be read. It tells only where no other slice does.
  LIGHTEST_WEIGHT = 1,
  HEAVIEST_WEIGHT = ONE << DRAW_BITS,
  NO_QUOTA = 1 << 30,
};

static __always_inline __u64 next_random(struct hook_governor* governor) {
  governor->random = governor->random * 6364136223846793005ULL + 1442695040888963407ULL;
  return governor->random >> 32;
}

static __always_inline __s64 clamp(__s64 value, __s64 lowest, __s64 highest) {
  return value < lowest ? lowest : value > highest ? highest : value;
}

static __always_inline void spend(struct hook_governor* governor, __u64 time) {
  // A read far above the average was interrupted, by the hypervisor say. That is not its cost.
  const __u64 average = governor->read_cost / COST_FRACTION;
  const __u64 longest = 8 * (average > 0 ? average : USUAL_READ_TIME);
  if (time > longest) time = longest;
  governor->read_cost = average > 0 ? governor->read_cost - average + time : time * COST_FRACTION;
  governor->spent += time;
}

// Whether a read at the end of such a slice takes at most an eighth of the budget.
static __always_inline int is_long(const struct hook_governor* governor, __u64 time, __u32 budget) {
  return SELDOM(time >> 40) ||
         SELDOM(time * budget >= 8 * governor->read_cost * HOOK_WHOLE_BUDGET / COST_FRACTION);
}

// Once in a window, or as soon as a window's budget is spent, moves the quota to where the reads
// would have taken the budget. Debts and savings bend that aim by at most half, so the chance that
// a slice is read changes with the load and never drops to nothing.
static __always_inline void review_quota(struct hook_governor* governor, __u64 now, __u32 budget) {
  const __u64 window = 1ULL << WINDOW_BITS;
  const __s64 most_credit = 2 * window * budget / HOOK_WHOLE_BUDGET;
  const __u64 elapsed = now - governor->reviewed_at;
  const __u64 spent = governor->spent;
  if (USUALLY(elapsed < window) && USUALLY(2 * spent < most_credit)) return;

  const __u64 earned = (elapsed < 4 * window ? elapsed : 4 * window) * budget / HOOK_WHOLE_BUDGET;
  const __s64 credit = clamp(governor->credit + earned - spent, -most_credit, most_credit);
  const __u64 aim = earned * (2 * most_credit + credit) / (2 * most_credit);
  const __u64 factor = clamp(ONE * aim / (spent + 1), ONE / 16, 4 * ONE);
  const __u64 unthinned = governor->busiest * ONE;
  __u64 quota = governor->quota;
  if (credit > 0 && (quota >= unthinned || elapsed >= 4 * window)) {
    quota = NO_QUOTA;
  } else {
    quota = (quota < unthinned ? quota : unthinned) * factor / ONE + 1;
  }
  governor->quota = quota;
  governor->credit = credit;
  governor->reviewed_at = now;
  governor->spent = 0;
  governor->busiest = 0;
}

// Counts a slice that starts now, and returns how many its cgroup has in a window.
static __always_inline __u64 count_slice(struct hook_entry* entry, __u64 now) {
  const __u32 window = now >> WINDOW_BITS;
  if (SELDOM(entry->window != window)) {
    entry->slices_before = entry->window + 1 == window ? entry->slices : 0;
    entry->slices = 0;
    entry->window = window;
  }
  entry->slices += 1;
  return entry->slices > entry->slices_before ? entry->slices : entry->slices_before;
}

// Steps of the golden ratio spread the runs that are read evenly over time. Their random lengths
// keep them from falling in step with a periodic load.
static __always_inline __u64 next_draw(struct hook_governor* governor) {
  if (SELDOM(governor->slices_to_next_draw-- == 0)) {
    governor->slices_to_next_draw = SHORTEST_RUN + next_random(governor) % (2 * SHORTEST_RUN);
    governor->draw += 0x9e3779b9;
  }
  return governor->draw >> (32 - DRAW_BITS);
}

// For a slice that starts now: 0 to leave it unread, or else its weight. All cgroups have the same
// quota, so the noisy ones are thinned first.
static __always_inline __u32 choose_weight(struct hook_governor* governor, struct hook_entry* entry,
                                           __u64 now) {
  const __u64 slices = count_slice(entry, now);
  if (SELDOM(slices > governor->busiest)) governor->busiest = slices;
  const __u64 quota = governor->quota;
  if (SELDOM(slices * ONE <= quota) || SELDOM(entry->last_was_long)) return LIGHTEST_WEIGHT;
  if (USUALLY(next_draw(governor) * slices * ONE >= quota << DRAW_BITS)) return 0;
  return clamp(slices * ONE * ONE / quota - ONE, LIGHTEST_WEIGHT + 1, HEAVIEST_WEIGHT);
}
