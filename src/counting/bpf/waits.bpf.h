// Books each wait for a CPU when it ends, from the scheduler's own account of the task.
// docs/waits.md gives the reasoning.
#pragma once

#include "counting/bpf/blame.bpf.h"
#include "counting/bpf/throttling.bpf.h"

enum { TASK_WAYS = 4, DELAY_BITS = 48, TURN_BITS = 7 };

// For each task that has run lately, how much of its `run_delay` has been booked. A word holds that
// with the upper bits of the pid and the task's count of turns, so no CPU can see half of it.
struct task_bucket {
  __u64 ways[TASK_WAYS];
};

PRIVATE_ARRAY(tasks, struct task_bucket);
SHARED_ARRAY(histograms);

static __always_inline int measures_waits(void) {
  return settings.turns != 0 &&
         bpf_core_field_exists(((struct task_struct*)0)->sched_info.last_queued) &&
         bpf_core_field_exists(((struct sched_entity*)0)->cfs_rq) && can_follow_throttling();
}

static __always_inline struct rq* run_queue_of(struct task_struct* task) {
  return task->se.cfs_rq->rq;
}

// For when the CPU may have changed hands without a switch.
static __always_inline void note_holder(struct hook_cpu* cpu, struct task_struct* current) {
  if (!measures_waits()) return;
  if (cpu->turns == 0) note_turn(cpu, UNSEEN, 0);
  note_turn(cpu, cpu->owner, BPF_CORE_READ(current, se.cfs_rq, rq, clock));
}

// Returns what the kernel has added to the task's `run_delay` since the last call, if the task had
// had `turns` turns then; or else 0. `turns_now` and `booked` are kept for the next call.
static __always_inline __u64 take_unbooked(struct hook_cpu* cpu, struct task_struct* task,
                                           __u64 turns, __u64 turns_now, __u64 booked) {
  const __u32 pid = task->pid;
  // Neighbouring pids go to different cache lines.
  const __u32 key = pid * 0x9e37 % HOOK_TASK_BUCKETS;
  struct task_bucket* bucket = bpf_map_lookup_elem(&tasks, &key);
  if (SELDOM(!bucket)) return 0;
  const __u64 tag = (pid / HOOK_TASK_BUCKETS) | 0x100;
  __u64* way = &bucket->ways[0];
#pragma unroll
  for (int i = 1; i < TASK_WAYS; ++i) {
    if (*way >> (DELAY_BITS + TURN_BITS) != tag) way = &bucket->ways[i];
  }
  __u64 before = *way;
  if (SELDOM(before >> (DELAY_BITS + TURN_BITS) != tag)) {
    __u64 any = next_random(&cpu->governor);
    barrier_var(any);
    way = &bucket->ways[any % TASK_WAYS];
    before = (__u64)(turns == 0 ? 0 : turns + 1) << DELAY_BITS;
  }
  const __u64 delay_mask = (1ULL << DELAY_BITS) - 1;
  const __u64 turn_mask = (1ULL << TURN_BITS) - 1;
  *way = (tag << TURN_BITS | (turns_now & turn_mask)) << DELAY_BITS | (booked & delay_mask);
  const __u64 unbooked = (task->sched_info.run_delay - before) & delay_mask;
  const int follows = (((before >> DELAY_BITS) ^ turns) & turn_mask) == 0;
  return follows && unbooked <= delay_mask / 2 ? unbooked : 0;
}

__noinline int count_wait(__u64 length) {
  const struct hook_cpu* cpu = this_cpu();
  if (!cpu) return 0;
  const __u32 key = cpu->first_entry + cpu->table * settings.capacity + cpu->wait.entry;
  struct hook_histogram* histogram = bpf_map_lookup_elem(&histograms, &key);
  __u32 bucket = 0;
  while (bucket < HOOK_WAIT_BOUNDS && length > settings.wait_bounds[bucket]) ++bucket;
  if (histogram) histogram->counts[bucket] += 1;
  return 0;
}

// Takes the throttled stretches out of a wait, newest first, and divides what lies between.
__noinline int divide_around(__u64 from, __u64 to) {
  struct hook_cpu* cpu = this_cpu();
  const struct hook_throttlings* known = known_throttlings(cpu);
  if (!cpu) return 0;
  const struct hook_wait* wait = &cpu->wait;
  if (!known) {
    // Another CPU has just taken its place in the map.
    add_wait(cpu, wait, HOOK_WAIT_UNKNOWN, to - from);
    return 0;
  }
  if (known->whole_since > from) {
    const __u64 unsure_until = earlier(known->whole_since, to);
    add_wait(cpu, wait, HOOK_WAIT_UNKNOWN, unsure_until - from);
    from = unsure_until;
  }
  for (int age = 0; age < HOOK_THROTTLINGS; ++age) {
    const __u64 place = (known->newest - age) % HOOK_THROTTLINGS;
    const __u64 end = earlier(known->spans[place].end, to);
    if (end <= from) break;
    const __u64 start = earlier(later(known->spans[place].start, from), end);
    divide(end, to);
    add_wait(cpu, wait, HOOK_WAIT_THROTTLED, end - start);
    to = start;
  }
  return divide(from, to);
}

// The task waited from `from` to `to` for the CPU `awaited`, and `unplaced` longer at no known
// time.
static __always_inline void book_wait(struct hook_cpu* cpu, const struct hook_cpu* awaited,
                                      struct task_struct* task, struct hook_wait* wait, __u64 from,
                                      __u64 to, __u64 unplaced) {
  wait->first_turn = awaited->first_turn;
  wait->turns = awaited->turns;
  cpu->wait = *wait;
  if (settings.wait_bounds[0] != 0) count_wait(to - from + unplaced);
  if (unplaced != 0) add_wait(cpu, wait, HOOK_WAIT_UNKNOWN, unplaced);
  if (read_throttling(cpu, task, from)) {
    divide_around(from, to);
  } else {
    divide(from, to);
  }
}

// For the task that a switch brings. The kernel has not yet added this wait to `run_delay`.
static __always_inline void book_arrival(struct hook_cpu* cpu, struct task_struct* task, __u64 now,
                                         int has_new_turn) {
  const __u64 queued = task->sched_info.last_queued;
  const __u64 from = queued != 0 ? earlier(queued, now) : now;
  const __u64 turns = task->sched_info.pcount;
  // A change of priority or of cgroup cuts a wait in two.
  const __u64 unplaced =
      take_unbooked(cpu, task, turns, turns + 1, task->sched_info.run_delay + now - from);
  struct hook_wait wait = {.victim = cpu->owner, .entry = cpu->entry};
  // Most waits lie within one turn.
  const struct hook_turn* turn = turn_at(cpu->first_turn, cpu->turns - 1 - has_new_turn);
  if (USUALLY(turn) && USUALLY(turn->start <= from) && USUALLY(unplaced == 0) &&
      USUALLY(settings.wait_bounds[0] == 0) && USUALLY(!was_ever_throttled(task->se.cfs_rq))) {
    blame_inline(cpu, &wait, turn->owner, now - from);
  } else {
    book_wait(cpu, cpu, task, &wait, from, now, unplaced);
  }
}

// For a running task whose switch the kernel did not trace.
static __noinline void book_unseen_arrival(struct hook_cpu* cpu, struct task_struct* task) {
  if (cpu->owner == IDLE) {
    // Nothing tells when the last task left, so it is blamed for none of its turn.
    note_turn(cpu, UNSEEN, 0);
    note_turn(cpu, IDLE, run_queue_of(task)->clock);
    return;
  }
  const __u64 arrived = task->sched_info.last_arrival;
  const __u64 turns = task->sched_info.pcount;
  const __u64 waited = take_unbooked(cpu, task, turns - 1, turns, task->sched_info.run_delay);
  note_turn(cpu, cpu->owner, arrived);
  struct hook_wait wait = {.victim = cpu->owner, .entry = cpu->entry};
  book_wait(cpu, cpu, task, &wait, minus(arrived, waited), arrived, 0);
}

// The kernel has just added the wait so far to `run_delay`, and forgotten when it began.
static __always_inline void book_migration(struct hook_cpu* cpu, struct task_struct* task) {
  const struct rq* queue = run_queue_of(task);
  const __u32 number = queue->cpu;
  const struct hook_cpu* left = bpf_map_lookup_elem(&cpus, &number);
  const __u64 turns = task->sched_info.pcount;
  const __u64 waited = take_unbooked(cpu, task, turns, turns, task->sched_info.run_delay);
  if (!left || !left->running || waited == 0) return;
  struct hook_wait wait = {.victim = owner_of(task)};
  wait.entry = entry_for(cpu, task, wait.victim);
  book_wait(cpu, left, task, &wait, minus(queue->clock, waited), queue->clock, 0);
}
