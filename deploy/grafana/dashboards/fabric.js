import { labelled, NODE, ranked, RECENT } from '../promql.js';
import { EXPORTERS } from '../reasons.js';

/** @import { Query } from '../promql.js' */

const CHOSEN = `${NODE}, device=~"$device"`;
// Each query takes the max by port, because a node_exporter may report the same ports again.
const PORT = 'node, device, port';
const LEGEND = '{{node}} {{device}}:{{port}}';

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
unless on (${PORT}) pmu_infiniband_counter_saturated{counter="${file}"} == 1`;

/** Drivers name their counters differently, so these are found by words. @type {(words: string) => Query} */
const driverCounters = (words) => (window) =>
  `max by (${PORT}, counter) (rate(pmu_infiniband_hw_counter_total{counter=~"(?i).*(${words}).*", ${CHOSEN}}${window}))`;

/** @type {Query} */
const traffic = (window) => `max by (${PORT}, direction) (rate(pmu_infiniband_bytes_total{${CHOSEN}}${window}))`;
/** @type {Query} */
const utilisation = (window) =>
  `${traffic(window)}
/ on (${PORT}) group_left () (max by (${PORT}) (max_over_time(node_infiniband_rate_bytes_per_second{${CHOSEN}}${window})) > 0)`;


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
  about: 'Whether InfiniBand and RoCE ports are full, congested or failing.',
  variables: [
    { name: 'device', title: 'Adapter', of: `pmu_infiniband_port_info{${NODE}}` },
    { name: 'top', title: 'Lines', value: '10' },
  ],
  reasons: {
    no_ports: `${EXPORTERS} unless on (node) pmu_infiniband_port_info`,
        device_unread: `group by (node) (pmu_exporter_infiniband_device_unread{${CHOSEN}})`,
    no_node_metrics: `group by (node) (pmu_infiniband_port_info{${NODE}}) unless on (node) node_infiniband_state_id`,
  },
  rows: {
    'Is it full?': [
      graph('Traffic', 'Bps', 'direction', ranked(traffic), 'From the best byte counter that the driver has.'),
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
        labels: ['node', 'device', 'port', 'counter'],
        columns: {
          Stuck: { unit: 'bool', query: `max by (${PORT}, counter) (pmu_infiniband_counter_saturated{${CHOSEN}}) == 1` },
        },
      },
      {
        ...graph('Link errors', 'cps', 'counter', `(${linkErrors}) > 0`,
          'Only counters that rise. They point at a cable, a transceiver or the switch port.'),
        empty: NO_ERRORS,
      },
      {
        ...graph('Transport errors', 'cps', 'counter',
          `${driverCounters('err|drop|discard|retrans|timeout|out_of_')(RECENT)} > 0`,
          'Only counters that rise, under the names that the driver gives them: lost, late and repeated packets, and receivers with no buffer.'),
        empty: NO_ERRORS,
      },
    ],
  },
};
