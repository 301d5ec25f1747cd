import { CLUSTER, NODE, ranked } from '../promql.js';
import { REMEDIES } from '../reasons.js';
import { named } from '../waits.js';

/** @import { Query } from '../promql.js' */

const CHOSEN = `${NODE}, event=~"$event"`;
const EXPORTER = 'node, instance';

// A mean over the cgroups of each kind, weighted by their counts, and then the worst kind. It adds up
// what was not measured, because `scaling_ratio: inexact` leaves out the ratios that are 1.
/** @type {Query} */
const measured = (window) => {
  const where = `{cgroup_kind=~"root|container|job|service", ${CHOSEN}}`;
  const counts = `rate(container_perf_events_total${where}${window})`;
  const unseen = `${counts} * (1 - avg_over_time(container_perf_events_scaling_ratio${where}${window}))`;
  const [missed, all] = [unseen, counts].map((query) => `sum by (node, event, cgroup_kind) (${query})`);
  return `min by (node, event) (\n1 - ${missed} / (${all} > 0)\nor (${all} > 0) ^ 0)`;
};

/** @type {Query} */
const uncoreMeasured = (window) =>
  `min by (node, event) (min_over_time(container_perf_uncore_events_scaling_ratio{${CHOSEN}}${window}))
or max by (node, event) (max_over_time(pmu_exporter_event_up{scope="uncore", ${CHOSEN}}${window})) == 1`;

/** Other programs have process_* too. @type {(read: string, name: string) => Query} */
const own = (read, name) => (window) =>
  `max by (${EXPORTER}) (${read}(${name}{${NODE}}${window}))
and on (${EXPORTER}) last_over_time(pmu_exporter_build_info{${CLUSTER}}${window})`;

/** @type {(name: string, by?: string) => Query} */
const rateOf = (name, by = EXPORTER) => (window) => `sum by (${by}) (rate(pmu_exporter_${name}{${NODE}}${window}))`;

/** @type {(how: string, series: string) => {unit: string, query: string}} */
const each = (how, series) => ({ unit: 'none', query: `${how} by (${EXPORTER}) (${series})` });

/** @type {(title: string, about: string, labels: string[], name: string) => import('../model.js').Table} */
const census = (title, about, labels, name) => ({
  title, about, labels, columns: { Exporters: { unit: 'none', query: `count by (${labels.join(', ')}) (${name}{${NODE}})` } },
});

const UNMONITORED = {
  no_ids: 'no_ids: the CPU has no monitoring id left',
  limbo: 'limbo: the free ids still have lines in the cache',
  max_groups: 'max_groups: the exporter has as many groups as it may',
  foreign_group: 'foreign_group: its threads are in a group of another tool',
  other_exporter: 'other_exporter: another pmu-exporter monitors this node',
  permission: 'permission: it needs user 0, hostPID and a writable mount',
  system: 'system: see the log',
};

const LEGEND = '{{node}} {{instance}}';

/** @type {import('../model.js').Dashboard} */
export default {
  title: 'Exporter health',
  about: 'What is missing and what is estimated, on which nodes, and what the exporter costs.',
  variables: [
    { name: 'event', title: 'Event', of: `pmu_exporter_event_up{${NODE}}` },
    { name: 'top', title: 'Lines', value: '10' },
  ],
  rows: {
    'What is missing, and where?': [
      {
        title: 'Events that are not counted',
        about: 'From `pmu_exporter_event_up`. `pmu-exporter check` on the node has the remedy.',
        labels: ['node', 'profile', 'event', 'reason'],
        columns: {
          Counted: { unit: 'bool', query: `max by (node, profile, event, reason) (pmu_exporter_event_up{${CHOSEN}} == 0)` },
        },
        words: { reason: REMEDIES },
      },
      {
        title: 'Exporters',
        about: 'A dropped cgroup counts only in its ancestors. While the config is invalid, an earlier one runs.',
        labels: ['node', 'instance'],
        columns: {
          Answers: each('min', `up{${NODE}} and on (job) last_over_time(pmu_exporter_build_info{${CLUSTER}}[1d])`),
          Config: each('min', `pmu_exporter_config_last_reload_successful{${NODE}}`),
          Collectors: each('min', `pmu_exporter_collector_success{${NODE}}`),
          Events: each('sum', `pmu_exporter_event_up{${NODE}}`),
          Cgroups: each('sum', `pmu_exporter_cgroups{state="counted", ${NODE}}`),
          Dropped: each('sum', `pmu_exporter_cgroups{state="dropped", ${NODE}}`),
        },
        words: { Answers: { 0: 'NO', 1: 'yes' }, Config: { 0: 'INVALID', 1: 'valid' }, Collectors: { 0: 'FAILING', 1: 'fine' } },
      },
    ],
    'Whose cache and memory traffic is not monitored?': [
      {
        title: 'Workloads without a resctrl group',
        about: 'A CPU has few monitoring ids, and the busiest workloads get them.',
        labels: ['node', 'workload', 'reason'],
        columns: {
          Cgroups: {
            unit: 'none',
            query: `count by (node, workload, reason) (${named(`pmu_exporter_resctrl_unmonitored{${NODE}}`, 'workload')})`,
          },
        },
        words: { reason: UNMONITORED },
      },
      {
        title: 'resctrl groups',
        about: 'Foreign groups are those of other tools. An unread value is one for which the kernel said Unavailable, Unassigned or Error.',
        labels: ['node', 'instance'],
        columns: {
          Monitored: each('sum', `pmu_exporter_resctrl_groups{state="monitored", ${NODE}}`),
          Waiting: each('sum', `pmu_exporter_resctrl_groups{state="waiting", ${NODE}}`),
          Foreign: each('sum', `pmu_exporter_resctrl_groups{state="foreign", ${NODE}}`),
          'Unread values': each('sum', `pmu_exporter_resctrl_unread_values{${NODE}}`),
        },
      },
    ],
    'What is an estimate?': [
      {
        title: 'Share measured, cgroups',
        about: '100% is exact. Below it, groups take turns on the counters or the overhead budget thins out the reads, and totals are scaled up. Busy cgroups weigh most.',
        unit: 'percentunit',
        lines: { '{{node}} {{event}}': ranked(measured, 'bottomk') },
      },
      {
        title: 'Share measured, sockets',
        about: 'The same for uncore events, on the PMU where it is lowest.',
        unit: 'percentunit',
        empty: 'No uncore event is counted.',
        lines: { '{{node}} {{event}}': ranked(uncoreMeasured, 'bottomk') },
      },
      {
        title: 'Least measured cgroups',
        about: 'Over about the last minute in which each ran. Empty when all is exact.',
        labels: ['node', 'id', 'event'],
        columns: {
          Measured: {
            unit: 'percentunit',
            query: `bottomk($top, min by (node, id, event) (container_perf_events_scaling_ratio{${CHOSEN}} < 1))`,
          },
        },
      },
      {
        title: 'Counts given to the wrong cgroup',
        about: 'After an overflow, counts may show only in an ancestor. After a switch that the kernel did not trace, the later task gets them.',
        unit: 'cps',
        empty: 'Only the shared engine has these.',
        lines: {
          '{{node}} overflows': ranked(rateOf('hook_overflows_total', 'node')),
          '{{node}} missed switches': ranked(rateOf('hook_missed_switches_total', 'node')),
        },
      },
    ],
    'What does it cost?': [
      {
        title: 'CPU',
        about: 'As a share of one CPU. The time that the shared engine takes at switches is charged to the tasks that switch.',
        unit: 'percentunit',
        lines: {
          [`${LEGEND} process`]: ranked(own('rate', 'process_cpu_seconds_total')),
          [`${LEGEND} at switches`]: ranked(rateOf('hook_seconds_total')),
        },
      },
      {
        title: 'Memory',
        about: 'Resident memory of the process.',
        unit: 'bytes',
        lines: { [LEGEND]: ranked(own('last_over_time', 'process_resident_memory_bytes')) },
      },
      {
        title: 'Time to read',
        about: 'What each collector takes of a scrape. Each read of an adapter can be a firmware command.',
        unit: 's',
        lines: {
          '{{node}} {{collector}}': ranked((window) =>
            `max by (node, collector) (max_over_time(pmu_exporter_collector_duration_seconds{${NODE}}${window}))`),
        },
      },
    ],
    'What runs where?': [
      census('Versions', 'Of the exporter.', ['version'], 'pmu_exporter_build_info'),
      census('Engines', 'The per-cgroup engine costs more. The log says why it was chosen.', ['engine'], 'pmu_exporter_engine_info'),
      census('CPUs', 'Most virtual machines have no PMU.', ['vendor', 'microarchitecture', 'virtualized'], 'pmu_cpu_info'),
    ],
  },
};
