// Charges one set of counters for each CPU to the cgroups that run there. A slice is the time from
// one change of cgroup on a CPU to the next. Its owner is recorded when it starts: asking at its
// end would hand the past of a task that has moved to its new cgroup.
#include "counting/bpf/governor.bpf.h"
#include "counting/bpf/tables.bpf.h"
#include "counting/bpf/waits.bpf.h"

char program_license[] SEC("license") = "Dual BSD/GPL";

enum { TIMED_ONE_IN = 64, TASK_RUNNING = 0, TASK_ON_RQ_MIGRATING = 2 };

struct {
  __uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
  __uint(key_size, sizeof(__u32));
  __uint(value_size, sizeof(__u32));
} counters SEC(".maps");

static __always_inline int is_runnable(struct task_struct* task) {
  if (bpf_core_field_exists(task->__state)) return task->__state == TASK_RUNNING;
  return ((struct task_struct___before_5_14*)task)->state == TASK_RUNNING;
}

// Counters

// Global functions are verified once, not once for each path that leads to them.
__noinline int read_counters(void) {
  struct hook_cpu* cpu = this_cpu();
  if (!cpu) return 0;
  const __u32 first = bpf_get_smp_processor_id() * settings.counters;
  __u32 group = 0;
  for (__u32 i = 0; i < settings.counters && i < HOOK_MAX_COUNTERS; ++i) {
    struct bpf_perf_event_value reading;
    const int failed = bpf_perf_event_read_value(&counters, first + i, &reading, sizeof reading);
    const int leads =
        group < settings.timed_groups && settings.leaders[group % HOOK_MAX_COUNTERS] == i;
    const __u64 word = settings.counters + 2 * group;
    group += leads;
    // A counter that cannot be read comes back as zeros. With this mask it keeps its last value.
    const __u64 keep = (__s64)failed >> 63;
    cpu->words[i] = reading.counter | (cpu->words[i] & keep);
    if (!leads || word > HOOK_MAX_WORDS - 2) continue;
    cpu->words[word] = reading.enabled | (cpu->words[word] & keep);
    cpu->words[word + 1] = reading.running | (cpu->words[word + 1] & keep);
  }
  return 0;
}

// A counter may wrap. One that steps back has made no progress, and starts afresh from there.
static __always_inline __u64 progress_from(__u64 before, __u64 now) {
  const __s64 step = now - before;
  return step & ~(step >> 63);
}

// Adds what was counted since the last read to an entry's counts, and `weight` times to its sample.
// If slices went unread since then, the entry is a mixed one or HOOK_ENTRY_UNREAD, and notes them.
__noinline int charge(__u32 key, __u64 weight) {
  struct hook_cpu* cpu = this_cpu();
  struct hook_entry* entry = bpf_map_lookup_elem(&entries, &key);
  if (!cpu || !entry) return 0;
  entry->unread_time += cpu->unread_time;
  entry->unread_slices += cpu->unread_slices;
  cpu->unread_time = 0;
  cpu->unread_slices = 0;
  const __u32 words = settings.counters + 2 * settings.timed_groups;
  for (__u32 i = 0; i < words && i < HOOK_MAX_WORDS; ++i) {
    const __u64 progress = progress_from(cpu->last_words[i], cpu->words[i]);
    const __u64 of_slice =
        settings.timed_groups > 0 ? progress_from(cpu->read_words[i], progress) : progress;
    cpu->last_words[i] = cpu->words[i];
    ((__u64*)(entry + 1))[i] += progress;
    ((__u64*)(entry + 1))[words + i] += of_slice * weight;
  }
  return 0;
}

// Reads again at once, to see what a read counts on the PMU.
__noinline int measure_read(void) {
  struct hook_cpu* cpu = this_cpu();
  if (!cpu) return 0;
  read_counters();
  for (__u32 i = 0; i < settings.counters + 2 * settings.timed_groups && i < HOOK_MAX_WORDS; ++i) {
    cpu->read_words[i] = progress_from(cpu->last_words[i], cpu->words[i]);
  }
  return 0;
}

// Slices
//
// A CPU's state needs no lock: a switch runs with interrupts off, a flush cannot be preempted, and
// all keep out while a program that can be interrupted has set `busy`.

static __always_inline int is_governed(void) {
  return USUALLY(settings.budget < HOOK_WHOLE_BUDGET) && USUALLY(settings.counters > 0);
}

// For a long slice that began unread. It is not left to chance, but its counts come with those of
// the unread slices before it, which user space takes out. 0 if the table has no room.
static __always_inline __u32 book_mixed(struct hook_cpu* cpu, struct hook_entry* entry,
                                        __u64 length) {
  if (entry->mixed == 0 && has_room(cpu, 0)) entry->mixed = take_entry(cpu);
  struct hook_entry* mixed = entry_at(cpu, entry->mixed);
  if (entry->mixed == 0 || !mixed) return 0;
  mixed->samples += 1;
  mixed->sample_time += length;
  return entry->mixed;
}

// Books the slice that ends, and returns the entry that what has been counted since the last read
// belongs to. It leaves in `cpu->weight` what the slice weighs in the sample.
static __always_inline __u32 end_slice(struct hook_cpu* cpu, struct hook_entry* entry, __u64 length,
                                       int preempted) {
  entry->time += length;
  entry->switches += cpu->switches;
  cpu->switches = 0;
  if (!is_governed()) return cpu->entry;

  entry->last_was_long = is_long(&cpu->governor, length, settings.budget);
  const __u32 slices = !cpu->resumes;
  entry->resume_weight = preempted && slices && !entry->last_was_long ? 1 + cpu->weight : 0;
  if (SELDOM(cpu->weight != 0)) {
    if (entry->last_was_long) cpu->weight = 0;
    entry->samples += cpu->weight > LIGHTEST_WEIGHT ? slices : 0;
    entry->sample_weight += cpu->weight * slices;
    entry->sample_time += cpu->weight * (length > cpu->read_took ? length - cpu->read_took : 1);
    return cpu->entry;
  }
  const __u32 mixed = SELDOM(entry->last_was_long) ? book_mixed(cpu, entry, length) : 0;
  if (SELDOM(mixed != 0)) return mixed;
  entry->unread_time += length;
  entry->unread_slices += slices;
  cpu->unread_time += length;
  cpu->unread_slices += slices;
  return HOOK_ENTRY_UNREAD;
}

enum ending { LEFT, PREEMPTED, FLUSHED };

// Ends the running slice and starts one for `task`. After a flush, that goes to the other table.
static __always_inline void cut(struct hook_cpu* cpu, struct task_struct* task, __u64 owner,
                                enum ending how) {
  const int flip = how == FLUSHED;
  const __u64 now = bpf_ktime_get_ns();
  struct hook_entry* ending = entry_at(cpu, cpu->entry);
  if (SELDOM(!ending)) return;
  const __u32 charged = end_slice(cpu, ending, now - cpu->since, how == PREEMPTED);
  const __u32 key = cpu->first_entry + cpu->table * settings.capacity + charged;
  const __u32 weight = cpu->weight;

  if (flip) {
    cpu->flushed = cpu->used;
    cpu->used = HOOK_FIXED_ENTRIES;
    cpu->pairs_flushed = cpu->pairs_used;
    cpu->pairs_used = 0;
    cpu->asks_for_pairs_at = now + PAIR_FLUSH_INTERVAL;
    cpu->table ^= 1;
  }
  cpu->entry = entry_for(cpu, task, owner);
  cpu->owner = owner;
  cpu->since = now;
  if (SELDOM(settings.counters == 0)) return;

  struct hook_entry* starting = entry_at(cpu, cpu->entry);
  if (is_governed() && USUALLY(starting)) {
    review_quota(&cpu->governor, now, settings.budget);
    cpu->resumes = starting->resume_weight != 0;
    cpu->weight =
        cpu->resumes ? starting->resume_weight - 1 : choose_weight(&cpu->governor, starting, now);
    if (USUALLY(charged == HOOK_ENTRY_UNREAD) && USUALLY(cpu->weight == 0) && !flip) return;
  }

  const int is_measured =
      settings.timed_groups > 0 && is_governed() && next_random(&cpu->governor) % TIMED_ONE_IN == 0;
  // For the budget, the slice's start is near enough, and saves reading the clock.
  const __u64 before = is_measured ? bpf_ktime_get_ns() : now;
  read_counters();
  charge(key, weight);
  __u64 took = bpf_ktime_get_ns() - before;
  if (is_measured) {
    measure_read();
    cpu->read_took = took;
    took *= 2;
  }
  cpu->reading_time += took;
  spend(&cpu->governor, took);
}

// Some kernels do not trace every switch. If the task on the CPU is not the one last seen, it gets
// the slice's counts, since nothing was read when it came. When it is `leaving`, the scheduler's
// account of its turn is up to date, and tells how much of the time was its own.
static __always_inline void catch_up(struct hook_cpu* cpu, struct task_struct* current,
                                     int leaving) {
  if (USUALLY(current->pid == cpu->pid) || !cpu->running) return;
  struct hook_entry* last_seen = entry_at(cpu, cpu->entry);
  const __u64 length = bpf_ktime_get_ns() - cpu->since;
  const __u64 turn = current->se.sum_exec_runtime - current->se.prev_sum_exec_runtime;
  if (last_seen && leaving && current->pid != 0 && turn < length) {
    last_seen->time += length - turn;
    cpu->since += length - turn;
  }
  cpu->missed_switches += 1;
  cpu->pid = current->pid;
  cpu->owner = owner_of(current);
  cpu->entry = entry_for(cpu, current, cpu->owner);
  if (measures_waits()) book_unseen_arrival(cpu, current);
}

SEC("tp_btf/sched_switch")
int on_switch(__u64* arguments) {
  struct hook_cpu* cpu = this_cpu();
  if (SELDOM(!cpu) || SELDOM(!cpu->running) || SELDOM(cpu->busy)) return 0;
  // Timing every call would double its cost.
  const __u64 start =
      SELDOM(next_random(&cpu->governor) % TIMED_ONE_IN == 0) ? bpf_ktime_get_ns() : 0;
  struct task_struct* previous = (struct task_struct*)arguments[1];
  struct task_struct* next = (struct task_struct*)arguments[2];
  const __u64 owner = owner_of(next);
  catch_up(cpu, previous, 1);
  cpu->pid = next->pid;
  cpu->switches += 1;
  const __u64 now = measures_waits() ? run_queue_of(next)->clock : 0;
  const int changes_hands = owner != cpu->owner;
  if (USUALLY(changes_hands)) {
    cut(cpu, next, owner, is_runnable(previous) ? PREEMPTED : LEFT);
    if (measures_waits()) note_turn(cpu, owner, now);
  }
  if (measures_waits() && owner != IDLE) book_arrival(cpu, next, now, changes_hands);
  if (SELDOM(start != 0)) cpu->hook_time += (bpf_ktime_get_ns() - start) * TIMED_ONE_IN;
  return 0;
}

// User space runs this on each CPU, and then owns the table that was being filled.
SEC("raw_tp")
int flush(void* unused) {
  struct hook_cpu* cpu = this_cpu();
  if (!cpu || !cpu->enabled) return 0;
  if (cpu->busy) return HOOK_BUSY;
  struct task_struct* task = (struct task_struct*)bpf_get_current_task();
  // An interrupt may move a task between run queues meanwhile.
  cpu->busy = 1;
  barrier();
  // Before Linux 5.11 only the next switch can catch up.
  if (bpf_core_enum_value_exists(enum bpf_func_id___kernels,
                                 BPF_FUNC_get_current_task_btf___kernels)) {
    catch_up(cpu, bpf_get_current_task_btf(), 0);
  }
  cut(cpu, task, owner_of_current(task), FLUSHED);
  note_holder(cpu, task);
  cpu->pid = BPF_CORE_READ(task, pid);
  cpu->running = 1;
  cpu->measures_waits = measures_waits();
  barrier();
  cpu->busy = 0;
  return 0;
}

// Runs on any CPU, with interrupts off and the run queue that the task leaves locked. A wait often
// ends so, when another CPU runs out of work.
SEC("tp_btf/sched_migrate_task")
int on_migration(__u64* arguments) {
  struct task_struct* task = (struct task_struct*)arguments[0];
  if (!measures_waits() || task->on_rq != TASK_ON_RQ_MIGRATING) return 0;
  struct hook_cpu* cpu = this_cpu();
  if (cpu && cpu->running && !cpu->busy) book_migration(cpu, task);
  return 0;
}

// Runs on the mover's CPU. A moved task that runs elsewhere is caught by a flush. The kernel's own
// call on that CPU, __perf_cgroup_move, is no help: it may be skipped or closed to tracing.
SEC("tp_btf/cgroup_attach_task")
int on_move(__u64* arguments) {
  struct hook_cpu* cpu = this_cpu();
  if (!cpu || !is_in_our_hierarchy((struct cgroup*)arguments[0], settings.tree)) return 0;
  struct task_struct* mover = (struct task_struct*)bpf_get_current_task();
  const int mover_pid = BPF_CORE_READ(mover, pid);
  // Under PREEMPT_RT interrupts are on here, so a flush or a switch can come in between.
  cpu->busy = 1;
  barrier();
  const __u64 owner = owner_of_current(mover);
  if (cpu->running && owner != cpu->owner) {
    cut(cpu, mover, owner, LEFT);
    note_holder(cpu, mover);
    cpu->pid = mover_pid;
  }
  barrier();
  cpu->busy = 0;

  struct task_struct* moved = (struct task_struct*)arguments[2];
  const int may_run_elsewhere =
      moved->signal->nr_threads > 1 || (moved->pid != mover_pid && is_runnable(moved));
  if (may_run_elsewhere && !cpu->announced_move) {
    cpu->announced_move = 1;
    ask_for_flush(cpu, HOOK_TASK_MOVED);
  }
  return 0;
}
