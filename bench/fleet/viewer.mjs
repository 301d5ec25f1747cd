// Does Grafana's part: resolves a dashboard's variables, and sends its panels' queries.

const RANGE = 3600;

/** Yields the name of each variable and panel, and a function that loads it and counts its lines, rows or choices. */
export function* requestsOf(prometheus, dashboard, { end, interval, namespace }) {
  // A panel is wider than an hour has scrapes, so the step is the scrape interval.
  const values = { __range: `${RANGE}s`, __rate_interval: `${4 * interval}s` };
  const filled = (query) => query.replace(/\$([a-z_]+)/g, (_, name) => {
    if (!(name in values)) throw new Error(`${dashboard.title} has no variable ${name}`);
    return values[name];
  });
  const start = end - RANGE;

  for (const { name, type, query, allValue, regex } of dashboard.templating.list) {
    if (type === 'textbox') values[name] = query;
    if (type !== 'query') continue;
    yield [`$${name}`, async () => {
      const [, call, inner] = filled(query).match(/^(\w+)\((.*)\)$/s);
      if (call === 'query_result') {
        const { result } = await prometheus.api('query', { query: inner, time: end });
        const labels = Object.entries(result[0].metric).map(([label, value]) => `${label}="${value}"`);
        values[name] = labels.join().match(regex.slice(1, -1))[1];
        return result.length;
      }
      values[name] = name === 'namespace' && namespace ? namespace : allValue;
      const selector = inner.slice(0, inner.lastIndexOf(', '));
      return (await prometheus.api(`label/${name}/values`, { 'match[]': selector, start, end })).length;
    }];
  }

  // The panels of a closed row are inside it.
  const panels = dashboard.panels.flatMap((panel) => (panel.type !== 'row' ? [panel] : namespace ? panel.panels ?? [] : []));
  for (const { title, targets } of panels) {
    yield [title, async () => {
      let most = 0;
      for (const { expr, instant } of targets) {
        const query = filled(expr);
        const { result } = await (instant
          ? prometheus.api('query', { query, time: end })
          : prometheus.api('query_range', { query, start, end, step: interval }));
        most = Math.max(most, result.length);
      }
      return most;
    }];
  }
}
