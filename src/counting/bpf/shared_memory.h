// What the BPF programs and user space both see. This is C, for both compilers.
#pragma once

#include <linux/types.h>

// NOLINTBEGIN(readability-identifier-naming, modernize-use-using)

enum {
  HOOK_MAX_COUNTERS = 64,
  // A word for each counter, then two for each group on a PMU: its times enabled and running.
  HOOK_MAX_WORDS = 3 * HOOK_MAX_COUNTERS,
  HOOK_ANCESTORS = 3,
  HOOK_BUCKETS = 4096,
  HOOK_TASK_BUCKETS = 1 << 14,
  // The budget is a share of this.
  HOOK_WHOLE_BUDGET = 1 << 20,
  // What `flush` returns when it has interrupted another program of the hook, and done nothing.
  HOOK_BUSY = 1,
};

// Every table starts with these entries.
enum {
  // What was counted in the slices for which the counters were not read.
  HOOK_ENTRY_UNREAD,
  HOOK_ENTRY_IDLE,
  // Cgroups for which the table had no room, nor for any near ancestor.
  HOOK_ENTRY_OVERFLOW,
  HOOK_FIXED_ENTRIES,
};

// The waits that the hook can explain by itself. Those for another cgroup go to a `hook_pair`.
enum {
  HOOK_WAIT_SELF,
  HOOK_WAIT_SYSTEM,
  HOOK_WAIT_THROTTLED,
  HOOK_WAIT_WAKEUP,
  HOOK_WAIT_UNKNOWN,
  HOOK_WAIT_KINDS,
};

enum { HOOK_WAIT_BOUNDS = 10, HOOK_THROTTLINGS = 8 };

// The tree that is counted: the one of cgroup v2, or that of a controller on v1.
enum hook_tree { TREE_V2, TREE_PERF_EVENT, TREE_FREEZER, TREE_CPUACCT, TREE_CPUSET, TREE_MEMORY };

// Fixed when the program is loaded, so that the verifier knows every bound.
struct hook_settings {
  __u32 counters;
  __u32 timed_groups;
  // Entries in each table. Each CPU has two tables: one is filled while the other is drained.
  __u32 capacity;
  // HOOK_WHOLE_BUDGET turns the governor off.
  __u32 budget;
  __u32 tree;
  // The turns that each CPU remembers: a power of two, or 0 to measure no waits.
  __u32 turns;
  // Ascending nanoseconds, or zeros for no histogram.
  __u32 wait_bounds[HOOK_WAIT_BOUNDS];
  // For each timed group, the counter that leads it.
  __u8 leaders[HOOK_MAX_COUNTERS];
};

// What one cgroup did on one CPU since that CPU was last flushed. Two rows of words follow it: the
// counts of the slices that were read, and the sample, which is the weighted sum of the short ones.
// A slice's weight is in proportion to the unread slices that it stands for. One that is preempted
// and the cgroup's next are read or left alike, and count as one: how work is cut up is chance.
struct hook_entry {
  __u64 cgroup;
  __u64 time;
  __u64 switches;
  // The short slices that were not read.
  __u64 unread_time;
  __u32 unread_slices;

  // The governor's view of the switch rate: slices in this window and in the one before.
  __u32 window;
  __u32 slices;
  __u32 slices_before;
  __u16 last_was_long;
  __u16 next_in_bucket;
  // After a slice that was preempted, 1 plus its weight.
  __u32 resume_weight;

  // The entry for its long slices that began unread, or 0. The counts there include the unread
  // slices just before each, of whatever cgroup, which that entry's `unread_` fields describe. Its
  // `samples` and `sample_time` describe the long slices themselves.
  __u32 mixed;

  __u64 samples;
  __u64 sample_weight;
  __u64 sample_time;
  // Parent first, for a cgroup that user space has not heard of.
  __u64 ancestors[HOOK_ANCESTORS];
  __u64 waits[HOOK_WAIT_KINDS];
};

// How many of an entry's waits were up to each bound, and last how many were longer.
struct hook_histogram {
  __u32 counts[HOOK_WAIT_BOUNDS + 2];
};

// How long an entry's tasks waited while another cgroup held the CPU. A table of these goes with
// each table of entries, and has as many places.
struct hook_pair {
  __u64 culprit;
  __u64 time;
  __u32 entry;
  // Places count from 1 here and in the buckets.
  __u32 next_in_bucket;
};

// A cgroup held the CPU from this time, on the run queue's clock, until the next turn.
struct hook_turn {
  __u64 start;
  __u64 owner;
};

// When one cgroup was last throttled on one CPU.
struct hook_throttlings {
  // The kernel's two totals, and when they were read.
  __u64 total;
  __u64 pelt_total;
  __u64 seen_at;
  // Before this time it may have been throttled at other times too.
  __u64 whole_since;
  __u64 newest;
  struct {
    __u64 start;
    __u64 end;
  } spans[HOOK_THROTTLINGS];
};

// The wait that a CPU is booking.
struct hook_wait {
  __u64 victim;
  // In the tables of the CPU that books it.
  __u32 entry;
  // Of the CPU that was waited for.
  __u32 first_turn;
  __u64 turns;
};

// What the run queue of that wait's task says of its throttling.
struct hook_throttle_reading {
  // Its address.
  __u64 queue;
  __u64 total;
  __u64 pelt_total;
  // How long ago the last throttling began, on the slow clock.
  __u64 pelt_since;
  // The same on the run queue's clock, where that is all that tells its length. Or 0.
  __u64 began;
  __u64 is_throttled;
};

enum {
  // A task that may be running on another CPU has a new cgroup.
  HOOK_TASK_MOVED,
  HOOK_TABLE_HALF_FULL,
};

// A request for a flush, in the hook's ring buffer.
struct hook_notice {
  __u32 kind;
  __u32 cpu;
};

struct hook_governor {
  // How many slices of each cgroup may be read in a window, in 256ths.
  __u64 quota;
  // The most slices that one cgroup had in a window, since the quota was reviewed.
  __u64 busiest;
  __u64 reviewed_at;
  // Nanoseconds: what reads took since then, and what was left of the budget before.
  __u64 spent;
  __s64 credit;
  // A running average of one read of all counters, in sixteenths of a nanosecond.
  __u64 read_cost;
  __u64 random;
  __u32 draw;
  __u32 slices_to_next_draw;
};

struct hook_cpu {
  // Set once by user space: where this CPU's tables start.
  __u32 first_entry;
  __u32 first_turn;
  __u32 enabled;

  __u32 running;
  // Which table is being filled, and the entries in use in it and in the one last flushed.
  __u32 table;
  __u32 used;
  __u32 flushed;
  __u32 pairs_used;
  __u32 pairs_flushed;
  // No flush is asked for before this time, however many pairs there are.
  __u64 asks_for_pairs_at;
  // Whether waits are asked for, and the kernel keeps what they need.
  __u32 measures_waits;
  __u64 turns;

  // Set while a program that can be interrupted changes this state.
  __u32 busy;
  // Set with a HOOK_TASK_MOVED, and cleared by user space when it flushes.
  __u32 announced_move;

  // The slice that is running. Its weight is 0 if the counters were not read at its start.
  __u32 entry;
  __u32 weight;
  __u32 resumes;
  __u64 owner;
  __u64 since;
  __u64 switches;
  __s32 pid;

  // The slices that have ended unread since the last read.
  __u64 unread_time;
  __u64 unread_slices;
  struct hook_governor governor;

  // These only grow.
  __u64 hook_time;
  __u64 reading_time;
  __u64 displaced_slices;
  __u64 dropped_pairs;
  __u64 lost_notices;
  __u64 missed_switches;

  // Arguments of global functions, which take no pointers before Linux 5.12.
  struct hook_wait wait;
  struct hook_throttle_reading throttle_reading;

  __u64 last_words[HOOK_MAX_WORDS];
  __u64 words[HOOK_MAX_WORDS];
  // What one read takes and counts by itself. The unread slices have none in them, so it is taken
  // out of the sample.
  __u64 read_took;
  __u64 read_words[HOOK_MAX_WORDS];
  __u16 buckets[HOOK_BUCKETS];
  __u16 pair_buckets[HOOK_BUCKETS];
} __attribute__((aligned(128)));

enum { CGROUP_MADE, CGROUP_REMOVED, CGROUP_RENAMED, CGROUP_OF_SLURM };

// A record in the ring buffer of the cgroup notices. For CGROUP_MADE the name follows it.
struct cgroup_notice {
  __u64 kind;
  __u64 cgroup;
  __u64 parent;
};

struct cgroup_notice_state {
  __u64 lost;
  // Scratch, too large for the stack.
  struct cgroup_notice notice;
  char name[4096];
};

// NOLINTEND(readability-identifier-naming, modernize-use-using)
