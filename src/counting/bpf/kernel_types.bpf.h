// The kernel's fields that the hook reads. libbpf finds their places in the running kernel.
#pragma once

#include <linux/types.h>

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct kernfs_node {
  const char* name;
  __u64 id;
};

struct cgroup_root {
  unsigned int subsys_mask;
  int hierarchy_id;
};

struct cgroup_subsys_state {
  struct cgroup* cgroup;
  struct cgroup_subsys_state* parent;
};

struct cgroup {
  struct cgroup_subsys_state self;
  struct kernfs_node* kn;
  struct cgroup_root* root;
};

struct css_set {
  struct cgroup_subsys_state* subsys[1];
  struct cgroup* dfl_cgrp;
};

struct signal_struct {
  int nr_threads;
};

struct rq {
  __u64 clock;
  __u64 clock_pelt;
  unsigned long lost_idle_time;
  int cpu;
};

struct cfs_rq {
  struct rq* rq;
  __u64 throttled_clock;
  __u64 throttled_clock_pelt;
  __u64 throttled_clock_pelt_time;
  __u64 throttled_clock_task_time;
  __u64 throttled_clock_self;
  __u64 throttled_clock_self_time;
  int throttle_count;
};

struct sched_info {
  unsigned long pcount;
  __u64 run_delay;
  __u64 last_arrival;
  __u64 last_queued;
};

struct sched_entity {
  struct sched_entity* parent;
  struct cfs_rq* cfs_rq;
  __u64 sum_exec_runtime;
  __u64 prev_sum_exec_runtime;
};

struct task_struct {
  struct sched_entity se;
  struct sched_info sched_info;
  // libbpf follows a change of size only for an unsigned field.
  unsigned int on_rq;
  int prio;
  int pid;
  unsigned int __state;
  struct css_set* cgroups;
  struct signal_struct* signal;
};

struct task_struct___before_5_14 {
  long state;
};

#pragma clang attribute pop

// libbpf ignores what follows three underscores.
enum bpf_func_id___kernels { BPF_FUNC_get_current_task_btf___kernels };

enum cgroup_subsys_id {
  perf_event_cgrp_id,
  freezer_cgrp_id,
  cpuacct_cgrp_id,
  cpuset_cgrp_id,
  memory_cgrp_id
};
