import { CLUSTER, NODE, ranked, RECENT, withOwner } from '../promql.js';
import { EXPORTERS } from '../reasons.js';
import { byNamespace, UNSUMMED } from '../summaries.js';
import {
  byWorkload, CAUSED, CAUSES_EXPLAINED, NO_PAIRS, PAIR_LEGEND, pairs, WAITS, workloadRate, WORKLOADS,
} from '../waits.js';

/** @import { Graph } from '../model.js' */
/** @import { Query } from '../promql.js' */

const MENUS = { namespace: 'Namespace', pod: 'Pod', unit: 'Service', slurm_job_id: 'Job' };
/** @param {string} prefix */
const chosenAs = (prefix) => [NODE, ...Object.keys(MENUS).map((label) => `${prefix}${label}=~"$${label}"`)].join(', ');
const CHOSEN = chosenAs('');
const ROOTS = `cgroup_kind="root", ${NODE}`;
const LEGEND = '{{workload}} on {{node}}';

/** @type {(event: string, where?: string) => Query} */
const events = (event, where = CHOSEN) => (window) =>
  byWorkload(`sum without (cpu) (rate(container_perf_events_total{event="${event}", ${WORKLOADS}, ${where}}${window}))`);

/** @type {(cause: string) => Query} */
const waitsFor = (cause) => workloadRate(WAITS, `cause="${cause}", ${CHOSEN}`);
const byCause = workloadRate(WAITS, CHOSEN, ['cause']);
/** @type {Query} */
const waits = (window) => `sum without (cause) (${byCause(window)})`;
/** @type {Query} */
const cpus = (window) => `${events('task-clock')(window)} / 1e9`;

/** @type {Query} */
const longWaits = (window) =>
  `histogram_quantile(0.99, ${byWorkload(`rate(pmu_cpu_wait_duration_seconds_bucket{cgroup_kind!="root", ${CHOSEN}}${window})`, ['le'])}) >= 0`;

/** @type {(where: string) => Query} */
const machines = (where) => (window) => `max by (node, cause) (rate(${WAITS}{${where}}${window}))`;

// Several series become one row when a container restarts, so more are taken than shown.
const worstPairs = pairs(CHOSEN, 'increase', (query) => `topk(20 * $top, ${query})`);

/** @type {Query} */
const waitsOfNamespaces = (window) => {
  const each = `rate(${WAITS}{cause=~"contention|throttled", ${UNSUMMED.where}}${window})`;
  return `sum by (cluster, namespace, cause) (max by (${UNSUMMED.each}, cause) (${each}))`;
};

/** @type {Query} */
const causedByOwner = (window) => {
  const each = `max by (node, id, namespace, pod) (rate(${CAUSED}{cgroup_kind="container", pod!="", ${CHOSEN}}${window}))`;
  return `sum by (namespace, owner) (${withOwner(each)})`;
};

/** @type {(query: Query) => Query} */
const earlier = (query) => (window) => query(`${window} offset $ago`);
/** @type {Query} */
const ipc = (window) => `(${events('instructions')(window)} / (${events('cycles')(window)} > 1e7))`;
const misses = events('llc-misses', NODE);
// A newcomer to a node that has a past has risen by all of its misses. A rise of a fifth is a sixth of the new rate.
/** @type {Query} */
const missesRise = (window) => {
  const [now, past] = [misses(window), earlier(misses)(window)];
  return `(${now} - ${past}\nor ${now} and on (node) ${past})\n> ${now} / 6\nand on (node) ${events('instructions')(window)}`;
};

/** @type {(title: string, legend: string, query: Query, about: string) => Graph} */
const graph = (title, legend, query, about) => ({ title, about, unit: 'percentunit', lines: { [legend]: ranked(query) } });

/** @param {Query} query */
const share = (query) => ({ unit: 'percentunit', query: query(RECENT) });

/** @type {import('../model.js').Dashboard} */
export default {
  title: 'Contention',
  about: 'Who waits for a CPU, why, and because of whom. 100% is one thread that waits all the time.',
  variables: [
    ...Object.entries(MENUS).map(([name, title]) => ({
      name, title, of: `${WAITS}{${WORKLOADS}, ${NODE}${name === 'pod' ? ', namespace=~"$namespace"' : ''}}`,
    })),
    { name: 'top', title: 'Lines', value: '10' },
    { name: 'ago', title: 'Compare with', value: '1h' },
  ],
  reasons: { no_root: `${EXPORTERS} and on (node) ${WAITS}{${CLUSTER}} unless on (node) ${WAITS}{${ROOTS}}` },
  rows: {
    Summary: [
      {
        title: 'Worst pairs',
        about: 'How long each workload waited in the time range while the culprit had its CPU, summed over its threads. Each node reports only its worst pairs.',
        labels: ['workload', 'culprit', 'node'],
        columns: { Waited: { unit: 's', query: `sort_desc(topk($top, ${worstPairs('[$__range]')} > 0))` } },
      },
      byNamespace({
        title: 'Waiting by namespace',
        about: 'Waiting behind other workloads, and because of CPU limits.',
        unit: 'percentunit',
        record: 'namespace:pmu_cpu_wait_seconds:rate5m',
        counted: waitsOfNamespaces,
        by: 'cause',
      }),
      graph('Contention by node', '{{node}}', machines(`cause="contention", ${ROOTS}`),
        'All waiting of one workload for another on the node.'),
      {
        title: 'All nodes, by cause',
        about: `Summed over the chosen nodes. ${CAUSES_EXPLAINED}`,
        unit: 'percentunit',
        lines: { '{{cause}}': `sum by (cause) (${machines(ROOTS)(RECENT)})` },
      },
    ],
    'Who waits because of whom?': [
      {
        ...graph('Waiting, by culprit', PAIR_LEGEND, pairs(CHOSEN),
          'How long each workload waits while the culprit has its CPU. 100% is one thread that waits all the time, so many threads can pass it.'),
        empty: NO_PAIRS,
      },
    ],
    'Who waits most, and why?': [
      graph('Waiting for a CPU', LEGEND, waits, 'Time that threads were ready to run and did not, for any cause.'),
      graph('Waiting against running', LEGEND, (window) => `${waits(window)}\n/ (${cpus(window)} > 0.01)`,
        'At 100% a workload waits as long as it runs, so its work takes twice the time. Only those that use over 1% of a CPU.'),
      graph('Waiting, by cause', '{{workload}} on {{node}}: {{cause}}', byCause, CAUSES_EXPLAINED),
      {
        ...graph('Long waits', LEGEND, longWaits, 'The 99th percentile of single waits, estimated from buckets.'),
        unit: 's',
        empty: 'This needs scheduler.histogram: true in the config.',
      },
    ],
    'How is each workload doing now?': [
      {
        title: 'Workloads now',
        about: `Click a heading to sort. ${CAUSES_EXPLAINED}`,
        labels: ['workload', 'node'],
        columns: {
          CPUs: { unit: 'none', query: cpus(RECENT) },
          ...Object.fromEntries(
            ['contention', 'throttled', 'self', 'system', 'wakeup', 'unknown'].map((cause) => [cause, share(waitsFor(cause))]),
          ),
        },
      },
    ],
    'Who makes others wait?': [
      graph('Waiting caused', LEGEND, workloadRate(CAUSED, CHOSEN),
        'What each workload imposed on all others. The culprit need not be the busiest: a short burst on many threads is enough.'),
      {
        ...graph('Victims of the chosen workloads', PAIR_LEGEND, pairs(chosenAs('culprit_')),
          'Here the menus choose the culprit. Choose a pod to see whom it delays.'),
        empty: NO_PAIRS,
      },
      {
        ...graph('Waiting caused, by ReplicaSet', '{{namespace}} {{owner}}', causedByOwner,
          'Summed over the pods whose names differ only in their random ending, on all chosen nodes.'),
        empty: 'No pods, or the link in the title says what is missing.',
      },
    ],
    'Is it caches or memory? (suspects, not proof; needs a PMU)': [
      {
        title: 'IPC against its own past',
        about: 'A neighbour that fills the cache or the memory bus causes no waiting, but lowers IPC. 100% is the IPC of `Compare with` ago. If all replicas fell together, look at their code or their input first.',
        unit: 'percentunit',
        lines: { [LEGEND]: ranked((window) => `${ipc(window)}\n/ (${earlier(ipc)(window)} > 0)`, 'bottomk') },
      },
      {
        ...graph('Suspects: rise in LLC misses', LEGEND, missesRise,
          'Misses a second above those of `Compare with` ago, if by a fifth or more, for every workload on the nodes of the chosen ones. A rise at the time of the fall makes a suspect, and proves nothing: a victim\'s misses rise too.'),
        unit: 'cps',
        empty: 'No workload misses more than before, or the link in the title says what is missing.',
      },
    ],
  },
};
