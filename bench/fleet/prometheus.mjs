import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeRequest } from './remote_write.mjs';
import { valuesAt } from './series.mjs';

/** A real Prometheus on loopback, with its files in a directory. */
export class Prometheus {
  #directory;
  #child;
  #port;
  #log = '';

  async start(program, directory) {
    this.#directory = directory;
    this.#configure([]);
    this.#child = spawn(program, [
      `--config.file=${directory}/prometheus.yml`, `--storage.tsdb.path=${directory}/data`,
      '--web.listen-address=127.0.0.1:0', '--web.enable-remote-write-receiver', '--web.enable-lifecycle',
      // It takes samples that are up to half a block older than its newest.
      '--storage.tsdb.min-block-duration=4h', '--query.timeout=30m',
    ], { stdio: ['ignore', 'ignore', 'pipe'] });
    await once(this.#child, 'spawn');
    this.#child.stderr.on('data', (text) => { this.#log += text; });
    await this.#until(() => this.#log.includes('ready to receive web requests'));
    this.#port = this.#log.match(/Listening on.*?127\.0\.0\.1:(\d+)/)[1];
  }

  async stop() {
    if (!this.#child?.pid || this.#hasEnded()) return;
    this.#child.kill();
    await once(this.#child, 'exit');
  }

  async api(path, parameters = {}) {
    return JSON.parse(await this.#ask('GET', `/api/v1/${path}?${new URLSearchParams(parameters)}`)).data;
  }

  async write(series, times) {
    if (series.length === 0 || times.length === 0) return;
    await this.#ask('POST', '/api/v1/write', writeRequest(series, times, valuesAt(times)),
      { 'Content-Type': 'application/x-protobuf', 'Content-Encoding': 'snappy' });
  }

  /** Has it evaluate the rules one after another, and gives the seconds that it took for that. */
  async evaluate(rules) {
    this.#configure(rules);
    await this.#ask('POST', '/-/reload');
    await this.#until(async () => (await this.#own('prometheus_rule_group_last_duration_seconds')) > 0);
    if ((await this.#own('prometheus_rule_evaluation_failures_total')) > 0) throw new Error(this.#log);
    return this.#own('prometheus_rule_group_last_duration_seconds');
  }

  /** Its series, and the bytes of its heap just after a garbage collection. */
  async size() {
    await this.#ask('GET', '/debug/pprof/heap?gc=1');
    return { series: await this.#own('prometheus_tsdb_head_series'), heap: await this.#own('go_memstats_heap_alloc_bytes') };
  }

  peakBytes() {
    return 1024 * readFileSync(`/proc/${this.#child.pid}/status`, 'utf8').match(/VmHWM:\s*(\d+)/)[1];
  }

  cpuSeconds() {
    const [user, system] = readFileSync(`/proc/${this.#child.pid}/stat`, 'utf8').split(' ').slice(13, 15).map(Number);
    return (user + system) / 100;
  }

  #configure(rules) {
    // JSON is YAML.
    writeFileSync(`${this.#directory}/rules.yml`, JSON.stringify({ groups: rules.length > 0 ? [{ name: 'all', rules }] : [] }));
    writeFileSync(`${this.#directory}/prometheus.yml`, JSON.stringify({ rule_files: ['rules.yml'] }));
  }

  #hasEnded() {
    return this.#child.exitCode !== null || this.#child.signalCode !== null;
  }

  async #until(condition) {
    while (!(await condition())) {
      if (this.#hasEnded()) throw new Error(`Prometheus has ended:\n${this.#log}`);
      await sleep(1000);
    }
  }

  async #own(metric) {
    return Number((await this.#ask('GET', '/metrics')).match(new RegExp(`^${metric}(?:\\{.*\\})? (.*)$`, 'm'))?.[1]);
  }

  async #ask(method, path, body, headers) {
    const sent = request({ host: '127.0.0.1', port: this.#port, method, path, headers, agent: false }).end(body);
    const [reply] = await once(sent, 'response');
    const text = (await buffer(reply)).toString();
    if (reply.statusCode >= 300) throw new Error(`${decodeURIComponent(path)}: ${text}`);
    return text;
  }
}
