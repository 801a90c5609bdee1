// Brings the journal up to date with the harnesses' files.
import { Effect } from "effect";
import { orUndefined, reasonOf } from "../../base/errors.ts";
import type { Adapter, Channel, History, Problem, Source } from "../../harness/kit/contract.ts";
import { findFiles } from "../../harness/kit/files.ts";
import { Installation } from "../installation.ts";
import { Journal } from "../journal/journal.ts";
import { blankInSpool } from "./blank-spool.ts";
import { SPOOL_VERSION, type SpooledChannel, spoolFolder } from "./spool.ts";
import { inReadingOrder, type ReadTask } from "./task.ts";

export interface Listing extends History {
  readonly adapter: Pick<Adapter, "harness" | "version">;
  readonly channel: Channel;
}

interface UnreadSource extends Pick<Listing, "adapter" | "channel"> {
  readonly source: Source;
  /** A new source needs no query of how far it was read. */
  readonly isNew: boolean;
}

/** Up to this many sources are looked up in the journal one by one. */
const FEW_SOURCES = 64;

interface Lister {
  readonly harness: string;
  /** Lists the current sources of one channel. */
  list(): Listing;
}

export const listSpool = (dataFolder: string, harness: string, channel: SpooledChannel): Listing => ({
  adapter: { harness, version: SPOOL_VERSION },
  channel,
  places: [],
  ...findFiles(spoolFolder(dataFolder, harness, channel), (name) => name.endsWith(".jsonl")),
});

export const listers: Effect.Effect<Lister[], never, Installation> = Effect.gen(function* () {
  const { adapters, host, dataFolder } = yield* Installation;
  // One harness's failure never hides the others.
  const stored = (adapter: Adapter): History => {
    try {
      return adapter.findHistory(host);
    } catch (error) {
      return { places: [], sources: [], problems: [{ path: `${adapter.label}'s history`, reason: reasonOf(error) }] };
    }
  };
  return adapters.flatMap((adapter) =>
    [
      (): Listing => ({ adapter, channel: "transcript", ...stored(adapter) }),
      ...(adapter.readHook ? [() => listSpool(dataFolder, adapter.harness, "hook")] : []),
      () => listSpool(dataFolder, adapter.harness, "acp"),
    ].map((list) => ({ harness: adapter.harness, list })),
  );
});

export const listHistory: Effect.Effect<Listing[], never, Installation> = Effect.map(listers, (all) =>
  all.map(({ list }) => list()),
);

/** Reads what is new in the listed sources, and gives those that could not be read. */
export const catchUp = Effect.fnUntraced(function* (listings: readonly Listing[]) {
  const journal = yield* Journal;
  const isFew = listings.reduce((sum, { sources }) => sum + sources.length, 0) <= FEW_SOURCES;
  const only = isFew
    ? listings.flatMap(({ adapter: { harness }, sources }) => sources.map(({ path }) => ({ harness, path })))
    : undefined;
  const known = new Map(
    (yield* journal.knownSources(only)).map((source) => [`${source.harness} ${source.path}`, source]),
  );
  const problems = listings.flatMap((listing) => listing.problems);
  let unread: UnreadSource[] = listings.flatMap(({ adapter, channel, sources }) =>
    sources.flatMap((source) => {
      const last = known.get(`${adapter.harness} ${source.path}`);
      if (last?.stamp === source.stamp && last.adapterVersion >= adapter.version) return [];
      if (!last || last.adapterVersion <= adapter.version) return [{ adapter, channel, source, isNew: !last }];
      problems.push({ path: source.path, reason: "a newer Escouade has read it before, and only that one can go on" });
      return [];
    }),
  );
  const forgotten = unread.length > 0 ? yield* journal.forgotten() : undefined;
  if (forgotten?.isEmpty === false) {
    unread = unread.filter(({ adapter, source }) => !forgotten.has("source", adapter.harness, source.path));
    // Hooks know nothing of the journal, and go on reporting a forgotten session that is resumed.
    for (const { adapter, source } of unread.filter(({ channel }) => channel !== "transcript"))
      orUndefined(() => blankInSpool(source.path, (id) => forgotten.has("session", adapter.harness, id)));
  }
  // A source that another process advanced meanwhile is taken up again from there. One of the two always progresses.
  while (unread.length > 0) {
    const outcome = yield* read(unread);
    problems.push(...outcome.problems);
    unread = outcome.overtaken.map((source) => ({ ...source, isNew: false }));
  }
  return problems;
});

const taskFor = Effect.fnUntraced(function* ({ adapter, channel, source, isNew }: UnreadSource) {
  const progress = isNew ? undefined : yield* (yield* Journal).progressOf(adapter.harness, source.path);
  const resumes = progress?.adapterVersion === adapter.version;
  return {
    harness: adapter.harness,
    channel,
    adapterVersion: adapter.version,
    source,
    expectedVersion: progress?.version ?? 0,
    position: resumes ? progress.position : null,
    unreadBytes: resumes && progress.bytes <= source.bytes ? source.bytes - progress.bytes : source.bytes,
  } satisfies ReadTask;
});

const read = Effect.fnUntraced(function* (unread: readonly UnreadSource[]) {
  const { adapters, host, readerModule, onProgress } = yield* Installation;
  const journal = yield* Journal;
  const tasks = inReadingOrder(yield* Effect.forEach(unread, taskFor));
  const totalBytes = tasks.reduce((sum, { unreadBytes }) => sum + unreadBytes, 0);
  const problems: Problem[] = [];
  const overtaken = new Set<string>();
  let doneBytes = 0;

  const { readAll } = yield* Effect.promise(() => import("./pool.ts"));
  const deliveries = yield* Effect.acquireRelease(
    Effect.sync(() => readAll(adapters, tasks, host, readerModule)),
    (generator) => Effect.promise(() => generator.return(undefined)),
  );
  for (;;) {
    const next = yield* Effect.promise(() => deliveries.next());
    if (next.done) break;
    const appends = next.value.flatMap(({ append }) =>
      append && !overtaken.has(`${append.harness} ${append.path}`) ? [append] : [],
    );
    for (const { harness, path } of yield* journal.appendObservations(appends)) overtaken.add(`${harness} ${path}`);
    for (const { task: index, isLast, failure } of next.value) {
      const task = tasks[index];
      if (task && isLast) doneBytes += task.unreadBytes;
      if (task && failure !== undefined) problems.push({ path: task.source.path, reason: failure });
    }
    onProgress?.({ doneBytes, totalBytes });
  }
  return {
    problems,
    overtaken: unread.filter(({ adapter, source }) => overtaken.has(`${adapter.harness} ${source.path}`)),
  };
}, Effect.scoped);
