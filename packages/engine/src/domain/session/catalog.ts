// What can be known of every session without reading its facts: where it ran, and which others it shares history with.
import { getOrCreate, groupBy, sortedBy } from "../../base/collections.ts";
import type { BatchIndex, BatchPlace } from "./batch-index.ts";
import { MarkTable } from "./marks.ts";
import { currentReading } from "./readings.ts";

export interface ReadingId {
  readonly source: number;
  readonly reading: number;
}

export interface IndexedBatch extends BatchIndex, ReadingId {
  readonly sequence: number;
  readonly id: string;
  readonly harness: string;
  readonly session: string;
  readonly complete: boolean;
  /** When the earliest of the batch's future-dated facts stops being in the future. */
  readonly dueAt?: number;
}

export interface CatalogEntry {
  readonly harness: string;
  readonly id: string;
  /** Changes whenever the session's facts may have. */
  readonly revision: string;
  readonly cwd: string | null;
  readonly repository: string | null;
  /** The key of the repository's URL, and the commit that the session started on, if the harness says. */
  readonly remote?: string | undefined;
  readonly commit?: string | undefined;
  /** Those of its folders that the session itself was moved to, in order. */
  readonly movedTo?: readonly string[] | undefined;
  /** Where else the session worked: in a sub-agent, or after a change of folder. */
  readonly otherFolders?: readonly string[];
  /** When the session began in `cwd`. */
  readonly firstAt?: number | null;
  /** The time of the session's latest activity. */
  readonly lastAt: number | null;
}

/** All the batches that one reading gave of one session. */
interface Part extends ReadingId {
  complete: boolean;
  place: BatchPlace | null;
  entered?: Set<string>;
  movedTo?: Set<string>;
  lastAt: number | null;
}

interface CatalogSession {
  readonly harness: string;
  readonly id: string;
  /** The session's position in the catalog. */
  readonly index: number;
  readonly parts: Part[];
  lastBatch: string;
  /** The earliest `dueAt` of its batches. A fold made before that time does not hold after it. */
  dueAt?: number;
  /** How many readings hold the session that this one was imported from. With one, its imported turns are copies. */
  originals?: number;
  family: FamilyGroup;
}

/** Sessions that share history, in the catalog's order. */
interface FamilyGroup {
  members: CatalogSession[];
  entries: CatalogEntry[] | undefined;
}

const keyOf = ({ source, reading }: ReadingId): string => `${source} ${reading}`;
const later = (a: number | null, b: number | null): number | null => (a === null || (b !== null && b > a) ? b : a);

/** Grows with the journal, at a cost in proportion to what is new. */
export class Catalog {
  /** The sequence of the last batch that was added. */
  sequence = 0;
  /** The earliest `dueAt` of all batches. */
  dueAt = Number.POSITIVE_INFINITY;
  readonly #members: CatalogSession[] = [];
  readonly #harnesses = new Map<string, { readonly indexes: Map<string, number>; readonly marks: MarkTable }>();
  readonly #unfinished = new Map<Part, CatalogSession>();
  /** The sessions that were imported, by the id of their original. */
  readonly #importers = new Map<string, Set<CatalogSession>>();
  #families: CatalogEntry[][] | undefined;
  #forgotten = 0;

  /** Empties the catalog if more has been forgotten since the last call. */
  noteForgotten(count: number): void {
    if (count === this.#forgotten) return;
    this.#forgotten = count;
    this.#clear();
  }

  /** Empties the catalog once a future-dated fact's time has come, so that it is read again with that time. */
  noteTime(now: number): void {
    if (now >= this.dueAt) this.#clear();
  }

  #clear(): void {
    this.sequence = 0;
    this.dueAt = Number.POSITIVE_INFINITY;
    this.#members.length = 0;
    this.#families = undefined;
    this.#harnesses.clear();
    this.#unfinished.clear();
    this.#importers.clear();
  }

  get hasUnfinished(): boolean {
    return this.#unfinished.size > 0;
  }

  /** Batches must be added in the journal's order. */
  add(batch: IndexedBatch): void {
    const { harness, session, source, reading, complete } = batch;
    const own = getOrCreate(this.#harnesses, harness, () => ({
      indexes: new Map<string, number>(),
      marks: new MarkTable(),
    }));
    const index = getOrCreate(own.indexes, session, () => this.#members.length);
    const member = this.#members[index] ?? this.#admit(harness, session);

    let part = member.parts.findLast((one) => one.source === source && one.reading === reading);
    if (!part) {
      member.parts.push((part = { source, reading, complete, place: null, lastAt: null }));
      for (const importer of this.#importers.get(session) ?? []) this.#noteOriginal(importer, session);
    }
    const original = batch.place?.original;
    if (original !== undefined) {
      getOrCreate(this.#importers, original, () => new Set()).add(member);
      this.#noteOriginal(member, original);
    }
    if (!batch.place?.isLater) part.place ??= batch.place;
    for (const folder of batch.place?.entered ?? []) (part.entered ??= new Set()).add(folder);
    for (const folder of batch.place?.movedTo ?? []) (part.movedTo ??= new Set()).add(folder);
    part.lastAt = later(part.lastAt, batch.lastAt);
    if (!part.complete) this.#unfinished.set(part, member);
    for (const mark of batch.marks) {
      const holder = this.#members[own.marks.claim(mark, index)];
      if (holder && holder.family !== member.family) unite(member.family, holder.family);
    }
    member.lastBatch = batch.id;
    if (batch.dueAt !== undefined) {
      member.dueAt = Math.min(member.dueAt ?? batch.dueAt, batch.dueAt);
      this.dueAt = Math.min(this.dueAt, batch.dueAt);
    }
    this.sequence = batch.sequence;
    this.#touch(member);
  }

  /** Marks every reading but the given ones as complete. A reading can reach its end without another batch. */
  finishAllBut(unfinished: readonly ReadingId[]): void {
    const still = new Set(unfinished.map(keyOf));
    for (const [part, member] of this.#unfinished) {
      if (still.has(keyOf(part))) continue;
      part.complete = true;
      this.#unfinished.delete(part);
      this.#touch(member);
    }
  }

  /** Every session, in families. Most are alone. An array keeps its identity until something in it changes. */
  families(): CatalogEntry[][] {
    return (this.#families ??= this.#members
      .filter((member) => member.family.members[0] === member)
      .map(({ family }) => (family.entries ??= family.members.map(entryOf))));
  }

  #admit(harness: string, id: string): CatalogSession {
    const family: FamilyGroup = { members: [], entries: undefined };
    const member: CatalogSession = { harness, id, index: this.#members.length, parts: [], lastBatch: "", family };
    family.members = [member];
    this.#members.push(member);
    return member;
  }

  #noteOriginal(importer: CatalogSession, original: string): void {
    const found = Array.from(this.#harnesses.values(), ({ indexes }) => this.#members[indexes.get(original) ?? -1]);
    importer.originals = found.reduce((sum, one) => sum + (one?.parts.length ?? 0), 0);
    this.#touch(importer);
  }

  #touch({ family }: CatalogSession): void {
    family.entries = undefined;
    this.#families = undefined;
  }
}

function unite(one: FamilyGroup, other: FamilyGroup): void {
  for (const member of one.members) member.family = other;
  other.members = [...other.members, ...one.members].sort((a, b) => a.index - b.index);
}

function entryOf({ harness, id, parts, lastBatch, dueAt, originals }: CatalogSession): CatalogEntry {
  const current = [...groupBy(parts, ({ source }) => source).values()].flatMap((own) => currentReading(own) ?? []);
  const [place] = sortedBy(
    current.flatMap((part) => part.place ?? []),
    ({ isSubagent, at, cwd }) => [Number(isSubagent), at ?? Number.POSITIVE_INFINITY, cwd],
  );
  // Work that only an earlier reading holds still counts, and so does where and when it was done.
  const visited = parts.flatMap((part) => [part.place?.cwd ?? [], ...(part.entered ?? [])].flat());
  const otherFolders = [...new Set(visited)].filter((cwd) => cwd !== place?.cwd);
  const movedTo = [...new Set(parts.flatMap((part) => [...(part.movedTo ?? [])]))];
  // A hook may be the first to place a session, and says less of it than the transcript.
  const { remote, commit } =
    current.find((one) => one.place?.commit && one.place.cwd === place?.cwd)?.place ?? place ?? {};
  return {
    harness,
    id,
    ...(remote && { remote }),
    ...(commit && { commit }),
    ...(movedTo.length > 0 && { movedTo }),
    ...(otherFolders.length > 0 && { otherFolders }),
    revision: `${lastBatch}.${parts.filter(({ complete }) => complete).length}${originals ? `+${originals}` : ""}${dueAt === undefined ? "" : ` until ${dueAt}`}`,
    cwd: place?.cwd ?? null,
    repository: place?.repository ?? null,
    firstAt: place?.at ?? current[0]?.lastAt ?? null,
    lastAt: parts.map(({ lastAt }) => lastAt).reduce(later, null),
  };
}
