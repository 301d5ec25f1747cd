// Reads the chart's values, rules and dashboards.
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

const source = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const { parse } = createRequire(source('deploy/grafana/package.json'))('yaml');
const read = (path) => parse(readFileSync(path, 'utf8'));

export const CHART = source('helm/pmu-exporter');
const filesIn = (folder) => readdirSync(`${CHART}/${folder}`).map((name) => `${CHART}/${folder}/${name}`);

export function seconds(duration) {
  const [, number, unit] = duration.match(/^(\d+)([sm])$/) ?? [];
  if (!unit) throw new Error(`write ${duration} in whole seconds or minutes`);
  return Number(number) * (unit === 'm' ? 60 : 1);
}

/** What decides a node's series, from a values file over the chart's defaults and the exporter's. */
export function settingsOf(valuesFile) {
  const layers = [read(valuesFile), read(`${CHART}/values.yaml`), { config: read(source('config/default.yaml')) }];
  const first = (get) => layers.map(get).find((value) => value !== undefined);
  const profiles = read(source('config/profiles.yaml'));
  return {
    events: [...new Set(first((values) => values.config?.profiles).flatMap((name) => profiles[name].labels))],
    allRatios: first((values) => values.config?.core?.scaling_ratio) === 'all',
    pairs: first((values) => values.config?.scheduler?.max_pairs),
    interval: seconds(first((values) => values.scrape?.interval)),
  };
}

/** Every rule, after those whose series it reads. */
export const rules = () =>
  filesIn('rules')
    .sort((a, b) => b.endsWith('/recording.yaml') - a.endsWith('/recording.yaml'))
    .flatMap((file) => read(file).groups.flatMap((group) => group.rules));

export const dashboards = () => filesIn('dashboards').map((file) => JSON.parse(readFileSync(file, 'utf8')));
