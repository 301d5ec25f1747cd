/** @typedef {(window: string) => string} Query A query, given the window that it looks back over. */

export const CLUSTER = 'cluster=~"$cluster"';
export const NODE = `${CLUSTER}, node=~"$node"`;
export const RECENT = '[$__rate_interval]';
const WHOLE_RANGE = '[$__range] @ end()';

/** @type {(query: string, label: string, value: string) => string} */
export const labelled = (query, label, value) => `label_replace(${query}, "${label}", "${value}", "", "")`;

/**
 * Adds the label `owner`. A pod's name is its ReplicaSet's, DaemonSet's or Job's, and five of these letters.
 * @param {string} query
 */
export const withOwner = (query) =>
  `label_replace(${query}, "owner", "$1", "pod", "(.+?)(?:-[bcdfghjklmnpqrstvwxz2456789]{5})?")`;

/**
 * The lines that rank first over the whole time range. A bare topk would choose anew at each step.
 * @type {(query: Query, choose?: 'topk' | 'bottomk') => string}
 */
export const ranked = (query, choose = 'topk') =>
  `(${query(RECENT)})\nand ${choose}($top, ${query(WHOLE_RANGE)})`;

/**
 * Queries on cgroups of one kind, so that none is counted again in its parent.
 * @param {object} level
 * @param {string} level.where Selects the cgroups.
 * @param {string} level.each The labels that identify one.
 * @param {string} [level.sumBy] The labels of a line, if it adds up several.
 * @param {(query: string) => string} [level.relabel] Derives labels for `sumBy`.
 * @param {string[]} [level.namings] For totals in place of rates. See `totalColumns`.
 */
export function cgroups({ where, each, sumBy, relabel = (query) => query, namings }) {
  // The sum undoes per_cpu. The max keeps one of two exporters that see the same cgroup.
  /** @type {(how: string, matchers: string, window: string) => string} */
  const read = (how, matchers, window) => `sum without (cpu) (${how}(container_perf_events_total{${matchers}}${window}))`;
  // The last value is exact, but only increase() adds what came before a restart of the exporter.
  /** @type {(matchers: string, window: string) => string} */
  const total = (matchers, window) => {
    const range = `container_perf_events_total{${matchers}}${window}`;
    return `sum without (cpu) (increase(${range}) and resets(${range}) > 0 or last_over_time(${range}))`;
  };
  /** @type {(event: string, window: string) => string} */
  const one = (event, window) => {
    const matchers = `event="${event}", ${where}`;
    if (!namings) return `max by (${each}) (${read('rate', matchers, window)})`;
    const totals = namings.map((naming) => total(`${matchers}, ${naming}`, window));
    return `max by (${each}) (topk by (node, id) (1, ${totals.join('\nor on (node, id) ')}))`;
  };
  /** @type {(query: string) => string} */
  const sum = (query) => (sumBy ? `sum by (${sumBy}) (${relabel(query)})` : query);
  /** @type {(event: string) => Query} */
  const count = (event) => (window) => sum(one(event, window));
  // A sum takes only the cgroups that have both events: some nodes may lack one.
  /** @type {(event: string, other: string, window: string) => string} */
  const paired = (event, other, window) =>
    sumBy ? sum(`${one(event, window)} and ${one(other, window)}`) : one(event, window);
  /** @type {(event: string, per: string, least?: string) => Query} */
  const ratio = (event, per, least = '0') => (window) =>
    `${paired(event, per, window)}\n/ (${paired(per, event, window)} > ${least})`;

  return {
    count,
    ratio,
    /** @type {Query} */
    cpu: (window) => `${count('task-clock')(window)} / 1e9`,
    /** @type {Query} */
    hertz: (window) => `1e9 * ${ratio('cycles', 'task-clock')(window)}`,
    /** @type {(event: string) => Query} */
    perThousand: (event) => (window) => `1000 * ${ratio(event, 'instructions')(window)}`,
    /** @type {Query} */
    remoteShare: (window) => {
      const [local, remote] = ['local', 'remote'].map((place) => count(`${place}-dram-reads`)(window));
      return `${remote}\n/ (${local} + ${remote} > 0)`;
    },
  };
}

/** The columns of a table of what became of the pipeline's slots. @param {ReturnType<cgroups>} level */
export function topdownColumns(level) {
  /** @param {string} part */
  const share = (part) => ({ unit: 'percentunit', query: level.ratio(`topdown-${part}`, 'topdown-slots')(RECENT) });
  return {
    'Front end': share('frontend-bound'),
    'Back end': share('backend-bound'),
    'Bad speculation': share('bad-speculation'),
    Retiring: share('retiring'),
  };
}

/**
 * The columns of a table of totals, which unlike rates hold all of a short life. A name that comes late gives a cgroup
 * a second series with the whole total, so only one is taken: the best named, and among equals the largest.
 * @param {Parameters<cgroups>[0]} level
 * @param {string[]} namings Matchers that divide the series between them, from the best named to the worst.
 */
export function totalColumns(level, namings) {
  const totals = cgroups({ ...level, namings });
  const range = '[$__range]';
  return {
    'CPU time': { unit: 's', query: totals.cpu(range) },
    'Page faults': { unit: 'sishort', query: totals.count('page-faults')(range) },
    Instructions: { unit: 'sishort', query: totals.count('instructions')(range) },
    IPC: { unit: 'none', query: totals.ratio('instructions', 'cycles')(range) },
  };
}
