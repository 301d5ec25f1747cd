import * as common from '@grafana/grafana-foundation-sdk/common';
import { MappingType } from '@grafana/grafana-foundation-sdk/dashboard';
import { DataqueryBuilder, PromQueryFormat } from '@grafana/grafana-foundation-sdk/prometheus';
import * as table from '@grafana/grafana-foundation-sdk/table';
import * as timeseries from '@grafana/grafana-foundation-sdk/timeseries';
import { needsOf } from './reasons.js';

/** @import { Graph, Panel, Table } from './model.js' */

export const DATASOURCE = { type: 'prometheus', uid: '${datasource}' };

/** @param {Panel} panel */
export const queriesOf = (panel) =>
  'lines' in panel ? Object.values(panel.lines) : Object.values(panel.columns).map(({ query }) => query);

/** @type {(id: string, query: string) => DataqueryBuilder} */
const target = (id, query) => new DataqueryBuilder().datasource(DATASOURCE).refId(id).expr(query);

/** @param {Graph} graph */
function drawGraph({ unit, lines, empty = 'No data. The link in the title says why.' }) {
  const legend = new common.VizLegendOptionsBuilder()
    .showLegend(true)
    .displayMode(common.LegendDisplayMode.Table)
    .placement(common.LegendPlacement.Bottom)
    .calcs(['mean', 'lastNotNull']);
  const targets = Object.entries(lines).map(([name, query], index) =>
    target(String.fromCharCode(65 + index), query).legendFormat(name).range(),
  );
  return new timeseries.PanelBuilder().unit(unit).min(0).noValue(empty).legend(legend).targets(targets);
}

/** @param {Table} table */
function drawTable({ labels, columns, words = {}, empty = '-' }) {
  const names = Object.keys(columns);
  // Grafana calls a column "Value #ID", or "Value" if there is one query.
  const fields = names.map((name) => (names.length > 1 ? `Value #${name}` : 'Value'));
  const panel = new table.PanelBuilder()
    .noValue(empty)
    .filterable(true)
    .withTransformation({ id: 'merge', options: {} })
    .withTransformation({
      id: 'organize',
      options: {
        excludeByName: { Time: true },
        indexByName: Object.fromEntries([...labels, ...fields].map((field, index) => [field, index])),
        renameByName: Object.fromEntries(fields.map((field, index) => [field, names[index]])),
      },
    });
  for (const [name, { unit, query }] of Object.entries(columns)) {
    panel.withTarget(target(name, query).format(PromQueryFormat.Table).instant());
    panel.overrideByName(name, [{ id: 'unit', value: unit }]);
  }
  for (const [name, texts] of Object.entries(words)) {
    const options = Object.fromEntries(Object.entries(texts).map(([value, text]) => [value, { text }]));
    panel.overrideByName(name, [{ id: 'mappings', value: [{ type: MappingType.ValueToText, options }] }]);
  }
  return panel;
}

/** @param {Panel} panel */
export function draw(panel) {
  const profiles = needsOf(queriesOf(panel)).map(({ profile }) => `\`${profile}\``);
  return ('lines' in panel ? drawGraph(panel) : drawTable(panel))
    .title(panel.title)
    .description(profiles.length > 0 ? `${panel.about}\n\nProfiles: ${profiles.join(', ')}.` : panel.about)
    .datasource(DATASOURCE);
}
