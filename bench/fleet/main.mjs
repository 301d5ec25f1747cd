// Fills a real Prometheus with an hour of a cluster, and times the dashboards and the rules. See docs/sizing.md.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { CHART, dashboards, rules, settingsOf } from './chart.mjs';
import { Prometheus } from './prometheus.mjs';
import { CONTAINERS_PER_NODE, seriesOfNode } from './series.mjs';
import { requestsOf } from './viewer.mjs';

/** The hour, and the window of its first rate. */
const HISTORY = 3900;
const RULE_INTERVAL = 60;
/** The rules run in real time, so the scrapes must reach past them. Prometheus 3 takes up to ten minutes. */
const AHEAD = 540;
const BATCH = 1000;

const { values: flags } = parseArgs({
  options: Object.fromEntries(['nodes', 'values', 'keep', 'prometheus', 'namespace'].map((name) => [name, { type: 'string' }])),
});
const nodes = Number(flags.nodes ?? 500);
if (!Number.isInteger(nodes) || nodes < 1) throw new Error('--nodes takes a whole number from 1');
const valuesFile = flags.values ?? `${CHART}/values-large.yaml`;
const settings = settingsOf(valuesFile);
const directory = flags.keep ? `${flags.keep}/${nodes}-${basename(valuesFile)}` : mkdtempSync(`${tmpdir()}/pmu-fleet-`);
mkdirSync(directory, { recursive: true });

const now = () => Math.floor(Date.now() / 1000);
const say = (text) => console.error(`[${Math.round(process.uptime())} s] ${text}`);
const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);
const heading = (...cells) => console.log(`\n| ${cells.join(' | ')} |\n|${'---|'.repeat(cells.length)}`);
const megabytes = (bytes) => Math.round(bytes / 1e6);

/** Up to when the kept data has scrapes and records. */
const progressFile = `${directory}/written.json`;
const isKept = existsSync(progressFile);
const written = isKept ? JSON.parse(readFileSync(progressFile, 'utf8')) : { scrapes: 0, records: 0 };

function timesToWrite(kind, until, interval) {
  const times = [];
  const after = Math.max(written[kind], until - HISTORY);
  for (let time = after - (after % interval) + interval; time <= until; time += interval) times.push(time);
  written[kind] = Math.max(written[kind], until);
  return times;
}

async function writeScrapes(prometheus, until) {
  const times = timesToWrite('scrapes', until, settings.interval);
  say(`Writing ${times.length} scrapes of ${nodes} nodes`);
  if (times.length === 0) return;
  for (let node = 0; node < nodes; ++node) await prometheus.write(seriesOfNode(node, nodes, settings), times);
}

/** Each rule is evaluated once, and its result stands for its past. */
async function writeRecords(prometheus, until) {
  const times = timesToWrite('records', until, RULE_INTERVAL);
  say(`Writing ${times.length} rounds of the recording rules`);
  if (times.length === 0) return;
  for (const { record, expr } of rules().filter((rule) => rule.record)) {
    const { result } = await prometheus.api('query', { query: expr, time: until });
    const series = result.map(({ metric, value }) =>
      ({ labels: { ...metric, __name__: record }, level: Number(value[1]), varies: record.includes('rate5m') }));
    for (let first = 0; first < series.length; first += BATCH) await prometheus.write(series.slice(first, first + BATCH), times);
  }
}

async function timeDashboards(prometheus, end, namespace) {
  heading('Dashboard', namespace ? `Menu or panel, in any row, for ${namespace}` : 'Menu or open panel', 'Results', 'Time, s', 'CPU, s');
  let slowest = 0;
  for (const dashboard of dashboards().filter(({ uid }) => !namespace || uid === 'pmu-containers')) {
    for (const [name, load] of requestsOf(prometheus, dashboard, { end, interval: settings.interval, namespace })) {
      const [began, cpu] = [performance.now(), prometheus.cpuSeconds()];
      const results = await load();
      const took = (performance.now() - began) / 1000;
      slowest = Math.max(slowest, took);
      row(dashboard.title.replace('PMU / ', ''), name, results, took.toFixed(2), (prometheus.cpuSeconds() - cpu).toFixed(2));
    }
  }
  return slowest;
}

async function measure(prometheus) {
  await prometheus.start(flags.prometheus ?? 'prometheus', directory);
  const { version } = await prometheus.api('status/buildinfo');
  console.log(`Prometheus ${version}, ${basename(valuesFile)}, ${nodes * CONTAINERS_PER_NODE} containers on ${nodes} nodes`);

  const end = now();
  await writeScrapes(prometheus, end);
  const scraped = await prometheus.size();
  await writeRecords(prometheus, end);
  const recorded = await prometheus.size();
  // Kept data has the records from the start.
  if (!isKept) {
    heading('Scraped series', 'Heap, MB', 'Series with the rules', 'Heap, MB');
    row(scraped.series, megabytes(scraped.heap), recorded.series, megabytes(recorded.heap));
  }

  const slowest = await timeDashboards(prometheus, end);
  if (flags.namespace) await timeDashboards(prometheus, end, flags.namespace);

  await writeScrapes(prometheus, now() + AHEAD);
  say('Waiting for a round of the rules');
  const cpu = prometheus.cpuSeconds();
  const round = await prometheus.evaluate(rules());
  const roundCpu = prometheus.cpuSeconds() - cpu;
  if (now() > written.scrapes) throw new Error('the rules outlasted the scrapes, so they had less to do; use a quieter machine');
  const { alerts } = await prometheus.api('alerts');

  console.log(`\nThe slowest menu or open panel: ${slowest.toFixed(2)} s`);
  console.log(`One round of all ${rules().length} rules, with ${alerts.length} alerts pending: ${round.toFixed(1)} s, and ${roundCpu.toFixed(1)} s of CPU`);
  console.log(`Peak resident memory: ${megabytes(prometheus.peakBytes())} MB`);
}

const prometheus = new Prometheus();
let isWhole = false;
try {
  await measure(prometheus);
  isWhole = true;
} finally {
  await prometheus.stop();
  if (flags.keep && isWhole) writeFileSync(progressFile, JSON.stringify({ ...written, records: now() }));
  else rmSync(directory, { recursive: true });
}
