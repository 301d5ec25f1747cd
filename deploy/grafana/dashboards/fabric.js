import { CLUSTER, labelled, NODE, ranked, RECENT } from '../promql.js';
import { EXPORTERS } from '../reasons.js';
import { collectorOff } from '../shares.js';
import { byWorkload, named, WORKLOADS } from '../waits.js';

/** @import { Query } from '../promql.js' */

const CHOSEN = `${NODE}, device=~"$device"`;
// Each query takes the max by port, because a node_exporter may report the same ports again.
const PORT = 'node, device, port';
// A device in a workload's network namespace has that workload's labels, and its name may repeat on the node.
// It has no node_infiniband_*, so only a series without `id` may be joined to those.
const OWNED_PORT = `${PORT}, id, workload, bond_member`;
const LEGEND = '{{node}} {{device}}:{{port}} {{bond_member}} {{workload}}';

/** The sysfs file of each error counter, and its name after node_infiniband_. */
const LINK_ERRORS = {
  symbol_error: 'symbol_error_total',
  link_downed: 'link_downed_total',
  link_error_recovery: 'link_error_recovery_total',
  local_link_integrity_errors: 'local_link_integrity_errors_total',
  excessive_buffer_overrun_errors: 'excessive_buffer_overrun_errors_total',
  port_rcv_errors: 'port_errors_received_total',
  port_rcv_remote_physical_errors: 'port_receive_remote_physical_errors_total',
};

/** @param {string} name */
const gauge = (name) => `max by (${PORT}) (node_infiniband_${name}{${CHOSEN}})`;

/**
 * A counter that is stuck at its maximum has no rate, rather than a rate of 0.
 * @type {(file: string, name: string, read?: 'rate' | 'increase') => Query}
 */
const counter = (file, name, read = 'rate') => (window) =>
  `max by (${PORT}) (${read}(node_infiniband_${name}{${CHOSEN}}${window}))
unless on (${PORT}) pmu_infiniband_counter_saturated{counter="${file}", id="", ${CLUSTER}} == 1`;

/** @type {(name: string, by: string, where?: string) => Query} */
const portRate = (name, by, where = CHOSEN) => (window) =>
  `max by (${OWNED_PORT}, ${by}) (${named(`rate(${name}{${where}}${window})`, 'workload')})`;

/** Drivers name their counters differently, so these are found by words. @param {string} words */
const withWords = (words) => `counter=~"(?i).*(${words}).*", ${CHOSEN}`;
/** @param {string} words */
const driverCounters = (words) => portRate('pmu_infiniband_hw_counter_total', 'counter', withWords(words));
/** @param {string} words */
const netdevCounters = (words) => portRate('pmu_infiniband_netdev_counter_total', 'counter', withWords(words));
const TRANSPORT_ERRORS = 'err|drop|discard|retrans|retx|retries|timeout|out_?of|_oos|nak|unresponsive|impaired';

const traffic = portRate('pmu_infiniband_bytes_total', 'direction');
/** @type {Query} */
const utilisation = (window) =>
  `${portRate('pmu_infiniband_bytes_total', 'direction', `id="", ${CHOSEN}`)(window)}
/ on (${PORT}) group_left () (max by (${PORT}) (max_over_time(node_infiniband_rate_bytes_per_second{${CHOSEN}}${window})) > 0)`;

/** @type {(title: string, unit: string, name: string, about: string) => import('../model.js').Graph} */
const pauses = (title, unit, name, about) => ({
  title, unit, about, lines: { [`${LEGEND} {{direction}} priority {{priority}}`]: ranked(portRate(name, 'direction, priority')) },
});

/** @type {(title: string, unit: string, read: string, series: string, by: string[], about: string) => import('../model.js').Graph} */
const ofWorkloads = (title, unit, read, series, by, about) => ({
  title,
  unit,
  about: `${about} It needs the \`rdma\` collector.`,
  lines: {
    [`{{workload}} on {{node}} ${by.map((label) => `{{${label}}}`).join(' ')}`]:
      ranked((window) => byWorkload(`${read}(${series}${window})`, by)),
  },
});

const timesDown = counter('link_downed', LINK_ERRORS.link_downed, 'increase');
const linkErrors = Object.entries(LINK_ERRORS)
  .map(([file, name]) => labelled(counter(file, name)(RECENT), 'counter', file))
  .join('\nor ');

/** @type {(title: string, unit: string, by: string, query: string, about: string) => import('../model.js').Graph} */
const graph = (title, unit, by, query, about) => ({
  title, unit, about, lines: { [by ? `${LEGEND} {{${by}}}` : LEGEND]: query },
});

const NO_ERRORS = 'None is rising. If Ports is empty too, the link in the title says why.';

/** @type {import('../model.js').Dashboard} */
export default {
  title: 'Fabric',
  about: 'Whether InfiniBand and RoCE ports are full, congested or failing, and who uses them.',
  variables: [
    { name: 'device', title: 'Adapter', of: `pmu_infiniband_port_info{${NODE}}` },
    { name: 'top', title: 'Lines', value: '10' },
  ],
  reasons: {
    no_ports: `${EXPORTERS} unless on (node) pmu_infiniband_port_info{${CLUSTER}}`,
    device_unread: `group by (node) (pmu_exporter_infiniband_device_unread{${CHOSEN}})`,
    no_node_metrics: `group by (node) (pmu_infiniband_port_info{id="", ${NODE}}) unless on (node) node_infiniband_state_id{${CLUSTER}}`,
    netdev_unread: `group by (node) (pmu_exporter_infiniband_netdev_unread{${CHOSEN}})`,
    no_rdma: `(${collectorOff('rdma')}) and on (node) pmu_infiniband_port_info{${CLUSTER}}`,
  },
  rows: {
    'Is it full?': [
      graph('Traffic', 'Bps', 'direction', ranked(traffic), 'From the best byte counter that the driver has. A device inside a pod has the name of the pod.'),
      graph('Share of the link', 'percentunit', 'direction', ranked(utilisation),
        'Traffic over the rate of the link. Bursts shorter than a scrape do not show: use `pmu-exporter ib`.'),
    ],
    'Is it congested?': [
      graph('Transmit wait', 'cps', '', ranked(counter('port_xmit_wait', 'port_transmit_wait_total')),
        'InfiniBand: ticks in which a port had data and could not send. The length of a tick depends on the adapter, so compare ports of one kind.'),
      graph('Congestion notices and ECN marks', 'cps', 'counter', ranked(driverCounters('cnp|ecn')),
        'RoCE: a receiver sees marks and sends notices (CNPs); the sender handles them by slowing down.'),
      graph('Transmit discards', 'cps', '', ranked(counter('port_xmit_discards', 'port_discards_transmitted_total')),
        'Packets dropped because the port was down or stayed congested.'),
    ],
    'Is RoCE paused or dropping?': [
      pauses('Time paused', 'percentunit', 'pmu_infiniband_pause_seconds_total',
        'Received pauses point at the fabric, and sent ones at this host. Not every driver gives the time.'),
      pauses('Pause frames', 'cps', 'pmu_infiniband_pause_frames_total',
        'Some drivers count only the priorities that have flow control on.'),
      graph('Discards and ECN marks by the adapter', 'cps', 'counter', ranked(netdevCounters('discard|drop|marked')),
        'Packets that the adapter dropped or marked because its buffers were full. The counters can overlap.'),
      graph('Pause storms and PCIe stalls', 'cps', 'counter', ranked(netdevCounters('storm|continuous|pci')),
        'The host did not take packets from the adapter fast enough, or pauses did not end.'),
    ],
    'Which workloads use it?': [
      ofWorkloads('Queue pairs', 'none', 'avg_over_time', `pmu_rdma_objects{type="qp", ${WORKLOADS}, ${CHOSEN}}`, ['device'],
        'A steady rise is a leak.'),
      ofWorkloads('Registered memory', 'bytes', 'avg_over_time', `pmu_rdma_registered_bytes{${WORKLOADS}, ${CHOSEN}}`, ['device'],
        'The lengths of its memory regions, which may overlap.'),
      ofWorkloads('Counters of each workload', 'cps', 'rate', `pmu_rdma_counter_total{${WORKLOADS}, ${CHOSEN}}`, ['device', 'port', 'counter'],
        'Only where the site has turned on counter sets for each process, with `rdma statistic qp set`.'),
    ],
    'Is it failing?': [
      {
        title: 'Ports',
        about: 'A rate below that of like ports means that the link came up with fewer or slower lanes.',
        labels: ['node', 'device', 'port'],
        columns: {
          State: { unit: 'none', query: gauge('state_id') },
          Rate: { unit: 'bps', query: `8 * ${gauge('rate_bytes_per_second')}` },
          'Times down': { unit: 'none', query: `round(${timesDown('[$__range]')})` },
        },
        words: { State: { 1: 'Down', 2: 'Init', 3: 'Armed', 4: 'Active', 5: 'Active, deferring errors' } },
      },
      {
        title: 'Saturated counters',
        about: 'These are stuck at their maximum, so the other panels leave them out. `perfquery -R` resets them.',
        labels: ['node', 'device', 'port', 'id', 'counter'],
        columns: {
          Stuck: { unit: 'bool', query: `max by (${PORT}, id, counter) (pmu_infiniband_counter_saturated{${CHOSEN}}) == 1` },
        },
      },
      {
        ...graph('Link errors', 'cps', 'counter', `(${linkErrors}) > 0`,
          'Only counters that rise. They point at a cable, a transceiver or the switch port.'),
        empty: NO_ERRORS,
      },
      {
        ...graph('Transport errors', 'cps', 'counter',
          `${driverCounters(TRANSPORT_ERRORS)(RECENT)} > 0`,
          'Only counters that rise, under the names that the driver gives them: lost, late and repeated packets, and receivers with no buffer.'),
        empty: NO_ERRORS,
      },
    ],
  },
};
