// Hands spans to the OpenTelemetry SDK, which encodes them, sends them and tries again.
import { hostname } from "node:os";
import { DiagLogLevel, diag, ROOT_CONTEXT, SpanKind, SpanStatusCode, TraceFlags, trace } from "@opentelemetry/api";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { AlwaysOnSampler, type ReadableSpan, type SpanExporter, TracerProvider } from "@opentelemetry/sdk-trace";
import type { Host } from "../../harness/kit/host.ts";
import type { Attributes, TraceSpan } from "./spans.ts";

const PATH = "/v1/traces";
const SUCCESS = 0;

/** The conventions count cached tokens as input too. */
function usageAttributes({ usage }: TraceSpan): Attributes {
  if (!usage) return {};
  const { input, output, cacheRead, cacheWrite } = usage.tokens;
  return {
    "gen_ai.usage.input_tokens": input + cacheRead + cacheWrite,
    "gen_ai.usage.output_tokens": output,
    "gen_ai.usage.cache_read.input_tokens": cacheRead,
    "gen_ai.usage.cache_write.input_tokens": cacheWrite,
    "escouade.cost.usd": usage.usd,
  };
}

/** The collector's own words are left out, since they may repeat a key. */
function troubleOf(error: Error | undefined): string {
  const code = error && "code" in error ? error.code : undefined;
  if (code === 401 || code === 403)
    return `it answered ${code}. Give its key in OTEL_EXPORTER_OTLP_HEADERS, or check the URL's password`;
  if (code === 415) return "it answered 415. Set OTEL_EXPORTER_OTLP_PROTOCOL to http/json or http/protobuf";
  if (typeof code === "number") return `it answered ${code}. Check that the URL is that of an OTLP/HTTP receiver`;
  if (typeof code === "string")
    return `it cannot be reached (${code}). Check that it runs, and that the port is its HTTP one, usually 4318`;
  return "it is busy or does not answer. Try again later";
}

export class Collector {
  /** The collector's URL, with no password and no query. */
  readonly name: string;
  readonly warnings = new Set<string>();
  readonly #exporter: SpanExporter;
  readonly #encode: (span: TraceSpan) => ReadableSpan[];

  constructor(given: URL, env: Host["env"]) {
    const url = new URL(given);
    url.pathname = url.pathname.replace(/(?:\/v1\/traces)?\/?$/, PATH);
    this.name = url.origin + url.pathname;
    const protocol = env.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL ?? env.OTEL_EXPORTER_OTLP_PROTOCOL;
    this.#exporter = new (protocol === "http/json" ? JsonExporter : ProtobufExporter)({ url: url.href });
    this.#listen();

    const ids = { trace: "", span: "" };
    const ended = [] as ReadableSpan[];
    const done = async (): Promise<void> => {};
    const tracer = new TracerProvider({
      resource: resourceFromAttributes({ "service.name": "escouade", "host.name": hostname() }).merge(
        detectResources({ detectors: [envDetector] }),
      ),
      sampler: new AlwaysOnSampler(),
      idGenerator: { generateTraceId: () => ids.trace, generateSpanId: () => ids.span },
      spanProcessors: [{ onStart() {}, onEnd: (span) => void ended.push(span), forceFlush: done, shutdown: done }],
    }).getTracer("escouade");
    this.#encode = (span) => {
      Object.assign(ids, { trace: span.trace, span: span.id });
      const above = span.parent && { traceId: span.trace, spanId: span.parent, traceFlags: TraceFlags.SAMPLED };
      const made = tracer.startSpan(
        span.name,
        { kind: span.usage ? SpanKind.CLIENT : SpanKind.INTERNAL, startTime: new Date(span.from) },
        above ? trace.setSpanContext(ROOT_CONTEXT, above) : ROOT_CONTEXT,
      );
      for (const [name, value] of Object.entries({ ...span.attributes, ...usageAttributes(span) }))
        if (value !== null && value !== undefined) made.setAttribute(name, value);
      if (span.hasFailed) made.setStatus({ code: SpanStatusCode.ERROR });
      made.end(new Date(span.to));
      return ended.splice(0);
    };
  }

  /** Resolves to what went wrong, or to undefined once the collector has accepted the spans. */
  send(spans: readonly TraceSpan[]): Promise<string | undefined> {
    return new Promise((resolve) =>
      this.#exporter.export(spans.flatMap(this.#encode), ({ code, error }) =>
        resolve(code === SUCCESS ? undefined : troubleOf(error)),
      ),
    );
  }

  close(): Promise<void> {
    diag.disable();
    return this.#exporter.shutdown();
  }

  /** The SDK reports a partial success only in its log, and with no code. */
  #listen(): void {
    const warn = (...words: unknown[]): void => {
      const said = words.filter((word) => typeof word === "string").join(" ");
      if (/"rejectedSpans":"?[1-9]/.test(said))
        this.warnings.add(`${this.name} rejected some spans for good. Its log says why: they may be too old for it.`);
      if (said.includes("could not deserialize"))
        this.warnings.add(`${this.name} accepted the spans, but did not answer as an OTLP receiver does.`);
    };
    diag.setLogger({ warn, error() {}, info() {}, debug() {}, verbose() {} }, DiagLogLevel.WARN);
  }
}
