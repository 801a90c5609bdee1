// Adds to the journal what an export holds and it lacks: all of that, or nothing.
import { closeSync, fstatSync, openSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Effect } from "effect";
import { reasonOf } from "../../base/errors.ts";
import { plural } from "../../base/text/plural.ts";
import { firstTime } from "../../domain/session/facts.ts";
import { Installation } from "../../store/installation.ts";
import { sieve, withoutWordsOf } from "../../store/journal/belonging.ts";
import type { Database } from "../../store/journal/database.ts";
import { ForgottenMarks, markOf } from "../../store/journal/forgotten.ts";
import { Journal, JournalError } from "../../store/journal/journal.ts";
import { isSupervised } from "../../store/journal/lock.ts";
import { keepPrivate } from "../privacy/set-private.ts";
import type { Counts, ExportEntry, LineOf } from "./lines.ts";
import { SourceMerger } from "./merge-sources.ts";
import { StreamMerger } from "./merge-streams.ts";
import { readExport } from "./read-export.ts";
import { inChunks, textLines } from "./text-lines.ts";

interface ImportResult {
  readonly added: Counts;
  readonly warnings: readonly string[];
}

/** Groups entries into a stream, a source's own line or a session of a source: the most that is held in memory. */
function* runsOf(entries: Iterable<ExportEntry>): Generator<[ExportEntry, ...ExportEntry[]]> {
  const keyOf = (entry: ExportEntry): unknown =>
    entry.kind === "event" ? `event ${entry.stream}` : entry.kind === "batch" ? `batch ${entry.session}` : entry;
  let run: [ExportEntry, ...ExportEntry[]] | undefined;
  for (const entry of entries) {
    if (run && keyOf(run[0]) === keyOf(entry)) run.push(entry);
    else {
      if (run) yield run;
      run = [entry];
    }
  }
  if (run) yield run;
}

/** An import deletes nothing, so another home's mark of forgetting is ignored for what this home still holds. */
function marksOfHeld(database: Database): Set<string> {
  const rows = database.all<{ harness: string; path: string; session: string }>(
    "SELECT DISTINCT harness, path, batches.session FROM batches JOIN sources ON sources.id = source",
  );
  return new Set(
    rows.flatMap(({ harness, path, session }) => [
      markOf("session", harness, session),
      markOf("source", harness, path),
    ]),
  );
}

function merge(
  database: Database,
  newId: () => string,
  entries: Iterable<ExportEntry>,
  supervised: boolean,
): ImportResult {
  const streams = new StreamMerger(database, newId, supervised);
  const sources = new SourceMerger(database, newId);
  // Read before the file's own marks are added, since those must not exclude the rest of the file.
  const forgotten = new ForgottenMarks(database);
  const marks = new ForgottenMarks(database);
  const wasForgotten = (project: string, at: number): boolean => at <= (forgotten.timeOf("project", project) ?? -1);
  const isOut = sieve({
    place: ([project], at) => wasForgotten(project, at),
    named: (...name) => forgotten.has(...name),
  });
  const projects = new Map<string, string>();
  const refused = new Set<string>();
  let source: LineOf<"source"> | undefined;
  let isEmpty = false;
  const endSource = (): void => {
    if (source && isEmpty && !forgotten.has("source", source.harness, source.path)) sources.mergeEmpty(source);
  };

  for (const run of runsOf(entries)) {
    const [first] = run;
    if (first.kind === "source") {
      endSource();
      source = first;
      isEmpty = true;
    } else if (first.kind === "event") {
      const lines = run as LineOf<"event">[];
      const held = first.event.type === "forgotten" ? marksOfHeld(database) : undefined;
      for (const { event, recordedAt } of lines) {
        if (event.type === "folder-located") projects.set(event.folder, event.project);
        if (event.type === "forgotten" && !held?.has(event.mark)) marks.add([event.mark], recordedAt, newId);
      }
      if (!held)
        streams.merge(
          first.stream,
          lines
            .filter(({ stream, event, recordedAt }) => !isOut(stream, event, recordedAt))
            .map((line) => ({ ...line, event: withoutWordsOf((id) => forgotten.has("agent", id), line.event) })),
        );
    } else if (source) {
      const batches = run as LineOf<"batch">[];
      const key = `${source.harness} ${first.session}`;
      const isOfProject = ({ observations, lastAt }: LineOf<"batch">): boolean =>
        observations.some(
          (fact) =>
            fact.type === "session-seen" &&
            fact.cwd !== undefined &&
            wasForgotten(
              projects.get(fact.cwd) ?? fact.repository ?? fact.cwd,
              Math.min(firstTime(observations), lastAt ?? 0),
            ),
        );
      isEmpty = false;
      if (refused.has(key) || forgotten.has("session", source.harness, first.session) || batches.some(isOfProject))
        refused.add(key);
      else sources.merge(source, first.session, batches);
    }
  }
  endSource();
  const note = refused.size > 0 ? [`Left out ${plural(refused.size, "session")} that this home has forgotten.`] : [];
  return { added: { ...sources.added, events: streams.added }, warnings: [...streams.warnings, ...note] };
}

const opened = (open: () => number, what: string) =>
  Effect.acquireRelease(
    Effect.try({
      try: open,
      catch: (cause) => new JournalError({ message: `Cannot ${what}: ${reasonOf(cause)}.`, cause }),
    }),
    (file) => Effect.sync(() => closeSync(file)),
  );

const openExport = (path: string) =>
  opened(() => {
    const file = openSync(path, "r");
    if (!fstatSync(file).isDirectory()) return file;
    closeSync(file);
    throw new Error("it is a folder. Name a file that `escouade export` wrote");
  }, `import ${path}`);

/** Loads an export into a journal that no other process uses. */
export const loadExport = Effect.fnUntraced(function* (path: string) {
  const entries = readExport(textLines(yield* openExport(path)), path);
  return yield* (yield* Journal).withTables((database, newId) =>
    database.transaction(() => merge(database, newId, entries, false)),
  );
}, Effect.scoped);

function* mapped<From, To>(items: Iterable<From>, change: (item: From) => To): Generator<To> {
  for (const item of items) yield change(item);
}

/** With no path, reads standard input. The input is checked and staged first, so a slow pipe holds no journal lock. */
export const importJournal = Effect.fnUntraced(function* (path: string | undefined) {
  const { dataFolder } = yield* Installation;
  const journal = yield* Journal;
  const input = path === undefined ? 0 : yield* openExport(path);
  const staged = yield* opened(() => {
    const draft = join(dataFolder, `import.${process.pid}.tmp`);
    const file = openSync(draft, "w+", 0o600);
    // Once unlinked, the file goes with this process however that ends.
    rmSync(draft);
    return file;
  }, `write in ${dataFolder}`);
  const folders: string[] = [];
  yield* journal.withTables(() => {
    const checked = readExport(textLines(input), path ?? "standard input", (header) =>
      folders.push(...(header.private ?? [])),
    );
    for (const chunk of inChunks(mapped(checked, (entry) => JSON.stringify(entry)))) writeFileSync(staged, chunk);
  });
  // The folders become private before their history arrives, or a sync could send it.
  const hidden = yield* keepPrivate(folders);
  const { added, warnings } = yield* journal.withTables((database, newId) => {
    const entries = mapped(textLines(staged, 0), (text) => JSON.parse(text) as ExportEntry);
    return database.transaction(() => merge(database, newId, entries, isSupervised(dataFolder)));
  });
  const notes = hidden.map((folder) => `${folder} was private where this was exported, and is now private here too.`);
  return { added, warnings: [...notes, ...warnings] } satisfies ImportResult;
}, Effect.scoped);
