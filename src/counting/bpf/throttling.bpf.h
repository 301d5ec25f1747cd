// Finds when a task's cgroup was throttled on its CPU, by its own limit or an ancestor's. No
// tracepoint tells, so this follows the totals in the cgroup's run queue:
//
// - `throttled_clock_pelt_time` grows by each throttling, which began at `throttled_clock_pelt`.
//   Their clock is slow on a CPU below its top speed, so it is trusted only over short times.
// - `throttled_clock_self_time`, since Linux 6.6, is on the run queue's clock, and grows only while
//   a task is held up.
#pragma once

#include "counting/bpf/tables.bpf.h"

enum { FIRST_FAIR_PRIORITY = 100, LIMITED_LEVELS = 6, CLOCK_SLACK = 1000000, NO_GAP = 50000 };

// By the address of the run queue. Only for cgroups that have been throttled.
struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(key_size, sizeof(__u64));
  __uint(value_size, sizeof(struct hook_throttlings));
} throttlings SEC(".maps");

static const struct hook_throttlings never_throttled;

// Those of the run queue that this CPU read last.
static __always_inline struct hook_throttlings* known_throttlings(const struct hook_cpu* cpu) {
  return cpu ? bpf_map_lookup_elem(&throttlings, &cpu->throttle_reading.queue) : 0;
}

static __always_inline __u64 earlier(__u64 one, __u64 other) {
  return one < other ? one : other;
}

static __always_inline __u64 later(__u64 one, __u64 other) {
  return one > other ? one : other;
}

static __always_inline __u64 minus(__u64 whole, __u64 part) {
  return whole > part ? whole - part : 0;
}

static __always_inline void add_span(struct hook_throttlings* known, __u64 start, __u64 end) {
  const __u64 last_end = known->spans[known->newest % HOOK_THROTTLINGS].end;
  if (end <= last_end) return;
  if (start > last_end + NO_GAP) {
    const __u64 place = ++known->newest % HOOK_THROTTLINGS;
    known->whole_since = later(known->whole_since, known->spans[place].end);
    known->spans[place].start = start;
  }
  known->spans[known->newest % HOOK_THROTTLINGS].end = end;
}

// Notes what has happened since the last reading, for a task that has waited from `from`.
__noinline int follow_throttling(__u64 from, __u64 now) {
  const struct hook_cpu* cpu = this_cpu();
  struct hook_throttlings* known = known_throttlings(cpu);
  if (!cpu || !known) return 0;
  const struct hook_throttle_reading* reading = &cpu->throttle_reading;
  const __u64 length = minus(reading->total, known->total);
  const __u64 pelt_length = minus(reading->pelt_total, known->pelt_total);
  const int is_first = known->seen_at == 0;
  if (is_first && (reading->is_throttled ? reading->total > now - from + CLOCK_SLACK
                                         : pelt_length > reading->pelt_since + CLOCK_SLACK)) {
    // The totals hold several throttlings.
    known->whole_since = now;
  } else if (reading->is_throttled) {
    // Since Linux 6.18 the total starts only when a task has run once more, to stop itself.
    add_span(known, length > 0 ? minus(now, length) : later(from, known->seen_at), now);
  } else if (length > 0) {
    __u64 end = earlier(now, from + length);
    if (pelt_length > 0) {
      // The second is for a cgroup that slept through other throttlings of its parent.
      end = earlier(now - minus(reading->pelt_since, pelt_length),
                    later(from, minus(now, reading->pelt_since)) + length);
    }
    add_span(known, reading->began > known->seen_at ? reading->began : minus(end, length), end);
  }
  known->total = reading->total;
  known->pelt_total = reading->pelt_total;
  known->seen_at = now;
  return 0;
}

// Before Linux 6.6 the run queue with the limit keeps the start of its last throttling.
static __always_inline __u64 last_throttling_began(struct task_struct* task) {
  __u64 began = 0;
  struct sched_entity* entity = &task->se;
  for (int level = 0; level < LIMITED_LEVELS && entity; ++level) {
    began = later(began, BPF_CORE_READ(entity, cfs_rq, throttled_clock));
    entity = BPF_CORE_READ(entity, parent);
  }
  return began;
}

// Before Linux 6.6 the slow clock's total is all that there is.
static __always_inline __u64 throttled_total(const struct cfs_rq* queue) {
  return bpf_core_field_exists(queue->throttled_clock_self_time) ? queue->throttled_clock_self_time
                                                                 : queue->throttled_clock_pelt_time;
}

static __always_inline int was_ever_throttled(const struct cfs_rq* queue) {
  return bpf_core_field_exists(queue->throttled_clock_pelt_time) &&
         (throttled_total(queue) | queue->throttle_count) != 0;
}

// Early releases of Linux 5.10 keep the totals on yet another clock, which is not followed.
static __always_inline int can_follow_throttling(void) {
  return !bpf_core_field_exists(((struct cfs_rq*)0)->throttled_clock_task_time);
}

// False if the task has never been throttled on this CPU. Inlined, it would add to the deepest
// chain of calls, which on older kernels has 512 bytes of stack in all.
static __noinline int read_throttling(struct hook_cpu* cpu, struct task_struct* task, __u64 from) {
  struct cfs_rq* queue = task->se.cfs_rq;
  if (!was_ever_throttled(queue) || task->prio < FIRST_FAIR_PRIORITY) return 0;
  const struct rq* clocks = queue->rq;
  const __u64 now = clocks->clock;
  struct hook_throttle_reading* reading = &cpu->throttle_reading;
  *reading = (struct hook_throttle_reading){
      .queue = (__u64)queue,
      .total = throttled_total(queue),
      .pelt_total = queue->throttled_clock_pelt_time,
      .pelt_since = minus(clocks->clock_pelt - clocks->lost_idle_time, queue->throttled_clock_pelt),
      .is_throttled = queue->throttle_count};

  const struct hook_throttlings* known = known_throttlings(cpu);
  // A total that has fallen is a new run queue's, at the same address.
  if (!known || known->pelt_total > reading->pelt_total) {
    bpf_map_update_elem(&throttlings, &reading->queue, &never_throttled, BPF_ANY);
    known = known_throttlings(cpu);
    if (!known) return 0;
  }
  if (bpf_core_field_exists(queue->throttled_clock_self_time)) {
    if (queue->throttled_clock_self != 0) reading->total += minus(now, queue->throttled_clock_self);
  } else if (reading->is_throttled) {
    reading->total += reading->pelt_since;
  } else if (reading->total != known->total) {
    reading->began = last_throttling_began(task);
  }
  follow_throttling(from, now);
  return 1;
}
