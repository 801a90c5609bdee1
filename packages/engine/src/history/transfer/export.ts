// The journal as the entries of an export, for whichever writer. JSONL is the one that `import` reads.

import { existsSync } from "node:fs";
import { Effect } from "effect";
import { sortedBy } from "../../base/collections.ts";
import { isWithin } from "../../base/files/paths.ts";
import { hash } from "../../base/text/hash.ts";
import { plural } from "../../base/text/plural.ts";
import type { BatchPlace } from "../../domain/session/batch-index.ts";
import { catchUpAll } from "../../store/ingest/redacted-warnings.ts";
import { journalIn, onDisk } from "../../store/installation/stores.ts";
import { Installation } from "../../store/installation.ts";
import { maskedIn, sieve } from "../../store/journal/belonging.ts";
import { MIGRATIONS, versionOf } from "../../store/journal/format.ts";
import { JournalError, journalError } from "../../store/journal/journal.ts";
import { openToRead } from "../../store/journal/read-only.ts";
import { type LostRows, openToRescue } from "../../store/journal/salvage.ts";
import { Locations } from "../../store/project/locations.ts";
import { type Privacy, privacyOf, requireClearPrivacy } from "../../store/project/privacy.ts";
import { foldInputsOf } from "../sessions/fold.ts";
import { EVERYWHERE, locationOfFolder, openSessionIndex } from "../sessions/session-index.ts";
import { JournalEntries, type StoredSource } from "./entries.ts";
import { KnownDoors } from "./known-doors.ts";
import { type Counts, count, EXPORT_VERSION, type ExportEntry, type ExportLine, noCounts } from "./lines.ts";
import { departuresIn, factsAtHome, movedAcross } from "./moved-away.ts";
import { SplitFamilies } from "./split-families.ts";
import { inChunks } from "./text-lines.ts";

interface ExportRequest {
  readonly withPrivate: boolean;
  readonly rescues: boolean;
  /** A folder of the only project to export. */
  readonly folder?: string | undefined;
}

interface ExportResult extends Counts {
  readonly leftOut: { readonly privateSessions: number; readonly privateEvents: number };
  readonly lost: Counts;
  /** True if nothing at all is lost, including rows that could not be counted. */
  readonly isWhole: boolean;
  readonly warnings: readonly string[];
}

/** Records what a replay would, workflows included, since they too may be gone when the export is needed. */
const bringUpToDate = Effect.gen(function* () {
  const warnings = yield* catchUpAll;
  yield* foldInputsOf(yield* openSessionIndex((yield* Installation).host.home, "everything"), EVERYWHERE);
  return warnings;
}).pipe(
  Effect.provide(onDisk),
  Effect.catchCause(() =>
    Effect.succeed(["The journal could not be brought up to date, so it is exported as it stands."]),
  ),
);

interface Choice {
  readonly privacy: Pick<Privacy, "realmOf">;
  readonly locations: Locations;
  /** The only project to keep. */
  readonly project: string | undefined;
  readonly rescues: boolean;
}

/** Where each session began, by its harness and id. */
function startsOf(sources: readonly StoredSource[]): Map<string, BatchPlace> {
  const starts = sources.flatMap(({ line, sessions }) =>
    sessions.flatMap(({ id, places }) => places.map((place) => ({ key: `${line.harness} ${id}`, ...place }))),
  );
  const first = new Map<string, BatchPlace>();
  for (const { key, ...place } of sortedBy(starts, (one) => [
    Number(one.isSubagent),
    one.at ?? Number.POSITIVE_INFINITY,
  ]))
    if (!place.isLater && !first.has(key)) first.set(key, place);
  return first;
}

function* chosenEntries(
  entries: JournalEntries,
  sources: readonly StoredSource[],
  { privacy: { realmOf }, locations, project, rescues }: Choice,
  leftOut: { privateSessions: number; privateEvents: number; movedSessions: number },
): Generator<ExportEntry> {
  const isOther = sieve({ place: ([own], at) => project !== undefined && locations.follow(own, at) !== project });
  const isPrivate = sieve({ place: (paths, at) => realmOf(...paths, locations.follow(paths[0], at)) !== null });
  const versions = new Map<string, number>();
  const doors = new KnownDoors(locations);
  for (const line of entries.events()) {
    const { stream, event, recordedAt } = line;
    doors.learn(line);
    const isHidden = isPrivate(stream, event, recordedAt);
    if (isOther(stream, event, recordedAt)) continue;
    if (isHidden) leftOut.privateEvents++;
    else {
      // Events are numbered again, so that those left out leave no gap.
      const version = (versions.get(stream) ?? 0) + 1;
      versions.set(stream, version);
      yield { ...line, version, event: maskedIn(stream, event) };
    }
  }
  const sessionsThat = (ran: (place: BatchPlace) => boolean): Set<string> =>
    new Set(
      sources.flatMap(({ line, sessions }) =>
        sessions.filter(({ places }) => places.some(ran)).map(({ id }) => `${line.harness} ${id}`),
      ),
    );
  const isOwn = ({ cwd, at, isLater }: BatchPlace): boolean => !isLater && locations.of(cwd, at)?.project === project;
  const own = project === undefined ? undefined : sessionsThat(isOwn);
  const isClosed = (folder: string, at: number | null): boolean => {
    const location = locations.of(folder, at);
    return (location ? realmOf(folder, location.checkout, location.project) : realmOf(folder)) !== null;
  };
  const hidden = sessionsThat(
    ({ cwd, at, repository = null, entered = [] }) =>
      isClosed(cwd, at) || realmOf(repository) !== null || entered.some((folder) => isClosed(folder, at)),
  );
  const starts = startsOf(sources);
  const projects = new Map(Array.from(starts, ([key, { cwd, at }]) => [key, locations.of(cwd, at)?.project]));
  const departures = departuresIn(project === undefined ? [] : sources, starts, locations);
  const atHome = project === undefined ? undefined : factsAtHome(entries, departures, starts, locations, project);
  const isChosen = (key: string): boolean => own?.has(key) ?? true;
  leftOut.privateSessions = [...hidden].filter(isChosen).length;
  if (project !== undefined)
    leftOut.movedSessions = movedAcross(departures, starts, locations, project).filter(
      (key) => !hidden.has(key),
    ).length;
  const split = own || hidden.size > 0 ? new SplitFamilies(entries, isChosen, (key) => hidden.has(key)) : undefined;
  for (const { line, sessions } of sources) {
    const testOf = (id: string) => atHome?.get(`${line.harness} ${id}`);
    const shown = sessions.filter(({ id, batches }) => {
      if (split && !split.holds(`${line.harness} ${id}`)) return false;
      const isKept = testOf(id);
      return !isKept || [...batches()].some(({ observations }) => observations.some(isKept));
    });
    // Even the path of a source that holds nothing may name another project.
    if (split && shown.length === 0) continue;
    // A source that may have lost facts gets no position, so that it is read again if it is still there.
    const isCut = shown.some(({ id }) => testOf(id));
    // A harness may file a transcript under the project that it was moved to.
    const path = isCut && line.channel === "transcript" ? `moved source ${hash(line.path)}` : line.path;
    yield shown.length === sessions.length && !rescues && !isCut
      ? line
      : { ...line, path, stamp: null, position: null };
    for (const session of shown) {
      const key = `${line.harness} ${session.id}`;
      for (const batch of session.batches()) {
        const kept = batch.observations.filter(testOf(session.id) ?? (() => true));
        const facts = split?.ownAmong(key, kept) ?? kept;
        yield { ...batch, observations: facts.map((fact) => doors.withoutStrayWords(fact, projects.get(key))) };
      }
    }
  }
}

function lossesOf({ lost: unread, unreadTables }: JournalEntries, missing: LostRows | undefined) {
  const lost = { ...unread };
  const uncounted = new Set(unreadTables);
  for (const [table, rows] of Object.entries(missing ?? {}) as [keyof LostRows, number | null][]) {
    if (rows === null) uncounted.add(table);
    else lost[table] += rows;
  }
  const parts = [
    ...(lost.batches > 0 ? [`${lost.batches} of the batches of observations`] : []),
    ...(lost.observations > 0 ? [plural(lost.observations, "single observation")] : []),
    ...(lost.events > 0 ? [plural(lost.events, "event")] : []),
    ...(lost.sources > 0 ? [`the paths of ${plural(lost.sources, "source")}`] : []),
    ...Array.from(uncounted, (table) => `an unknown number of ${table}`),
  ];
  const isWhole = parts.length === 0;
  return { lost, isWhole, warnings: isWhole ? [] : [`Lost, since they cannot be read: ${parts.join(", ")}.`] };
}

/** `write` is given the entries of one consistent read, and takes them all. */
export const exportJournal = Effect.fnUntraced(function* (
  { withPrivate, rescues, folder }: ExportRequest,
  write: (entries: Iterable<ExportEntry>, privateFolders: readonly string[]) => Promise<void>,
) {
  const { dataFolder, adapters } = yield* Installation;
  const path = journalIn(dataFolder);
  if (!withPrivate && !rescues) yield* requireClearPrivacy;
  const warnings = rescues ? [] : yield* bringUpToDate;
  if (!existsSync(path)) return yield* new JournalError({ message: `There is no journal at ${path}.`, cause: null });
  const { database, found, missing } = rescues
    ? yield* openToRescue(path)
    : { ...(yield* openToRead(path, false)), found: undefined, missing: undefined };
  const attempt = <Result>(read: () => Result) =>
    Effect.try({ try: read, catch: (cause) => journalError(path, cause) });
  const storedFormat = attempt(() => versionOf(found ?? database, Number.POSITIVE_INFINITY));
  const format = yield* rescues ? Effect.orElseSucceed(storedFormat, () => 0) : storedFormat;
  const isNewer = format > MIGRATIONS.length;
  if (isNewer)
    warnings.push(
      `The journal has format ${format}, and this Escouade knows formats up to ${MIGRATIONS.length}. Only what it understands is exported, so keep the journal.`,
    );
  if (missing) warnings.push("The journal is damaged or was cut short, so it was read page by page.");

  const entries = new JournalEntries(database, rescues || isNewer);
  const sources = yield* attempt(() => entries.sources(adapters.map(({ harness }) => harness)));
  const locations = yield* attempt(() => locationsIn(new JournalEntries(database, rescues || isNewer)));
  const known = privacyOf(locations.all);
  // A rescue must lose nothing more, even to a mistake in the settings.
  const privacy = yield* rescues ? Effect.orElseSucceed(known, () => undefined) : known;
  const hidesPrivate = privacy && !withPrivate && !rescues;
  const project = folder === undefined ? undefined : (yield* locationOfFolder(folder)).project;
  const choice: Choice = { privacy: hidesPrivate ? privacy : { realmOf: () => null }, locations, project, rescues };
  const isHeld = (root: string): boolean => project === undefined || isWithin(project, root) || isWithin(root, project);
  const privateFolders = hidesPrivate ? [] : (privacy?.roots ?? []).filter(isHeld);
  const counts = noCounts();
  const leftOut = { privateSessions: 0, privateEvents: 0, movedSessions: 0 };
  function* counted(): Generator<ExportEntry> {
    try {
      for (const entry of chosenEntries(entries, sources, choice, leftOut)) {
        count(counts, entry);
        yield entry;
      }
    } catch (cause) {
      throw journalError(path, cause instanceof TypeError ? new SyntaxError("a row is malformed") : cause);
    }
  }
  yield* Effect.tryPromise({ try: () => write(counted(), privateFolders), catch: (error) => error as Error });

  if (leftOut.privateSessions + leftOut.privateEvents > 0)
    warnings.push(
      `Private projects were left out (${plural(leftOut.privateSessions, "session")}). For a backup, add --private.`,
    );
  const { movedSessions, ...hidden } = leftOut;
  if (movedSessions > 0)
    warnings.push(
      `Turns after a move between projects were left out (${plural(movedSessions, "session")}). To keep them, export without --project.`,
    );
  if (hidesPrivate) warnings.push(...privacy.warnings);
  if (rescues && !withPrivate) warnings.push("A rescue holds private projects too.");
  const losses = lossesOf(entries, missing);
  const exported: ExportResult = { ...counts, leftOut: hidden, ...losses, warnings: [...warnings, ...losses.warnings] };
  return exported;
}, Effect.scoped);

const locationsIn = (entries: JournalEntries) => new Locations(Array.from(entries.events(), ({ event }) => event));

/** Writes ASCII only, so that no shell's encoding can spoil an export. */
function* textsOf(entries: Iterable<ExportEntry>, privateFolders: readonly string[]): Generator<string> {
  const counts = noCounts();
  const textOf = (line: ExportLine): string =>
    JSON.stringify(line).replace(
      /[\u007f-\uffff]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
  yield textOf({ kind: "escouade-journal", version: EXPORT_VERSION, private: privateFolders });
  for (const entry of entries) {
    count(counts, entry);
    yield textOf(entry);
  }
  yield JSON.stringify({ kind: "end", ...counts });
}

export const asJsonl = (entries: Iterable<ExportEntry>, privateFolders: readonly string[]): Iterable<string> =>
  inChunks(textsOf(entries, privateFolders));
