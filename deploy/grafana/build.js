// Usage: node build.js DIRECTORY
// Writes a Grafana dashboard there for each file in dashboards/.
import { readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as grafana from '@grafana/grafana-foundation-sdk/dashboard';
import { DATASOURCE, draw, queriesOf } from './panels.js';
import { CLUSTER } from './promql.js';
import { reasonsTable } from './reasons.js';
import { UNRECORDED } from './summaries.js';

/** @import { Dashboard, Variable } from './model.js' */

const TAG = 'pmu-exporter';
const GRID_WIDTH = 24;
const REASONS_ID = 1;

/** @param {Variable} variable */
function control(variable) {
  const { name, title } = variable;
  if ('value' in variable) {
    const { value } = variable;
    return new grafana.TextBoxVariableBuilder(name).label(title).defaultValue(value).current({ text: value, value });
  }
  // Series with no node are left out, or those of different hosts would merge. Other labels may be absent.
  return new grafana.QueryVariableBuilder(name)
    .label(title)
    .datasource(DATASOURCE)
    .query(`label_values(${variable.of}, ${name})`)
    .refresh(grafana.VariableRefresh.OnTimeRangeChanged)
    .sort(grafana.VariableSort.AlphabeticalAsc)
    .multi(true)
    .includeAll(true)
    .allValue(name === 'node' ? '.+' : '.*')
    .current({ text: 'All', value: '$__all' });
}

/** It is kept out of the address, or a bookmark would hold on to an old answer. */
function unrecorded() {
  const variable = new grafana.QueryVariableBuilder(UNRECORDED.name)
    .hide(grafana.VariableHide.HideVariable)
    .datasource(DATASOURCE)
    .query(UNRECORDED.query)
    .regex(UNRECORDED.regex)
    .refresh(grafana.VariableRefresh.OnTimeRangeChanged)
    .allValue(UNRECORDED.otherwise)
    .allowCustomValue(false);
  return { build: () => ({ ...variable.build(), skipUrlSync: true }) };
}

/** Two clusters may have nodes of the same name, so no selector may leave the cluster out. @param {string} query */
function requireCluster(query) {
  const selectors = /\b(?:up|(?:pmu|container|node|process|namespace|cluster)[_:][\w:]{8,})\b(?:\{[^}]*)?/g;
  const open = query.match(selectors)?.find((selector) => !selector.includes(CLUSTER));
  if (open) throw new Error(`${open} lacks NODE or CLUSTER in:\n${query}`);
}

/**
 * A link that keeps the time range and the variables. The SDK would put it away in a menu.
 * @type {(fields: Partial<grafana.DashboardLink>) => {build: () => grafana.DashboardLink}}
 */
const link = (fields) => ({
  build: () => ({ ...grafana.defaultDashboardLink(), placement: undefined, includeVars: true, keepTime: true, ...fields }),
});

/** A panel's link asks for them in its address. @type {(title: string, page: string) => ReturnType<link>} */
const panelLink = (title, page) =>
  link({ title, type: grafana.DashboardLinkType.Link, url: page + '${__url_time_range}&${__all_variables}' });

/** @type {(uid: string, dashboard: Dashboard) => grafana.Dashboard} */
function build(uid, { title, about, variables, rows, reasons }) {
  const dashboard = new grafana.DashboardBuilder(`PMU / ${title}`)
    .uid(uid)
    .description(about)
    .tags([TAG])
    .time({ from: 'now-1h', to: 'now' })
    .refresh('1m')
    .tooltip(grafana.DashboardCursorSync.Crosshair)
    .link(link({ title: 'PMU dashboards', type: grafana.DashboardLinkType.Dashboards, tags: [TAG], asDropdown: true }))
    .withVariable(new grafana.DatasourceVariableBuilder('datasource').label('Data source').type('prometheus'));
  const everywhere = [
    { name: 'cluster', title: 'Cluster', of: 'pmu_exporter_build_info' },
    { name: 'node', title: 'Node', of: `pmu_exporter_build_info{${CLUSTER}}` },
  ];
  for (const variable of [...everywhere, ...variables]) dashboard.withVariable(control(variable));
  const queries = Object.values(rows).flat().flatMap(queriesOf);
  if (queries.join().includes(`$${UNRECORDED.name}`)) dashboard.withVariable(unrecorded());

  let id = REASONS_ID;
  const why = panelLink('Why is this empty?', `/d/${uid}?viewPanel=${REASONS_ID}&`);
  // Only the first row is open. Grafana sends the queries of another when it is opened.
  for (const [index, [name, panels]] of Object.entries(rows).entries()) {
    const row = new grafana.RowBuilder(name).id(++id).collapsed(index > 0);
    const across = panels.length % 3 === 0 ? 3 : Math.min(panels.length, 2);
    const drawn = panels.map((panel) => draw(panel).id(++id).span(GRID_WIDTH / across).height(10).links([why]));
    if (index > 0) drawn.forEach((panel) => row.withPanel(panel));
    dashboard.withRow(row);
    if (index === 0) drawn.forEach((panel) => dashboard.withPanel(panel));
  }

  const table = reasonsTable(queries, reasons);
  [...queries, ...queriesOf(table)].forEach(requireCluster);
  const missing = draw(table).id(REASONS_ID).span(GRID_WIDTH).height(10).links([panelLink('On which nodes?', '/d/pmu-health?')]);
  return dashboard.withRow(new grafana.RowBuilder('Why a panel is empty').id(++id).collapsed(true).withPanel(missing)).build();
}

const sources = new URL('dashboards/', import.meta.url);
for (const file of readdirSync(sources)) {
  const uid = `pmu-${basename(file, '.js')}`;
  const source = await import(new URL(file, sources).href);
  writeFileSync(join(process.argv[2], `${uid}.json`), `${JSON.stringify(build(uid, source.default), null, 2)}\n`);
}
