import { cgroups, CLUSTER, NODE, ranked, topdownColumns, totalColumns } from '../promql.js';
import { EXPORTERS } from '../reasons.js';
import { POWER_EXPLAINED, RESCTRL_REASONS, shares } from '../shares.js';

const ON_NODE = `cgroup_kind="job", batch_system="", ${NODE}`;
const CHOSEN = 'slurm_job_id=~"$slurm_job_id"';
const LABELS = ['slurm_job_id', 'slurm_sluid'];
const JOB = LABELS.join(', ');
const NAMINGS = ['slurm_job_id!=""', 'slurm_job_id=""'];
const LEGEND = '{{slurm_job_id}} {{slurm_sluid}}';

const JOBS = { where: `${ON_NODE}, ${CHOSEN}`, each: `node, id, ${JOB}`, sumBy: JOB };
const STEPS = {
  where: `cgroup_kind="step", ${NODE}, ${CHOSEN}`,
  each: `${JOBS.each}, slurm_step`,
  sumBy: `${JOB}, slurm_step`,
};
const jobs = cgroups(JOBS);
const taken = shares(JOBS);
const onEachNode = cgroups({ ...JOBS, sumBy: `${JOB}, node` });

/** @type {import('../promql.js').Query} */
const imbalance = (window) =>
  `max by (${JOB}) (${onEachNode.cpu(window)})\n/ (avg by (${JOB}) (${onEachNode.cpu(window)}) > 0)`;

/** @type {import('../promql.js').Query} */
const fabric = (window) =>
  `sum by (node, direction) (max by (node, id, device, port, direction) (rate(pmu_infiniband_bytes_total{${NODE}}${window})))
and on (node) ${onEachNode.cpu(window)}`;

/** @type {(title: string, unit: string, query: string, about: string) => import('../model.js').Graph} */
const graph = (title, unit, query, about) => ({ title, unit, about, lines: { [LEGEND]: query } });

/** @type {import('../model.js').Dashboard} */
export default {
  title: 'Slurm jobs',
  about: 'What the CPU does for each job, summed over its nodes.',
  variables: [
    { name: 'slurm_job_id', title: 'Job', of: `container_perf_events_total{${ON_NODE}}` },
    { name: 'top', title: 'Lines', value: '10' },
  ],
  reasons: {
    no_jobs: `${EXPORTERS} unless on (node) container_perf_events_total{${ON_NODE}}`,
    no_ports: `${EXPORTERS} unless on (node) pmu_infiniband_port_info{${CLUSTER}}`,
    ...RESCTRL_REASONS,
  },
  rows: {
    'What did each job count?': [
      {
        title: 'Jobs',
        about: 'Every job seen in the time range, however short, with its total. Across a restart of the exporter that is an estimate, within the time range.',
        labels: LABELS,
        columns: totalColumns(JOBS, NAMINGS),
      },
      {
        title: 'Steps',
        about: 'The same for each step, if `cgroups.select` includes them. A job includes its steps.',
        labels: [...LABELS, 'slurm_step'],
        columns: totalColumns(STEPS, NAMINGS),
      },
    ],
    'Does the job use its nodes? (needs no PMU)': [
      graph('CPUs used', 'none', ranked(jobs.cpu), 'CPU seconds per second.'),
      graph('Imbalance between nodes', 'none', ranked(imbalance),
        'The CPU use of the busiest node over the mean of all. 1 is even. Ranks that spin while they wait look busy.'),
      {
        title: 'Fabric traffic of its nodes',
        about: 'All traffic of the nodes that the chosen jobs run on. Ports do not count by job.',
        unit: 'Bps',
        lines: { '{{node}} {{direction}}': ranked(fabric) },
      },
      graph('Context switches', 'cps', ranked(jobs.count('context-switches')),
        'High when a job has more threads than CPUs.'),
      graph('CPU migrations', 'cps', ranked(jobs.count('cpu-migrations')), 'Near 0 when tasks are bound to CPUs.'),
      graph('Page faults', 'cps', ranked(jobs.count('page-faults')), 'Minor and major faults together.'),
    ],
    'How well does it compute?': [
      graph('Lowest IPC', 'none', ranked(jobs.ratio('instructions', 'cycles', '1e7'), 'bottomk'),
        'Instructions per cycle, of jobs that use over ten million cycles a second.'),
      graph('Floating-point operations', 'flops', ranked(jobs.count('flops')), 'Each element of a vector counts.'),
      graph('Effective frequency', 'hertz', ranked(jobs.hertz, 'bottomk'),
        'Cycles per second of CPU time, slowest first. Wide vectors and power limits lower it.'),
    ],
    'What does it take of its nodes?': [
      graph('Cache occupancy', 'bytes', ranked(taken.occupancy),
        'What it holds of the last-level caches. It needs the `resctrl` collector.'),
      graph('Memory bandwidth', 'Bps', ranked(taken.bandwidth),
        'Its traffic between the last-level caches and memory. It needs the `resctrl` collector.'),
      graph('Estimated power', 'watt', ranked(taken.power), POWER_EXPLAINED),
    ],
    'What limits it?': [
      {
        title: 'Pipeline slots',
        about: 'Front end: waiting for instructions. Back end: waiting for data or an execution unit. Bad speculation: work thrown away. Retiring: useful work.',
        labels: LABELS,
        columns: topdownColumns(jobs),
      },
      graph('LLC misses per thousand instructions', 'none', ranked(jobs.perThousand('llc-misses')),
        'High for a job that memory limits.'),
      graph('Remote share of memory reads', 'percentunit', ranked(jobs.remoteShare),
        'Reads that another NUMA node served. Binding tasks and their memory lowers it.'),
      graph('Data TLB walks per thousand instructions', 'none', ranked(jobs.perThousand('dtlb-walks')),
        'From about 1, huge pages are worth a try.'),
    ],
  },
};
