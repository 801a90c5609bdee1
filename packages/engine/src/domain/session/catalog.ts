// What can be known of every session without reading its facts: where it ran, and which others it shares history with.

import { groupBy, sortedBy } from "../../base/collections.ts";
import type { BatchIndex, Place } from "./batch-index.ts";
import { Marks } from "./marks.ts";
import { standing } from "./readings.ts";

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
  /** When the next of its facts that lie in the future gets its time. */
  readonly dueAt?: number;
}

export interface CatalogEntry {
  readonly harness: string;
  readonly id: string;
  /** Changes whenever the session's facts may have. */
  readonly revision: string;
  readonly cwd: string | null;
  readonly repository: string | null;
  /** Where else it is known to have worked: in a sub-agent, or after a change of folder. */
  readonly otherFolders?: readonly string[];
  /** When it began in `cwd`. */
  readonly firstAt?: number | null;
  /** When it was last heard of. */
  readonly lastAt: number | null;
}

/** All the batches that one reading gave of one session. */
interface Part extends ReadingId {
  complete: boolean;
  place: Place | null;
  entered?: Set<string>;
  lastAt: number | null;
}

interface CatalogSession {
  readonly harness: string;
  readonly id: string;
  /** Its rank among all sessions. */
  readonly index: number;
  readonly parts: Part[];
  lastBatch: string;
  /** The earliest of its batches'. What was folded before then does not hold afterwards. */
  dueAt?: number;
  household: Household;
}

/** Sessions that share history, by rank. */
interface Household {
  members: CatalogSession[];
  entries: CatalogEntry[] | undefined;
}

const keyOf = ({ source, reading }: ReadingId): string => `${source} ${reading}`;
const later = (a: number | null, b: number | null): number | null => (a === null || (b !== null && b > a) ? b : a);

/** Grows with the journal, at a cost in proportion to what is new. */
export class Catalog {
  /** Of the last batch that was added. */
  sequence = 0;
  /** The earliest of all batches'. */
  dueAt = Number.POSITIVE_INFINITY;
  readonly #members: CatalogSession[] = [];
  readonly #harnesses = new Map<string, { readonly indexes: Map<string, number>; readonly marks: Marks }>();
  readonly #unfinished = new Map<Part, CatalogSession>();
  #families: CatalogEntry[][] | undefined;
  #forgotten = 0;

  /** Starts again if more has been forgotten since it was last told. */
  noteForgotten(count: number): void {
    if (count === this.#forgotten) return;
    this.#forgotten = count;
    this.#clear();
  }

  /** Starts again if a time that lay in the future has come. */
  noteTime(now: number): void {
    if (now >= this.dueAt) this.#clear();
  }

  #clear(): void {
    [this.sequence, this.dueAt, this.#members.length, this.#families] = [0, Number.POSITIVE_INFINITY, 0, undefined];
    this.#harnesses.clear();
    this.#unfinished.clear();
  }

  get hasUnfinished(): boolean {
    return this.#unfinished.size > 0;
  }

  /** The batches come in the journal's order. */
  add(batch: IndexedBatch): void {
    const { harness, session, source, reading, complete } = batch;
    const own = this.#harnesses.get(harness) ?? { indexes: new Map<string, number>(), marks: new Marks() };
    const index = own.indexes.get(session) ?? this.#members.length;
    this.#harnesses.set(harness, own);
    own.indexes.set(session, index);
    const member = this.#members[index] ?? this.#admit(harness, session);

    let part = member.parts.findLast((one) => one.source === source && one.reading === reading);
    if (!part) member.parts.push((part = { source, reading, complete, place: null, lastAt: null }));
    if (!batch.place?.isLater) part.place ??= batch.place;
    for (const folder of batch.place?.entered ?? []) (part.entered ??= new Set()).add(folder);
    part.lastAt = later(part.lastAt, batch.lastAt);
    if (!part.complete) this.#unfinished.set(part, member);
    for (const mark of batch.marks) {
      const holder = this.#members[own.marks.claim(mark, index)];
      if (holder && holder.household !== member.household) unite(member.household, holder.household);
    }
    member.lastBatch = batch.id;
    if (batch.dueAt !== undefined) {
      member.dueAt = Math.min(member.dueAt ?? batch.dueAt, batch.dueAt);
      this.dueAt = Math.min(this.dueAt, batch.dueAt);
    }
    this.sequence = batch.sequence;
    this.#touch(member);
  }

  /** A reading can reach its end without another batch. All but those given have done so. */
  finishAllBut(unfinished: readonly ReadingId[]): void {
    const still = new Set(unfinished.map(keyOf));
    for (const [part, member] of this.#unfinished) {
      if (still.has(keyOf(part))) continue;
      part.complete = true;
      this.#unfinished.delete(part);
      this.#touch(member);
    }
  }

  /** Every session, grouped with its kin. Most have none. Each array stays the same one until something in it changes. */
  families(): CatalogEntry[][] {
    return (this.#families ??= this.#members
      .filter((member) => member.household.members[0] === member)
      .map(({ household }) => (household.entries ??= household.members.map(entryOf))));
  }

  #admit(harness: string, id: string): CatalogSession {
    const household: Household = { members: [], entries: undefined };
    const member: CatalogSession = { harness, id, index: this.#members.length, parts: [], lastBatch: "", household };
    household.members = [member];
    this.#members.push(member);
    return member;
  }

  #touch({ household }: CatalogSession): void {
    household.entries = undefined;
    this.#families = undefined;
  }
}

function unite(one: Household, other: Household): void {
  for (const member of one.members) member.household = other;
  other.members = [...other.members, ...one.members].sort((a, b) => a.index - b.index);
}

function entryOf({ harness, id, parts, lastBatch, dueAt }: CatalogSession): CatalogEntry {
  const current = [...groupBy(parts, ({ source }) => source).values()].flatMap((own) => standing(own) ?? []);
  const [place] = sortedBy(
    current.flatMap((part) => part.place ?? []),
    ({ isSubagent, at, cwd }) => [Number(isSubagent), at ?? Number.POSITIVE_INFINITY, cwd],
  );
  // Work that only an earlier reading holds still counts, and so does where and when it was done.
  const visited = parts.flatMap((part) => [part.place?.cwd ?? [], ...(part.entered ?? [])].flat());
  const otherFolders = [...new Set(visited)].filter((cwd) => cwd !== place?.cwd);
  return {
    harness,
    id,
    ...(otherFolders.length > 0 && { otherFolders }),
    revision: `${lastBatch}.${parts.filter(({ complete }) => complete).length}${dueAt === undefined ? "" : ` until ${dueAt}`}`,
    cwd: place?.cwd ?? null,
    repository: place?.repository ?? null,
    firstAt: place?.at ?? current[0]?.lastAt ?? null,
    lastAt: parts.map(({ lastAt }) => lastAt).reduce(later, null),
  };
}
