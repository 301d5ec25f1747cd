import { cgroups, CLUSTER, NODE } from './promql.js';
import { EXPORTERS } from './reasons.js';

/** @import { Query } from './promql.js' */

export const POWER_EXPLAINED =
  'An estimate: the power of the packages and memory of a node, shared by cycles, or by CPU time on a node that counts none. Idle power is shared too, and `cgroups.select` must include `root`.';

/** Why the panels of a collector that is off by default are empty. @param {string} name */
export const collectorOff = (name) =>
  `${EXPORTERS} unless on (node) pmu_exporter_collector_success{collector="${name}", ${CLUSTER}}`;

export const RESCTRL_REASONS = {
  no_resctrl: collectorOff('resctrl'),
  resctrl_unmonitored: `group by (node) (pmu_exporter_resctrl_unmonitored{${NODE}})`,
};

/**
 * Queries on what cgroups of one kind take of their node's cache, memory bus and power.
 * @param {{where: string, each: string, sumBy?: string}} level As for `cgroups`. `each` has `node`.
 */
export function shares({ where, each, sumBy }) {
  /** @param {string} query */
  const summed = (query) => (sumBy ? `sum by (${sumBy}) (${query})` : query);
  // The max keeps one of two exporters, and the sum joins the L3 domains.
  /** @type {(how: string, name: string, window: string) => string} */
  const read = (how, name, window) =>
    `sum by (${each}) (max by (${each}, node_id) (${how}(${name}{${where}}${window})))`;

  const own = cgroups({ where, each });
  const root = cgroups({ where: `cgroup_kind="root", ${NODE}`, each: 'node' });
  /** @type {Query} */
  const share = (window) => {
    /** @param {string} event */
    const whole = (event) => `(${root.count(event)(window)} > 0)`;
    /** @param {string} event */
    const part = (event) => `${own.count(event)(window)} / on (node) group_left () ${whole(event)}`;
    return `${part('cycles')}\nor (${part('task-clock')} unless on (node) ${whole('cycles')})`;
  };
  /** @type {Query} */
  const watts = (window) =>
    `sum by (node) (max by (node, socket, domain) (rate(pmu_energy_joules_total{domain=~"package|dram", ${NODE}}${window})))`;

  return {
    /** @type {Query} */
    occupancy: (window) => summed(read('avg_over_time', 'container_llc_occupancy_bytes', window)),
    /** cAdvisor's name, and its type of gauge, for a running total. @type {Query} */
    bandwidth: (window) => summed(read('rate', 'container_memory_bandwidth_bytes', window)),
    /** @type {Query} */
    power: (window) => summed(`(${share(window)})\n* on (node) group_left () ${watts(window)}`),
  };
}
