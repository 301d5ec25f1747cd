import { NODE } from './promql.js';

/** @import { Query } from './promql.js' */

export const WAITS = 'pmu_cpu_wait_seconds_total';
export const CAUSED = 'pmu_cpu_wait_caused_seconds_total';
const PAIRS = 'pmu_cpu_contention_seconds_total';

export const WORKLOADS = 'cgroup_kind=~"container|job|service|vm"';
export const PAIR_LEGEND = '{{workload}} behind {{culprit}} on {{node}}';
export const NO_PAIRS = 'Nobody waited for a neighbour, or the link in the title says what is missing.';
export const CAUSES_EXPLAINED =
  '`contention`: another workload had the CPU. `throttled`: its CPU limit or its pod\'s was used up. `self`: its own threads had the CPU. `system`: kernel threads and other tasks in `/` had it. `wakeup`: the CPU was leaving idle. `unknown`: the exporter cannot tell, as before a migration.';

/**
 * Puts in `label` the name that `pmu-exporter top` shows. Each step overrides the one before, where its label is known.
 * @type {(query: string, label: string, prefix?: string) => string}
 */
export function named(query, label, prefix = '') {
  const joined = `label_join(${query}, "pod_path", "/", "${prefix}namespace", "${prefix}pod", "${prefix}container")`;
  return [
    ['$1', `${prefix}id`, '(.+)'],
    ['$1', `${prefix}unit`, '(.+)'],
    ['$1', `${prefix}name`, '(.+?)(?:[0-9a-f]{52})?'],
    ['job $1', `${prefix}slurm_job_id`, '(.+)'],
    ['$1', 'pod_path', '([^/]+/[^/]+(?:/.+)?)/?'],
  ].reduce((inner, [text, source, pattern]) => `label_replace(${inner}, "${label}", "${text}", "${source}", "${pattern}")`, joined);
}

/**
 * A line for each workload's name and the labels in `by`. The max keeps one of two exporters that see the same cgroup,
 * and the sum joins a restarted container's cgroups.
 * @type {(query: string, by?: string[]) => string}
 */
export function byWorkload(query, by = []) {
  const line = ['node', 'workload', ...by].join(', ');
  return `sum by (${line}) (max by (id, ${line}) (${named(query, 'workload')}))`;
}

/**
 * The rate of a metric for each workload. A plain cgroup is taken for one while it is the victim of a pair: its labels
 * do not tell it from a slice, which would repeat its children.
 * @type {(metric: string, where: string, by?: string[]) => Query}
 */
export const workloadRate = (metric, where, by) => (window) =>
  byWorkload(`rate(${metric}{${WORKLOADS}, ${where}}${window})
or rate(${metric}{cgroup_kind="other", ${where}}${window}) and on (node, id) last_over_time(${PAIRS}{cgroup_kind="other", ${NODE}}${window})`, by);

/**
 * Each workload's waiting behind each other one. Naming is slow, and `pick` may choose some pairs before it.
 * @type {(where: string, read?: 'rate' | 'increase', pick?: (query: string) => string) => Query}
 */
export const pairs = (where, read = 'rate', pick = (query) => query) => (window) => {
  const both = named(named(pick(`${read}(${PAIRS}{${where}}${window})`), 'workload'), 'culprit', 'culprit_');
  return `sum by (node, workload, culprit) (max by (node, id, culprit_id, workload, culprit) (${both}))`;
};
