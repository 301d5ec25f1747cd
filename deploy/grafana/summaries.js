// Sums over a whole cluster, from the recording rules where Prometheus has them and else from the counters.
import { cgroups, CLUSTER, labelled, ranked, RECENT } from './promql.js';

/** @import { Query } from './promql.js' */

/** @param {string} when */
const withoutRules = (when) =>
  `group(pmu_exporter_build_info{${CLUSTER}}${when} unless on (cluster) cluster:pmu_exporter_build_info:count{${CLUSTER}}${when})`;
const LACKS_RULES = `${withoutRules('')} or ${withoutRules(' offset $__range')}`;

/**
 * PromQL evaluates both sides of an `or`. So this hidden variable makes the counters' side select nothing, unless a
 * cluster lacks the rules at either end of the time range.
 */
export const UNRECORDED = {
  name: 'unrecorded',
  query: `query_result(${labelled(LACKS_RULES, 'kinds', '.+')} or on () ${labelled('vector(1)', 'kinds', 'none')})`,
  regex: '/kinds="(.*?)"/',
  otherwise: '.+',
};

const NAMESPACES = `${CLUSTER}, namespace=~"$namespace"`;

/** Selects the containers for the counters' side, and gives the labels that identify one. */
export const UNSUMMED = {
  where: `cgroup_kind="container", cgroup_kind=~"$${UNRECORDED.name}", ${NAMESPACES}, node!=""`,
  each: 'cluster, node, id, namespace',
};

/**
 * An event's present rate in each cgroup, for a table that is open by default.
 * @param {{where: string, each: string}} level
 * @returns {(event: string) => string}
 */
export function rateNow({ where, each }) {
  const counted = cgroups({ where: `${where}, cgroup_kind=~"$${UNRECORDED.name}"`, each });
  return (event) =>
    `(max by (${each}) (cgroup:container_perf_events:rate5m{event="${event}", ${where}})\nor ${counted.count(event)(RECENT)})`;
}

/**
 * A graph with a line for each namespace.
 * @param {object} graph
 * @param {string} graph.title
 * @param {string} graph.about
 * @param {string} graph.unit
 * @param {string} graph.record The rule's name.
 * @param {string[]} [graph.where] Matchers for it.
 * @param {Query} graph.counted What the rule computes.
 * @param {string} [graph.per] What to divide both by.
 * @param {string} [graph.by] A further label of a line.
 * @param {'topk' | 'bottomk'} [graph.choose]
 * @returns {import('./model.js').Graph}
 */
export function byNamespace({ title, about, unit, record, where = [], counted, per, by, choose }) {
  const series = `${record}{${[...where, NAMESPACES].join(', ')}}`;
  /** @type {Query} */
  const either = (window) => {
    const recorded = window === RECENT ? series : `avg_over_time(${series}${window})`;
    return `(max by (cluster, namespace${by ? `, ${by}` : ''}) (${recorded})\nor ${counted(window)})${per ? ` / ${per}` : ''}`;
  };
  return {
    title,
    unit,
    about: `${about} Of all containers in the namespace: the menus Node and Pod do not apply.`,
    lines: {
      [`{{cluster}} {{namespace}}${by ? `: {{${by}}}` : ''}`]:
        `label_replace(${ranked(either, choose)}, "namespace", "(no namespace)", "namespace", "")`,
    },
  };
}
