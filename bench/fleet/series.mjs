// The series of an invented cluster, with labels as long as a kubelet's. Every container lives throughout, every
// count is exact, and every place for a pair is taken.
import { createHash } from 'node:crypto';

export const CONTAINERS_PER_NODE = 40;
const NAMESPACES = 100;
const REPLICAS = 10;
const CAUSES = ['contention', 'throttled', 'self', 'system', 'wakeup', 'unknown'];
/** Events in a second of CPU time. */
const PER_CPU = { 'task-clock': 1e9, cycles: 2.5e9, instructions: 3e9, 'llc-misses': 4e6, 'llc-references': 3e7 };
const PORT_COUNTERS = [
  'link_downed', 'link_error_recovery', 'symbol_error', 'port_errors_received', 'port_transmit_wait',
  'local_link_integrity_errors', 'excessive_buffer_overrun_errors', 'port_discards_transmitted',
];

const hash = (text) => createHash('sha256').update(text).digest('hex');
/** From 0 to 1, and the same in every run. */
const chance = (text) => parseInt(hash(text).slice(0, 8), 16) / 2 ** 32;
const ending = (text) => [...hash(text).slice(0, 5)].map((digit) => 'bcdfghjklmnpqrst'[parseInt(digit, 16)]).join('');

function container(node, slot, nodes) {
  // A ReplicaSet's pods are on different nodes.
  const owner = Math.floor((slot * nodes + node) / REPLICAS);
  const name = hash(`container ${node} ${slot}`);
  const uid = hash(name).replace(/(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
  const slice = `kubepods-burstable-pod${uid.replaceAll('-', '_')}.slice`;
  return {
    id: `/kubepods.slice/kubepods-burstable.slice/${slice}/cri-containerd-${name}.scope`,
    cgroup_kind: 'container',
    namespace: `team-${owner % NAMESPACES}`,
    pod: `service-${owner}-${hash(`${owner}`).slice(0, 9)}-${ending(name)}`,
    container: 'main',
    name,
    pod_uid: uid,
    qos_class: 'burstable',
  };
}

/** Each series of a node: its labels, and a counter's `rate` or a gauge's `level`. */
export function seriesOfNode(node, nodes, { events, allRatios, pairs }) {
  const target = { job: 'pmu-exporter', node: `node-${node}`, instance: `node-${node}` };
  const all = [];
  const counter = (name, labels, rate) => all.push({ labels: { __name__: name, ...target, ...labels }, rate });
  const gauge = (name, labels, level) => all.push({ labels: { __name__: name, ...target, ...labels }, level });

  const containers = Array.from({ length: CONTAINERS_PER_NODE }, (_, slot) => container(node, slot, nodes));
  for (const cgroup of [{ id: '/', cgroup_kind: 'root' }, ...containers]) {
    const key = `${node} ${cgroup.id}`;
    const cpus = cgroup.id === '/' ? 40 : 0.02 + 2 * chance(key) ** 2;
    for (const event of events) {
      const spread = event === 'task-clock' ? 1 : 0.5 + chance(key + event);
      counter('container_perf_events_total', { ...cgroup, event }, cpus * spread * (PER_CPU[event] ?? 1000));
      if (allRatios) gauge('container_perf_events_scaling_ratio', { ...cgroup, event }, 1);
    }
    // About one container in a hundred waits enough for each of the two alerts.
    for (const cause of CAUSES) {
      counter('pmu_cpu_wait_seconds_total', { ...cgroup, cause }, cpus * (chance(key + cause) < 0.015 ? 0.6 : 0.01));
    }
    counter('pmu_cpu_wait_caused_seconds_total', cgroup, cpus * 0.01);
  }
  for (let pair = 0; pair < Math.min(pairs, containers.length * (containers.length - 1)); ++pair) {
    const culprit = containers[(pair + 1 + Math.floor(pair / containers.length)) % containers.length];
    const named = ['id', 'namespace', 'pod', 'container', 'name'].map((label) => [`culprit_${label}`, culprit[label]]);
    counter('pmu_cpu_contention_seconds_total', { ...containers[pair % containers.length], ...Object.fromEntries(named) },
      0.1 * chance(`${node} ${pair}`));
  }

  gauge('up', {}, 1);
  gauge('pmu_exporter_build_info', { version: '1' }, 1);
  gauge('pmu_exporter_engine_info', { engine: 'shared' }, 1);
  gauge('pmu_exporter_config_last_reload_successful', {}, 1);
  for (const event of events) gauge('pmu_exporter_event_up', { scope: 'core', event }, 1);
  gauge('pmu_exporter_event_up', { scope: 'scheduler', event: 'cpu-wait' }, 1);
  for (const [state, level] of Object.entries({ counted: containers.length + 1, lingering: 0, dropped: 0 })) {
    gauge('pmu_exporter_cgroups', { state }, level);
  }
  for (const collector of ['core', 'scheduler', 'uncore', 'infiniband']) {
    gauge('pmu_exporter_collector_success', { collector }, 1);
    gauge('pmu_exporter_collector_duration_seconds', { collector }, 0.002);
  }
  counter('process_cpu_seconds_total', {}, 0.001);
  gauge('process_resident_memory_bytes', {}, 2e7);

  const port = { device: 'mlx5_0', port: '1' };
  gauge('pmu_infiniband_port_info', port, 1);
  gauge('node_infiniband_state_id', port, 4);
  gauge('node_infiniband_rate_bytes_per_second', port, 25e9);
  for (const name of PORT_COUNTERS) counter(`node_infiniband_${name}_total`, port, 0);
  for (const direction of ['send', 'receive']) {
    counter('pmu_infiniband_bytes_total', { ...port, direction }, 2e10 * chance(`${node} ${direction}`));
  }
  return all;
}

/** The values of a series at times in Unix seconds. They wander, as constant rates would compress too well. */
export function valuesAt(times) {
  const BIRTH = 1.7e9;
  const wander = times.map((time) => 3 * Math.sin(time / 17));
  const age = times.map((time, index) => time - BIRTH + wander[index]);
  return ({ rate, level, varies }) => {
    if (rate !== undefined) return age.map((seconds) => (rate > 10 ? Math.round(rate * seconds) : rate * seconds));
    return wander.map((change) => (varies ? level * (1 + change / 100) : level));
  };
}
