import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { CLUSTER, labelled, NODE } from './promql.js';
import { WAITS } from './waits.js';

/** @type {Record<string, {labels: string[]}>} */
const PROFILES = parse(readFileSync(new URL('../../config/profiles.yaml', import.meta.url), 'utf8'));

/** The families that a profile fills, and one event of each. */
const FAMILIES = { pmu_memory_traffic_bytes_total: 'memory-read', pmu_energy_joules_total: 'energy-package' };

/** The families that need no profile, and the event of `pmu_exporter_event_up` that speaks for each. */
const COLLECTED = {
  container_llc_occupancy_bytes: 'llc_occupancy',
  container_memory_bandwidth_bytes: 'mbm_total_bytes',
  pmu_infiniband_bytes_total: 'namespaces',
  pmu_rdma_objects: 'objects',
  pmu_rdma_counter_total: 'counter-sets',
};

export const EXPORTERS = `group by (node) (pmu_exporter_build_info{${NODE}})`;

export const REMEDIES = Object.fromEntries(
  Object.entries({
    no_pmu: 'the host lacks the PMU, as most virtual machines do',
    not_supported: 'this CPU, kernel or engine cannot count it',
    unknown_event: 'no such name on this host',
    permission: 'a capability is missing, or seccomp refuses',
    group_too_large: 'split the group',
    never_scheduled: 'something else holds the counters',
    reads_zero: 'it stays 0, as when the hypervisor hides it',
    descriptor_limit: 'raise the limit, or use the shared engine',
    paused: 'the pause file exists',
    hung: 'an RDMA device does not answer',
    deadline: 'raise the scrape timeout, or exclude RDMA devices',
    not_configured: 'add the profile to the config',
    no_scheduler: 'the scheduler collector is off, or the exporter is too old to have it',
    scrape_failed: 'the exporter does not answer',
    no_node_label: 'give the target a node label in the scrape config',
    no_containers: 'none runs, or cgroups.select leaves them out',
    no_jobs: 'none runs, cgroups.select leaves them out, or Slurm is on cgroup v1',
    no_root: 'add root to cgroups.select',
    no_ports: 'no adapter, or the InfiniBand collector is off',
    device_unread: 'see pmu_exporter_infiniband_device_unread',
    netdev_unread: 'see pmu_exporter_infiniband_netdev_unread; a pod needs hostNetwork for pauses and discards',
    no_resctrl: 'the resctrl collector is off',
    resctrl_unmonitored: 'some workloads have no monitoring group; Exporter health names them',
    no_rdma: 'the rdma collector is off',
    no_node_metrics: 'node_infiniband_* is off, and no node_exporter gives it with this node label',
  }).map(([reason, remedy]) => [reason, `${reason}: ${remedy}`]),
);

/** The events that the queries read, by profile. @param {string[]} queries */
export function needsOf(queries) {
  const text = queries.join();
  const read = Object.entries(FAMILIES).flatMap(([family, event]) => (text.includes(family) ? [event] : []));
  return Object.entries(PROFILES)
    .map(([profile, { labels }]) => ({
      profile,
      events: labels.filter((event) => read.includes(event) || text.includes(`event="${event}"`)),
    }))
    .filter(({ events }) => events.length > 0);
}

/**
 * The table that every panel of a dashboard links to.
 * @param {string[]} queries The dashboard's.
 * @param {Record<string, string>} [more]
 * @returns {import('./model.js').Table}
 */
export function reasonsTable(queries, more) {
  /** @param {string[]} events */
  const status = (events) => `pmu_exporter_event_up{event=~"${events.join('|')}", ${NODE}}`;
  const needs = needsOf(queries);
  const waits = queries.some((query) => query.includes(WAITS)) ? ['cpu-wait'] : [];
  const collected = Object.entries(COLLECTED).flatMap(([family, event]) => (queries.join().includes(family) ? [event] : []));
  const needed = [...needs.flatMap(({ events }) => events), ...waits, ...collected];
  const down = `count by (profile, event, reason) (group by (node, profile, event, reason) (${status(needed)} == 0))`;
  const unconfigured = needs.map(({ profile, events }) => {
    const complete = `count by (node) (group by (node, event) (${status(events)})) == ${events.length}`;
    return labelled(labelled(`count(${EXPORTERS} unless ${complete})`, 'profile', profile), 'reason', 'not_configured');
  });
  const others = Object.entries({
    scrape_failed: `up{${NODE}} == 0 and on (job) last_over_time(pmu_exporter_build_info{${CLUSTER}}[1d])`,
    no_node_label: `pmu_exporter_build_info{${CLUSTER}, node=""}`,
    ...(waits.length > 0 && { no_scheduler: `${EXPORTERS} unless on (node) ${status(waits)}` }),
    ...more,
  }).map(([reason, nodes]) => labelled(`count(${nodes})`, 'reason', reason));

  const query = [...(needed.length > 0 ? [down] : []), ...unconfigured, ...others].join('\nor ');
  return {
    title: 'What is missing, and why',
    about: 'What this dashboard needs and the chosen nodes do not give. `pmu-exporter check` on a node has the remedy.',
    empty: '-',
    labels: ['profile', 'event', 'reason'],
    columns: { Nodes: { unit: 'none', query } },
    words: { reason: REMEDIES },
  };
}
