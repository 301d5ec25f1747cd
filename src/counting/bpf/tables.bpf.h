// Each CPU's state, and its tables with an entry for each cgroup that has run there.
#pragma once

#include "counting/bpf/branch_hints.bpf.h"
#include "counting/bpf/cgroups.bpf.h"
#include "counting/bpf/shared_memory.h"

const volatile struct hook_settings settings SEC(".rodata.settings");

enum { IDLE = 0, LONGEST_CHAIN = 4 };

SHARED_ARRAY(cpus);
SHARED_ARRAY(entries);

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
} notices SEC(".maps");

static __always_inline struct hook_cpu* this_cpu(void) {
  const __u32 number = bpf_get_smp_processor_id();
  return bpf_map_lookup_elem(&cpus, &number);
}

static __always_inline void ask_for_flush(struct hook_cpu* cpu, __u32 kind) {
  struct hook_notice notice = {.kind = kind, .cpu = bpf_get_smp_processor_id()};
  if (bpf_ringbuf_output(&notices, &notice, sizeof notice, 0) != 0) cpu->lost_notices += 1;
}

static __always_inline struct cgroup* cgroup_of(struct task_struct* task) {
  if (settings.tree == TREE_V2) return BPF_CORE_READ(task, cgroups, dfl_cgrp);
  struct css_set* set = BPF_CORE_READ(task, cgroups);
  struct cgroup_subsys_state* state = 0;
  bpf_probe_read_kernel(&state, sizeof state, &set->subsys[0] + controller_index(settings.tree));
  return BPF_CORE_READ(state, cgroup);
}

// For the pointer that bpf_get_current_task gives, which allows no plain loads.
static __always_inline __u64 owner_of_current(struct task_struct* current) {
  return BPF_CORE_READ(current, pid) == 0 ? IDLE : id_of(cgroup_of(current));
}

static __always_inline __u64 owner_of(struct task_struct* task) {
  if (SELDOM(task->pid == 0)) return IDLE;
  // Plain loads, not helper calls: this runs at every switch.
  if (USUALLY(settings.tree == TREE_V2)) return task->cgroups->dfl_cgrp->kn->id;
  return id_of(cgroup_of(task));
}

static __always_inline struct hook_entry* entry_in(const struct hook_cpu* cpu, __u32 table,
                                                   __u32 index) {
  const __u32 key = cpu->first_entry + table * settings.capacity + index;
  return bpf_map_lookup_elem(&entries, &key);
}

static __always_inline struct hook_entry* entry_at(const struct hook_cpu* cpu, __u32 index) {
  return entry_in(cpu, cpu->table, index);
}

static __always_inline __u32 hash_of(__u64 id) {
  return id * 0x9e3779b97f4a7c15ULL >> 40;
}

static __always_inline __u16* bucket_of(struct hook_cpu* cpu, __u64 id) {
  return &cpu->buckets[hash_of(id) % HOOK_BUCKETS];
}

// 0 if it is not found. Buckets are never cleared and long chains are not followed, because a miss
// only makes a second entry for the cgroup.
static __always_inline __u32 find(struct hook_cpu* cpu, __u64 id) {
  __u32 index = *bucket_of(cpu, id);
  for (int step = 0; step < LONGEST_CHAIN && USUALLY(index != 0); ++step) {
    const struct hook_entry* entry = entry_at(cpu, index);
    if (SELDOM(!entry)) break;
    if (USUALLY(entry->cgroup == id)) return index;
    index = entry->next_in_bucket;
  }
  return 0;
}

static __always_inline __u32 take_entry(struct hook_cpu* cpu) {
  if (cpu->used == settings.capacity / 2) ask_for_flush(cpu, HOOK_TABLE_HALF_FULL);
  return cpu->used++;
}

static __always_inline __u32 insert(struct hook_cpu* cpu, __u64 id, struct cgroup* cgroup) {
  const __u32 index = take_entry(cpu);
  struct hook_entry* entry = entry_at(cpu, index);
  if (!entry) return HOOK_ENTRY_OVERFLOW;
  entry->cgroup = id;
  for (int level = 0; level < HOOK_ANCESTORS; ++level) {
    cgroup = parent_of(cgroup);
    entry->ancestors[level] = id_of(cgroup);
  }
  __u16* bucket = bucket_of(cpu, id);
  // The bucket mostly still leads to the cgroup's entry in the other table, and so to its rate.
  const struct hook_entry* before = entry_in(cpu, cpu->table ^ 1, *bucket);
  if (before && before->cgroup == id) {
    entry->window = before->window;
    entry->slices = before->slices;
    entry->slices_before = before->slices_before;
  }
  entry->next_in_bucket = *bucket < index ? *bucket : 0;
  *bucket = index;
  return index;
}

// The last eighth of a table is kept for ancestors, so that a full one loses only detail.
static __always_inline int has_room(const struct hook_cpu* cpu, int level) {
  return cpu->used < settings.capacity - (settings.capacity / 8 >> level);
}

static __noinline __u32 make_room(struct hook_cpu* cpu, struct cgroup* cgroup) {
  for (int level = 0; level <= HOOK_ANCESTORS && cgroup; ++level) {
    const __u64 id = id_of(cgroup);
    const __u32 found = level > 0 ? find(cpu, id) : 0;
    if (found != 0) return found;
    if (has_room(cpu, level)) return insert(cpu, id, cgroup);
    if (level == 0) cpu->displaced_slices += 1;
    cgroup = parent_of(cgroup);
  }
  return HOOK_ENTRY_OVERFLOW;
}

static __always_inline __u32 entry_for(struct hook_cpu* cpu, struct task_struct* task,
                                       __u64 owner) {
  const __u32 index = SELDOM(owner == IDLE) ? HOOK_ENTRY_IDLE : find(cpu, owner);
  return USUALLY(index != 0) ? index : make_room(cpu, cgroup_of(task));
}
