// The body of a request of Prometheus's remote write 1.0. It fills a server far faster than promtool's backfill,
// which parses a series' labels again for each sample.

function varint(number) {
  const bytes = [];
  for (; number >= 128; number = Math.floor(number / 128)) bytes.push((number % 128) + 128);
  return [...bytes, number];
}

const header = (field, length) => Buffer.from([(field << 3) | 2, ...varint(length)]);
const message = (field, ...parts) => {
  const body = Buffer.concat(parts);
  return Buffer.concat([header(field, body.length), body]);
};

/** Snappy's format, as one literal. */
function uncompressed(body) {
  const literal = Buffer.from([63 << 2, 0, 0, 0, 0]);
  literal.writeUInt32LE(body.length - 1, 1);
  return Buffer.concat([Buffer.from(varint(body.length)), literal, body]);
}

/** Each series gets a sample at each of the times, in Unix seconds. */
export function writeRequest(series, times, valuesOf) {
  const blanks = times.map((time) => message(2, Buffer.from([0x09, ...Array(8).fill(0), 0x10, ...varint(time * 1000)])));
  const samples = Buffer.concat(blanks);
  const view = new DataView(samples.buffer, samples.byteOffset);
  const known = new Map();
  const label = (name, value) => {
    if (!known.has(name)) known.set(name, new Map());
    const values = known.get(name);
    if (!values.has(value)) values.set(value, message(1, message(1, Buffer.from(name)), message(2, Buffer.from(value))));
    return values.get(value);
  };
  return uncompressed(Buffer.concat(series.map((one) => {
    // The value follows three bytes of tags and length.
    valuesOf(one).forEach((value, index) => view.setFloat64(index * blanks[0].length + 3, value, true));
    return message(1, ...Object.keys(one.labels).sort().map((name) => label(name, one.labels[name])), samples);
  })));
}
