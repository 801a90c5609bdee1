// An OTLP/HTTP receiver on loopback. It decodes by the protocol's field numbers, and shares no code with the sender.
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A protobuf message as lists of values, by field number. */
function fieldsOf(bytes) {
  const fields = {};
  let at = 0;
  const varint = () => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      value += (bytes[at] & 127) * scale;
      if (bytes[at++] < 128) return value;
    }
  };
  const take = (length) => bytes.subarray(at, (at += length));
  while (at < bytes.length) {
    const tag = varint();
    const read = { 0: varint, 1: () => take(8), 2: () => take(varint()), 5: () => take(4) }[tag & 7];
    (fields[tag >> 3] ??= []).push(read());
  }
  return fields;
}

const within = (message, ...path) =>
  path.reduce((found, field) => found.flatMap((one) => (one[field] ?? []).map(fieldsOf)), [message]);

function protobufSpans(body) {
  const valueOf = ({ 1: text, 2: flag, 3: whole, 4: real }) =>
    text ? String(text[0]) : flag ? flag[0] === 1 : whole ? whole[0] : real[0].readDoubleLE();
  const milliseconds = ([nanoseconds]) => Number(nanoseconds.readBigUInt64LE() / 1_000_000n);
  return within(fieldsOf(body), 1, 2, 2).map((span) => ({
    trace: span[1][0].toString("hex"),
    id: span[2][0].toString("hex"),
    parent: span[4]?.[0].toString("hex"),
    name: String(span[5][0]),
    from: milliseconds(span[7]),
    to: milliseconds(span[8]),
    ...Object.fromEntries(within(span, 9).map((pair) => [String(pair[1][0]), valueOf(within(pair, 2)[0])])),
  }));
}

const jsonSpans = (body) =>
  JSON.parse(body)
    .resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans))
    .map((span) => ({
      trace: span.traceId,
      id: span.spanId,
      parent: span.parentSpanId,
      name: span.name,
      from: Number(BigInt(span.startTimeUnixNano) / 1_000_000n),
      to: Number(BigInt(span.endTimeUnixNano) / 1_000_000n),
      ...Object.fromEntries(span.attributes.map(({ key, value }) => [key, Object.values(value)[0]])),
    }));

/** `statuses` are the answers to come, after which it accepts. */
export async function collector(...statuses) {
  const state = { statuses, spans: [], requests: [], answer: "" };
  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    const status = state.statuses.shift() ?? 200;
    const { url, headers } = request;
    state.requests.push({ url, headers, body: body.toString("latin1") });
    if (status === 200) state.spans.push(...(/json/.test(headers["content-type"]) ? jsonSpans : protobufSpans)(body));
    response.writeHead(status, { "Retry-After": "1" }).end(status === 200 ? state.answer : headers.authorization);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(close);
  return Object.assign(state, { url: `http://127.0.0.1:${server.address().port}`, close });
}

export const sumOf = (spans, name) => spans.reduce((sum, span) => sum + (span[name] ?? 0), 0);

/** In the post-mortem's four buckets. */
export function tokensOf(spans) {
  const [input, output, cacheRead, cacheWrite] = ["input", "output", "cache_read.input", "cache_write.input"].map(
    (name) => sumOf(spans, `gen_ai.usage.${name}_tokens`),
  );
  return { input: input - cacheRead - cacheWrite, output, cacheRead, cacheWrite };
}
