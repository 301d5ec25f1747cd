import { cgroups, NODE, ranked, topdownColumns } from '../promql.js';
import { EXPORTERS } from '../reasons.js';

/** @import { Query } from '../promql.js' */

const ROOT = `cgroup_kind="root", ${NODE}`;
const nodes = cgroups({ where: ROOT, each: 'node' });

/** @type {Query} */
const traffic = (window) => `max by (node, socket, direction) (rate(pmu_memory_traffic_bytes_total{${NODE}}${window}))`;
/** @type {Query} */
const bandwidth = (window) => `sum by (node, socket) (${traffic(window)})`;
/** @type {Query} */
const ofLimit = (window) => `${bandwidth(window)}\n/ on () group_left () (vector($socket_limit * 1e9) > 0)`;
/** @type {Query} */
const imbalance = (window) => `max by (node) (${bandwidth(window)})\n/ (avg by (node) (${bandwidth(window)}) > 0)`;
/** @type {Query} */
const power = (window) => `max by (node, socket, domain) (rate(pmu_energy_joules_total{${NODE}}${window}))`;

/** @type {(title: string, unit: string, query: string, about: string, legend?: string) => import('../model.js').Graph} */
const graph = (title, unit, query, about, legend = '{{node}}') => ({ title, unit, about, lines: { [legend]: query } });

/** @type {import('../model.js').Dashboard} */
export default {
  title: 'Nodes and sockets',
  about: 'Whole machines, and the memory traffic and power of each socket.',
  variables: [
    { name: 'socket_limit', title: 'Limit of a socket, GB/s', value: '0' },
    { name: 'top', title: 'Lines', value: '10' },
  ],
  reasons: { no_root: `${EXPORTERS} unless on (node) container_perf_events_total{${ROOT}}` },
  rows: {
    'How busy is each node? (needs no PMU)': [
      graph('CPUs used', 'none', ranked(nodes.cpu), 'CPU seconds per second, without idle time.'),
      graph('Context switches', 'cps', ranked(nodes.count('context-switches')), 'Of all tasks on the node.'),
      graph('CPU migrations', 'cps', ranked(nodes.count('cpu-migrations')), 'Times that a task moved to another CPU.'),
      graph('Page faults', 'cps', ranked(nodes.count('page-faults')), 'Minor and major faults together.'),
    ],
    'Is memory bandwidth near the limit, and are the sockets balanced?': [
      graph('Memory bandwidth', 'Bps', ranked(traffic), 'What the memory controllers of each socket move.',
        '{{node}} socket {{socket}} {{direction}}'),
      {
        ...graph('Share of the limit', 'percentunit', ranked(ofLimit),
          'Reads and writes over the limit typed above, which no counter tells. Take it from STREAM, or as channels × MT/s × 0.008, of which about 80% can be reached.',
          '{{node}} socket {{socket}}'),
        empty: 'Type the limit of a socket above. If you have, the link in the title says what is missing.',
      },
      graph('Imbalance between sockets', 'none', ranked(imbalance),
        'The traffic of the busiest socket over the mean of all. 1 is even; 2 means that one of two has it all.'),
      graph('Remote share of memory reads', 'percentunit', ranked(nodes.remoteShare),
        'Reads that another NUMA node served. Near 50% on two sockets, memory is placed at random.'),
    ],
    'How well does each node compute?': [
      graph('Lowest IPC', 'none', ranked(nodes.ratio('instructions', 'cycles'), 'bottomk'), 'Instructions per cycle.'),
      graph('LLC misses per thousand instructions', 'none', ranked(nodes.perThousand('llc-misses')),
        'Compare only CPUs of one vendor.'),
      graph('Branch misses per thousand instructions', 'none', ranked(nodes.perThousand('branch-misses')),
        'Each costs 15 to 20 cycles of bad speculation.'),
      {
        title: 'Pipeline slots',
        about: 'Front end: waiting for instructions. Back end: waiting for data or an execution unit. Bad speculation: work thrown away. Retiring: useful work.',
        labels: ['node'],
        columns: topdownColumns(nodes),
      },
    ],
    'Frequency and power': [
      graph('Effective frequency', 'hertz', ranked(nodes.hertz, 'bottomk'),
        'Cycles per second of busy time, slowest first. A node whose idle loop polls reads too high.'),
      graph('Frequency against nominal', 'percentunit', ranked(nodes.ratio('cycles', 'ref-cycles'), 'bottomk'),
        'Above 100% is turbo. Below it the CPU saves power or is throttled.'),
      graph('Power', 'watt', ranked(power), 'The package includes the cores, so do not add domains.',
        '{{node}} socket {{socket}} {{domain}}'),
    ],
  },
};
