import { cgroups, NODE, ranked, RECENT, topdownColumns, totalColumns, withOwner } from '../promql.js';
import { EXPORTERS } from '../reasons.js';
import { POWER_EXPLAINED, RESCTRL_REASONS, shares } from '../shares.js';
import { byNamespace, rateNow, UNSUMMED } from '../summaries.js';
import { byWorkload, CAUSES_EXPLAINED, NO_PAIRS, PAIR_LEGEND, pairs, WAITS } from '../waits.js';

/** @import { Graph, Table } from '../model.js' */

const ON_NODE = `cgroup_kind="container", ${NODE}`;
const CHOSEN = `${ON_NODE}, namespace=~"$namespace", pod=~"$pod"`;
const LABELS = ['namespace', 'pod', 'container', 'name', 'node'];
// Until a runtime names a container, `name` is its id.
const ID = '"[0-9a-f]{64}"';
const NAMINGS = ['container!=""', `container="", name!~${ID}`, `container="", name=~${ID}`];
const each = LABELS.join(', ');

const chosen = cgroups({ where: CHOSEN, each });
const now = rateNow({ where: CHOSEN, each });
const taken = shares({ where: CHOSEN, each });
const all = cgroups({ where: ON_NODE, each });
const owners = cgroups({
  where: `${CHOSEN}, container!="", pod!=""`,
  each,
  sumBy: 'namespace, owner, container',
  relabel: withOwner,
});
const namespaces = cgroups({ ...UNSUMMED, sumBy: 'cluster, namespace' });
const EVENTS_OF_NAMESPACES = 'namespace:container_perf_events:rate5m';

// The IPC of a container that barely runs is low, and of no interest.
const FEWEST_CYCLES = '1e7';
const busyIpc = chosen.ratio('instructions', 'cycles', FEWEST_CYCLES);
const NOW = 'With the rules it covers five minutes.';

/** @type {import('../promql.js').Query} */
const neighbourMisses = (window) => {
  const ours = chosen.count('instructions')(window);
  return `${all.count('llc-misses')(window)}\nand on (node) ${ours}\nunless ${ours}`;
};

/** Cuts a container's id to the 12 digits that runtimes show. @param {string} query */
const shortened = (query) => `label_replace(${query}, "name", "$1", "name", "([0-9a-f]{12})[0-9a-f]{52}")`;

/** @type {(title: string, unit: string, query: string, about: string) => Graph} */
const graph = (title, unit, query, about) => ({
  title, unit, about, lines: { '{{namespace}} {{pod}} {{container}} {{name}} on {{node}}': shortened(query) },
});

/** @type {(title: string, unit: string, query: string, about: string) => Graph} */
const byOwner = (title, unit, query, about) => ({
  title, unit, about, lines: { '{{namespace}} {{owner}} {{container}}': query },
});

/** @type {(title: string, about: string, columns: Table['columns']) => Table} */
const table = (title, about, columns) => ({
  title,
  about,
  labels: LABELS,
  columns: Object.fromEntries(
    Object.entries(columns).map(([name, { unit, query }]) => [name, { unit, query: shortened(query) }]),
  ),
});

const METRICS = `cgroup:pmu_metric:rate5m{${CHOSEN}, metric=~"$metric"}`;
const NO_METRICS = 'Add `metrics` to the config, and give Prometheus the output of `pmu-exporter rules`.';
/** @param {string} series */
const eachMetric = (series) => `max by (metric, ${each}) (${series})`;

/** @type {(title: string, choose: 'topk' | 'bottomk') => Graph} */
const metricGraph = (title, choose) => ({
  title,
  unit: 'none',
  about: 'For each chosen metric, the containers that rank first over the time range. A vendor\'s shares are in percent, and the built-in ones from 0 to 1.',
  empty: NO_METRICS,
  lines: {
    '{{metric}}: {{namespace}} {{pod}} {{container}} {{name}} on {{node}}': shortened(
      `${eachMetric(METRICS)}\nand ${choose} by (metric) ($top, ${eachMetric(`avg_over_time(${METRICS}[$__range] @ end())`)})`),
  },
});

/** @type {import('../model.js').Dashboard} */
export default {
  title: 'Containers',
  about: 'What the CPU does for each container.',
  variables: [
    { name: 'namespace', title: 'Namespace', of: `container_perf_events_total{${ON_NODE}}` },
    { name: 'pod', title: 'Pod', of: `container_perf_events_total{${ON_NODE}, namespace=~"$namespace"}` },
    { name: 'metric', title: 'Metric', of: `cgroup:pmu_metric:rate5m{${ON_NODE}}` },
    { name: 'top', title: 'Lines', value: '10' },
  ],
  reasons: { no_containers: `${EXPORTERS} unless on (node) container_perf_events_total{${ON_NODE}}`, ...RESCTRL_REASONS },
  rows: {
    Summary: [
      byNamespace({
        title: 'CPUs by namespace',
        about: 'CPU seconds per second.',
        unit: 'none',
        record: EVENTS_OF_NAMESPACES,
        where: ['event="task-clock"'],
        counted: namespaces.count('task-clock'),
        per: '1e9',
      }),
      byNamespace({
        title: 'IPC by namespace',
        about: 'Instructions per cycle, lowest first.',
        unit: 'none',
        record: 'namespace:pmu_instructions_per_cycle:ratio_rate5m',
        counted: namespaces.ratio('instructions', 'cycles'),
        choose: 'bottomk',
      }),
      byNamespace({
        title: 'LLC misses by namespace',
        about: 'Who loads the memory that a node shares.',
        unit: 'cps',
        record: EVENTS_OF_NAMESPACES,
        where: ['event="llc-misses"'],
        counted: namespaces.count('llc-misses'),
      }),
      table('Busiest now', `${NOW} In a large cluster, choose a namespace or a node before you open the rows below.`, {
        CPUs: { unit: 'none', query: `sort_desc(topk($top, ${now('task-clock')} / 1e9))` },
      }),
      table('Lowest IPC now', `Of containers that use over ten million cycles a second. ${NOW}`, {
        IPC: { unit: 'none', query: `sort(bottomk($top, ${now('instructions')}\n/ (${now('cycles')} > ${FEWEST_CYCLES})))` },
      }),
      table('Most LLC misses now', `Misses a second. ${NOW}`, {
        Misses: { unit: 'cps', query: `sort_desc(topk($top, ${now('llc-misses')}))` },
      }),
    ],
    'Who runs, switches, migrates and faults most? (needs no PMU)': [
      graph('CPUs used', 'none', ranked(chosen.cpu), 'CPU seconds per second.'),
      graph('Context switches', 'cps', ranked(chosen.count('context-switches')),
        'Times that a task left a CPU, because it waited or was preempted.'),
      graph('CPU migrations', 'cps', ranked(chosen.count('cpu-migrations')),
        'Times that a task moved to another CPU, and left its warm caches behind.'),
      graph('Page faults', 'cps', ranked(chosen.count('page-faults')), 'Minor and major faults together.'),
    ],
    'Who has the lowest IPC, and since when?': [
      graph('Lowest IPC', 'none', ranked(busyIpc, 'bottomk'),
        'Instructions per cycle, of containers that use over ten million cycles a second. Compare a container with its own past: below 1 it usually waits for memory.'),
      table('Containers now', 'Every container. Click a heading to sort.', {
        CPUs: { unit: 'none', query: chosen.cpu(RECENT) },
        IPC: { unit: 'none', query: busyIpc(RECENT) },
        'LLC MPKI': { unit: 'none', query: chosen.perThousand('llc-misses')(RECENT) },
      }),
    ],
    'Did a rollout change the work?': [
      byOwner('Instructions by ReplicaSet', 'cps', ranked(owners.count('instructions')),
        'Summed over the pods whose names differ only in their random ending, so each revision of a Deployment has a line. At the same load, more instructions mean that the code does more.'),
      byOwner('Cycles by ReplicaSet', 'cps', ranked(owners.count('cycles')),
        'More cycles for the same instructions mean that the code waits more.'),
      byOwner('IPC by ReplicaSet', 'none', ranked(owners.ratio('instructions', 'cycles', '1e7'), 'bottomk'),
        'Instructions per cycle. It does not depend on how the traffic is split between revisions.'),
    ],
    'Who misses the last-level cache most?': [
      graph('LLC misses per thousand instructions', 'none', ranked(chosen.perThousand('llc-misses')),
        'Who suffers from misses.'),
      graph('LLC misses', 'cps', ranked(chosen.count('llc-misses')), 'Who loads the memory that the node shares.'),
    ],
    'Who takes the cache, the memory bus and the power?': [
      graph('Cache occupancy', 'bytes', ranked(taken.occupancy),
        'What it holds of the last-level caches of its node. It needs the `resctrl` collector, and starts low for a container that is newly monitored.'),
      graph('Memory bandwidth', 'Bps', ranked(taken.bandwidth),
        'Its traffic between the last-level caches and memory. It needs the `resctrl` collector.'),
      graph('Estimated power', 'watt', ranked(taken.power), POWER_EXPLAINED),
    ],
    'Is a neighbour hurting this pod?': [
      {
        title: 'Waiting for a CPU, by culprit',
        about: 'Time that the chosen pods were ready to run while a neighbour had the CPU. 100% is one thread that waits all the time. This needs no PMU, and the Contention dashboard has more.',
        unit: 'percentunit',
        empty: NO_PAIRS,
        lines: { [PAIR_LEGEND]: ranked(pairs(CHOSEN)) },
      },
      {
        title: 'Waiting for a CPU, by cause',
        about: CAUSES_EXPLAINED,
        unit: 'percentunit',
        lines: {
          '{{workload}} on {{node}}: {{cause}}': ranked((window) => byWorkload(`rate(${WAITS}{${CHOSEN}}${window})`, ['cause'])),
        },
      },
      graph('IPC of the chosen pods', 'none', ranked(busyIpc, 'bottomk'),
        'For caches and memory, choose a pod and look for a fall here at the time of a rise in the next panel. That gives suspects, not proof.'),
      {
        ...graph('LLC misses of their neighbours', 'cps', ranked(neighbourMisses),
          'The other containers, of any namespace, on the nodes where the chosen pods run.'),
        empty: 'Choose a namespace or a pod. If you have, the link in the title says what is missing.',
      },
    ],
    'What limits the work?': [
      table('Pipeline slots',
        'Front end: waiting for instructions. Back end: waiting for data or an execution unit. Bad speculation: work thrown away. Retiring: useful work.',
        topdownColumns(chosen)),
      graph('Remote share of memory reads', 'percentunit', ranked(chosen.remoteShare),
        'Reads that another NUMA node served. Near 50% on two sockets, memory is placed at random.'),
    ],
    'What do the configured metrics say?': [metricGraph('Highest values', 'topk'), metricGraph('Lowest values', 'bottomk')],
    'At what frequency does it really run?': [
      graph('Effective frequency', 'hertz', ranked(chosen.hertz, 'bottomk'),
        'Cycles per second of CPU time, slowest first. In a virtual machine, stolen time lowers it.'),
      graph('Frequency against nominal', 'percentunit', ranked(chosen.ratio('cycles', 'ref-cycles'), 'bottomk'),
        'Above 100% is turbo. Below it the CPU saves power or is throttled.'),
    ],
    'Would huge pages help?': [
      graph('Data TLB walks per thousand instructions', 'none', ranked(chosen.perThousand('dtlb-walks')),
        'A walk costs tens of cycles or more, so from about 1 huge pages for the heap are worth a try.'),
      graph('Instruction TLB walks per thousand instructions', 'none', ranked(chosen.perThousand('itlb-walks')),
        'High for large programs, which gain from huge pages for their code.'),
    ],
    'What did short-lived containers count?': [
      table('Totals',
        'Every container seen in the time range, however short, with its total. Across a restart of the exporter that is an estimate, within the time range.',
        totalColumns({ where: CHOSEN, each }, NAMINGS)),
    ],
  },
};
