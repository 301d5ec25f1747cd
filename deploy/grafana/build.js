// Usage: node build.js DIRECTORY
// Writes a Grafana dashboard there for each file in dashboards/.
import { readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as grafana from '@grafana/grafana-foundation-sdk/dashboard';
import { DATASOURCE, draw, queriesOf } from './panels.js';
import { reasonsTable } from './reasons.js';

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
  for (const variable of [{ name: 'node', title: 'Node', of: 'pmu_exporter_build_info' }, ...variables]) {
    dashboard.withVariable(control(variable));
  }

  let id = REASONS_ID;
  const why = panelLink('Why is this empty?', `/d/${uid}?viewPanel=${REASONS_ID}&`);
  for (const [name, panels] of Object.entries(rows)) {
    dashboard.withRow(new grafana.RowBuilder(name).id(++id));
    const across = panels.length % 3 === 0 ? 3 : Math.min(panels.length, 2);
    for (const panel of panels) {
      dashboard.withPanel(draw(panel).id(++id).span(GRID_WIDTH / across).height(10).links([why]));
    }
  }

  const missing = draw(reasonsTable(Object.values(rows).flat().flatMap(queriesOf), reasons));
  return dashboard
    .withRow(new grafana.RowBuilder('Why a panel is empty').id(++id))
    .withPanel(missing.id(REASONS_ID).span(GRID_WIDTH).height(10).links([panelLink('On which nodes?', '/d/pmu-health?')]))
    .build();
}

const sources = new URL('dashboards/', import.meta.url);
for (const file of readdirSync(sources)) {
  const uid = `pmu-${basename(file, '.js')}`;
  const source = await import(new URL(file, sources).href);
  writeFileSync(join(process.argv[2], `${uid}.json`), `${JSON.stringify(build(uid, source.default), null, 2)}\n`);
}
