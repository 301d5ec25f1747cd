// Divides a stretch of a wait among the cgroups that held the CPU meanwhile.
#pragma once

#include "counting/bpf/governor.bpf.h"
#include "counting/bpf/tables.bpf.h"

#define UNSEEN (~0ULL)

enum {
  ROOT = 1,
  // So many turns get their exact part. Following all would make a crowded CPU slower still.
  EXACT_TURNS = 6,
  MOST_DRAWS = 4,
  SHORTEST_TO_DRAW_OFTEN = 1000000,
  MOST_TURNS = 4096,
  PAIR_FLUSH_INTERVAL = 100000000,
};

PRIVATE_ARRAY(turns, struct hook_turn);
SHARED_ARRAY(pairs);

// Turns

static __always_inline struct hook_turn* turn_at(__u32 first_turn, __u64 number) {
  const __u32 key = first_turn + (number & (settings.turns - 1));
  return bpf_map_lookup_elem(&turns, &key);
}

static __always_inline void note_turn(struct hook_cpu* cpu, __u64 owner, __u64 start) {
  const struct hook_turn* last = turn_at(cpu->first_turn, cpu->turns - 1);
  struct hook_turn* turn = turn_at(cpu->first_turn, cpu->turns);
  if (SELDOM(!last) || SELDOM(!turn)) return;
  turn->start = start > last->start ? start : last->start;
  turn->owner = owner;
  cpu->turns += 1;
}

static __always_inline __u64 oldest_turn(const struct hook_wait* wait) {
  return wait->turns > settings.turns ? wait->turns - settings.turns : 0;
}

// How many turns had begun by that time, the forgotten ones included.
__noinline __u64 turns_until(__u64 time) {
  const struct hook_cpu* cpu = this_cpu();
  if (!cpu) return 0;
  const struct hook_wait* wait = &cpu->wait;
  __u64 count = oldest_turn(wait);
  for (__u32 step = MOST_TURNS; step > 0; step /= 2) {
    const struct hook_turn* turn = turn_at(wait->first_turn, count + step - 1);
    if (turn && count + step <= wait->turns && turn->start <= time) count += step;
  }
  return count;
}

// Pairs

static __always_inline struct hook_pair* pair_at(const struct hook_cpu* cpu, __u32 place) {
  const __u32 key = cpu->first_entry + cpu->table * settings.capacity + place - 1;
  return bpf_map_lookup_elem(&pairs, &key);
}

// Null if the table is full. As with entries, a miss only makes a second one.
static __always_inline struct hook_pair* pair_for(struct hook_cpu* cpu, __u32 entry,
                                                  __u64 culprit) {
  __u16* bucket = &cpu->pair_buckets[hash_of(culprit + ((__u64)entry << 20)) % HOOK_BUCKETS];
  __u32 place = *bucket;
  for (int step = 0; step < LONGEST_CHAIN && USUALLY(place != 0); ++step) {
    struct hook_pair* pair = pair_at(cpu, place);
    if (SELDOM(!pair)) break;
    if (USUALLY(pair->culprit == culprit) && USUALLY(pair->entry == entry)) return pair;
    place = pair->next_in_bucket;
  }
  if (cpu->pairs_used >= settings.capacity / 2 && cpu->since >= cpu->asks_for_pairs_at) {
    cpu->asks_for_pairs_at = ~0ULL;
    ask_for_flush(cpu, HOOK_TABLE_HALF_FULL);
  }
  if (cpu->pairs_used >= settings.capacity) {
    cpu->dropped_pairs += 1;
    return 0;
  }
  place = ++cpu->pairs_used;
  struct hook_pair* pair = pair_at(cpu, place);
  if (!pair) return 0;
  pair->culprit = culprit;
  pair->entry = entry;
  pair->next_in_bucket = *bucket < place ? *bucket : 0;
  *bucket = place;
  return pair;
}

static __always_inline void add_wait(struct hook_cpu* cpu, const struct hook_wait* wait, int kind,
                                     __u64 time) {
  struct hook_entry* entry = entry_at(cpu, wait->entry);
  if (entry) entry->waits[kind] += time;
}

static __always_inline void blame_inline(struct hook_cpu* cpu, const struct hook_wait* wait,
                                         __u64 holder, __u64 time) {
  if (SELDOM(time == 0)) return;
  if (SELDOM(holder == IDLE)) {
    add_wait(cpu, wait, HOOK_WAIT_WAKEUP, time);
  } else if (SELDOM(holder == wait->victim)) {
    add_wait(cpu, wait, HOOK_WAIT_SELF, time);
  } else if (SELDOM(holder == ROOT)) {
    add_wait(cpu, wait, HOOK_WAIT_SYSTEM, time);
  } else {
    struct hook_pair* pair = USUALLY(holder != UNSEEN) ? pair_for(cpu, wait->entry, holder) : 0;
    if (USUALLY(pair)) {
      pair->time += time;
    } else {
      add_wait(cpu, wait, HOOK_WAIT_UNKNOWN, time);
    }
  }
}

__noinline int blame(__u64 holder, __u64 time) {
  struct hook_cpu* cpu = this_cpu();
  if (cpu) blame_inline(cpu, &cpu->wait, holder, time);
  return 0;
}

// Gives equal parts to whoever held the CPU at a random instant of each, which is right on average.
__noinline int blame_by_lot(__u64 from, __u64 to) {
  struct hook_cpu* cpu = this_cpu();
  if (!cpu) return 0;
  const struct hook_wait* wait = &cpu->wait;
  const int draws = to - from < SHORTEST_TO_DRAW_OFTEN ? 1 : MOST_DRAWS;
  for (int left = draws; left > 0; --left) {
    const __u64 part = (to - from) / left;
    const __u64 offset = (part >> 16) * (next_random(&cpu->governor) >> 16) +
                         ((part & 0xffff) * next_random(&cpu->governor) >> 32);
    const __u64 count = turns_until(from + offset);
    const struct hook_turn* turn = turn_at(wait->first_turn, count - 1);
    blame(turn && count > oldest_turn(wait) ? turn->owner : UNSEEN, part);
    from += part;
  }
  return 0;
}

__noinline int divide(__u64 from, __u64 to) {
  const struct hook_cpu* cpu = this_cpu();
  if (!cpu || from >= to) return 0;
  const struct hook_wait* wait = &cpu->wait;
  // Mostly the stretch ends with the newest turn or the one before.
  const struct hook_turn* turn = turn_at(wait->first_turn, wait->turns - 2);
  __u64 count = turn && turn->start <= to ? wait->turns : turns_until(to);
  for (int step = 0; step <= EXACT_TURNS && count > oldest_turn(wait); ++step) {
    turn = turn_at(wait->first_turn, --count);
    if (!turn || turn->start >= to) continue;
    const __u64 start = turn->start > from ? turn->start : from;
    blame(turn->owner, to - start);
    if (start == from) return 0;
    to = start;
  }
  return blame_by_lot(from, to);
}
