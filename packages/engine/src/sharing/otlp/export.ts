// Sends a collector the spans that it lacks, once or as they come.

import { join } from "node:path";
import { Clock, Data, Effect } from "effect";
import { groupBy } from "../../base/collections.ts";
import { reasonOf } from "../../base/errors.ts";
import { sqliteFault } from "../../base/sqlite-errors.ts";
import { ALWAYS } from "../../domain/stay/window.ts";
import { familyRevision, foldHistory, foldInputsOf } from "../../history/sessions/fold.ts";
import { scopeAround } from "../../history/sessions/session-index.ts";
import { traceFamily } from "../../history/sessions/traces.ts";
import { coverageOf } from "../../projections/postmortem/coverage.ts";
import { indexRuns, rowsOf } from "../../projections/postmortem/rows.ts";
import { workOf } from "../../projections/postmortem/work.ts";
import { loadConfig } from "../../store/config/config.ts";
import { catchUpAll } from "../../store/ingest/redacted-warnings.ts";
import { Installation } from "../../store/installation.ts";
import { Journal } from "../../store/journal/journal.ts";
import { NOTHING_SENT, openOutgoing } from "../redact/outgoing.ts";
import { RedactedWork } from "../redact/redacted-work.ts";
import { Collector } from "./collector.ts";
import { owed } from "./owed.ts";
import { type OutgoingSpan, Receipts } from "./receipts.ts";
import { detailOf, idOf, outlineOf, type TraceSpan } from "./spans.ts";
import { WorkSpans } from "./work-spans.ts";

/** The SDK's own default batch size, which collectors expect. */
const BATCH = 512;
const POLL_MS = 2000;
/** With nothing new to read, only time can release a held span, so this is how often that is checked. */
const RELEASE_MS = 60_000;

class OtlpError extends Data.TaggedError("OtlpError")<{ readonly message: string }> {}

interface OtlpRequest {
  readonly url: URL;
  readonly folder: string;
  readonly all: boolean;
}

interface SendResult {
  readonly collector: string;
  readonly spans: number;
  readonly traces: number;
  readonly warnings: readonly string[];
}

const connect = Effect.fnUntraced(function* (url: URL) {
  const { host, dataFolder } = yield* Installation;
  const collector = yield* Effect.acquireRelease(
    Effect.sync(() => new Collector(url, host.env)),
    (one) => Effect.promise(() => one.close()),
  );
  const path = join(dataFolder, "otlp", `${idOf(collector.name + url.search)}.db`);
  const refusal = (error: unknown): OtlpError =>
    new OtlpError({
      message:
        sqliteFault(error) === "locked"
          ? `Another export is sending to ${collector.name}. Let it finish, or end it.`
          : `Cannot use ${path}, which lists what was sent: ${reasonOf(error)}. If you delete it, all is sent again.`,
    });
  const receipts = yield* Effect.acquireRelease(Effect.try({ try: () => new Receipts(path), catch: refusal }), (one) =>
    Effect.sync(() => one.close()),
  );

  // An interruption waits for the answer, or what the collector took would have no receipt.
  const deliver = Effect.fnUntraced(function* (spans: readonly OutgoingSpan[], marks: readonly string[]) {
    const trouble = spans.length > 0 ? yield* Effect.promise(() => collector.send(spans)) : undefined;
    if (trouble !== undefined)
      return yield* new OtlpError({
        message: `Cannot send to ${collector.name}: ${trouble}. What it has not accepted goes with the next export.`,
      });
    return yield* Effect.try({ try: () => receipts.keep(spans, marks), catch: refusal });
  }, Effect.uninterruptible);
  return { collector, receipts, deliver };
});

type Connection = Effect.Success<ReturnType<typeof connect>>;

/** Sends what the collector lacks. With `holds`, a span that may still grow is held back. */
const sendOwed = Effect.fnUntraced(function* (
  { collector, receipts, deliver }: Connection,
  { folder, all }: OtlpRequest,
  holds: boolean,
) {
  const { adapters } = yield* Installation;
  const now = yield* Clock.currentTimeMillis;
  const { index: sessionIndex, mayLeave } = yield* openOutgoing(folder);
  const inputs = yield* foldInputsOf(sessionIndex, all ? mayLeave : scopeAround(sessionIndex.here));
  const { sessions, runs, pieces } = yield* foldHistory(inputs, ALWAYS);
  const index = indexRuns(runs);
  const listed = sessions
    .map((session) => {
      const abilities = adapters.find(({ harness }) => harness === session.harness)?.abilities;
      return { session, rows: rowsOf(session, coverageOf(session, abilities), index, ALWAYS) };
    })
    .filter((one) => one.rows.length > 0);
  const rows = listed.flatMap((one) => one.rows);
  const sharer = { person: "", machine: "", excerpts: (yield* loadConfig).sharing?.excerpts ?? false };
  const work = new WorkSpans(pieces, new RedactedWork(pieces, sharer, sessionIndex.privacy));
  const bySession = groupBy(rows, ({ session }) => `${session.harness} ${session.id}`);

  const queue = [] as OutgoingSpan[];
  const marks = [] as string[];
  const traces = new Set<string>();
  let count = 0;
  const flush = Effect.gen(function* () {
    do {
      const batch = queue.splice(0, BATCH);
      yield* deliver(batch, queue.length === 0 ? marks.splice(0) : []);
      count += batch.length;
      for (const { trace } of batch) traces.add(trace);
    } while (queue.length > 0);
  });
  const isHeld = ({ isOpen = false }: TraceSpan): boolean => holds && isOpen;
  const enqueue = (spans: readonly TraceSpan[]): void => {
    for (const outgoing of owed(spans, receipts)) if (!isHeld(outgoing)) queue.push(outgoing);
  };

  enqueue(outlineOf(rows, now));
  enqueue(workOf(listed, work.index, ALWAYS, undefined).work.flatMap((view) => work.traceOf(view, now)));
  for (const family of inputs.families) {
    const own = family.flatMap(({ harness, id }) => bySession.get(`${harness} ${id}`) ?? []);
    const mark = idOf(familyRevision(family, inputs), [...new Set(own.map(({ session }) => session.id))]);
    if (receipts.has(mark)) continue;
    const spans = (yield* traceFamily(family, inputs)).flatMap((trace) =>
      detailOf(trace, bySession.get(`${trace.harness} ${trace.session}`) ?? [], work, now),
    );
    enqueue(spans);
    if (!spans.some(isHeld)) marks.push(mark);
    if (queue.length >= BATCH) yield* flush;
  }
  yield* flush;

  const delivery: SendResult = {
    collector: collector.name,
    spans: count,
    traces: traces.size,
    warnings: [
      ...(!all && sessionIndex.realm !== null ? [NOTHING_SENT] : []),
      ...inputs.warnings,
      ...collector.warnings,
    ],
  };
  return delivery;
});

export const exportSpans = Effect.fnUntraced(function* (request: OtlpRequest) {
  const connection = yield* connect(request.url);
  const unread = yield* catchUpAll;
  const delivery = yield* sendOwed(connection, request, false);
  return { ...delivery, warnings: [...unread, ...delivery.warnings] } satisfies SendResult;
}, Effect.scoped);

/** Runs until it is interrupted. If the collector is away, the error is reported and the export is tried again. */
export const followSpans = Effect.fnUntraced(function* (
  request: OtlpRequest,
  tell: (news: SendResult | Error) => void,
) {
  const connection = yield* connect(request.url);
  const journal = yield* Journal;
  for (let last = { revision: "", at: 0 }; ; yield* Effect.sleep(POLL_MS)) {
    const unread = yield* catchUpAll;
    const next = { revision: yield* journal.observationsRevision(), at: yield* Clock.currentTimeMillis };
    if (next.revision === last.revision && Math.abs(next.at - last.at) < RELEASE_MS) continue;
    const news = yield* Effect.catch(sendOwed(connection, request, true), (error) => Effect.succeed<Error>(error));
    if (!(news instanceof Error)) last = next;
    tell(news instanceof Error ? news : { ...news, warnings: [...unread, ...news.warnings] });
  }
}, Effect.scoped);
