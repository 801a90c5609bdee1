// Which part of each session is this machine's to send. History that several machines hold is counted by one record.
import { Effect } from "effect";
import { groupBy } from "../../base/collections.ts";
import { type FoldInputs, sessionsOf } from "../../history/sessions/fold.ts";
import type { Family } from "../../history/sessions/session-index.ts";
import type { Server } from "../database/server.ts";
import { keyOf, sessionKey } from "../rows/keys.ts";
import type { RecordRow, Sender } from "../rows/rows.ts";
import { marksOf, withoutMarked } from "./marks.ts";

const MARKS_AT_ONCE = 20_000;

export interface StoredRecord
  extends Pick<
    RecordRow,
    "key" | "digest" | "person" | "machine" | "has_excerpts" | "weight" | "copy_of" | "whole_at"
  > {
  readonly holder: string;
  /** How many marks the record has. Null if it was sent in format 1. */
  readonly marks: number | null;
  readonly may_change: boolean;
}

/** Where a session goes, and what of it stays behind. */
interface SessionShare {
  readonly key: string;
  /** The marks that other records count, or that are forgotten. */
  readonly elsewhere: ReadonlySet<string>;
}

interface CountedMark {
  readonly mark: string;
  readonly session: string;
}

/** A session's marks, with the keys of the sessions of its family. */
interface MarkedSession {
  readonly key: string;
  readonly marks: readonly string[];
  readonly family: readonly string[];
}

const COUNTED = `
  SELECT mark, session FROM escouade_data.marks
  LEFT JOIN escouade_data.records r ON r.key = session LEFT JOIN escouade_data.forgotten f ON f.key = session
  WHERE mark = ANY ($1) AND (r.key IS NOT NULL OR f.key IS NOT NULL AND f.spared IS DISTINCT FROM $2)`;

/** Changes whenever a family's facts may have. */
export const stateOf = (family: Family): string => keyOf(family.map(({ revision }) => revision));

/** What the database holds of some sessions, squads and plans, and which of them are forgotten. */
class StoredRecords {
  readonly #sender: Sender;
  readonly #copies: ReadonlyMap<string, readonly StoredRecord[]>;
  readonly #forgotten: ReadonlyMap<string, boolean>;

  constructor(
    sender: Sender,
    stored: readonly StoredRecord[],
    forgotten: readonly { key: string; spared: string | null }[],
  ) {
    this.#sender = sender;
    this.#copies = groupBy(stored, ({ key, copy_of }) => copy_of ?? key);
    this.#forgotten = new Map(forgotten.map(({ key, spared }) => [key, spared !== sender.holder]));
  }

  /** The records of one session, from all machines. */
  of(key: string): readonly StoredRecord[] {
    return this.#copies.get(key) ?? [];
  }

  /** The record of a session that this machine sent. */
  own(key: string): StoredRecord | undefined {
    const { holder, machine } = this.#sender;
    return this.of(key).find((one) => one.holder === holder && one.machine === machine);
  }

  /** Whether the server would take a record. The server decides; this only spares sending what it would refuse. */
  wants(own: RecordRow): boolean {
    const stored = this.of(own.copy_of ?? own.key).find(({ key }) => key === own.key);
    if (!stored) return !this.#forgotten.get(own.key);
    if (stored.holder === this.#sender.holder) return stored.digest !== own.digest;
    const lead = own.weight[0] - stored.weight[0] || own.weight[1] - stored.weight[1];
    const isBarer = stored.person === own.person && stored.has_excerpts && !own.has_excerpts;
    return stored.may_change && (lead > 0 || (lead === 0 && isBarer));
  }

  /** Undefined if the session is forgotten, or if other machines have sent all of it. */
  shareOf({ key, marks, family }: MarkedSession, counted: ReadonlyMap<string, CountedMark>): SessionShare | undefined {
    const found = marks.flatMap((mark) => counted.get(mark) ?? []);
    const byRecord = groupBy(found, ({ session }) => session);
    // A record of format 1 has no marks, so only its weight can tell whether it is covered.
    const isCovered = (one: StoredRecord): boolean =>
      one.marks === null || (one.may_change && one.marks === (byRecord.get(one.key)?.length ?? 0));
    const covered = this.of(key).filter(isCovered);
    const stored = this.own(key) ?? covered.find(({ holder }) => holder === this.#sender.holder) ?? covered[0];
    const sequel = sequelKey(key, this.#sender);
    const isReturning = this.#forgotten.get(sequel) === false;
    if (!stored && !isReturning && this.#forgotten.get(key)) return undefined;

    const isFree = !isReturning && !this.of(key).some((one) => one.key === key);
    const target = stored?.key ?? (isFree ? key : sequel);
    // Marks held by this machine's own records of the family are not elsewhere: it has already divided those.
    const replaced = new Set([target, ...family.map((one) => this.own(one)?.key)]);
    const elsewhere = new Set(found.filter(({ session }) => !replaced.has(session)).map(({ mark }) => mark));
    const addsNothing = !stored && this.of(key).length > 0 && elsewhere.size === marks.length;
    return addsNothing ? undefined : { key: target, elsewhere };
  }
}

/** The key of the record for what one machine added to a session that another has sent. */
const sequelKey = (key: string, { holder, machine }: Sender): string => keyOf("sequel", key, holder, machine);

export const storedRecordsOf = Effect.fnUntraced(function* (server: Server, sender: Sender, keys: readonly string[]) {
  const stored = yield* server.all<StoredRecord>(
    `SELECT key, holder, digest, weight, person, machine, has_excerpts, copy_of, whole_at, marks,
       CASE WHEN holder = $2 THEN true ELSE escouade_data.may_change(holder) END AS may_change
     FROM escouade_data.records WHERE key = ANY ($1) OR copy_of = ANY ($1) ORDER BY copy_of NULLS FIRST, key`,
    keys,
    sender.holder,
  );
  const forgotten = yield* server.all<{ key: string; spared: string | null }>(
    "SELECT key, spared FROM escouade_data.forgotten WHERE key = ANY ($1) OR spared = $2",
    keys,
    sender.holder,
  );
  return new StoredRecords(sender, stored, forgotten);
});

/** The share of each `tracked` session that belongs in the database. Only sessions that may have changed are read. */
export const sharesOf = Effect.fnUntraced(function* (
  server: Server,
  sender: Sender,
  families: readonly Family[],
  tracked: ReadonlySet<string>,
  records: StoredRecords,
) {
  const shares = new Map<string, SessionShare>();
  const waiting = [] as MarkedSession[];
  let size = 0;
  const ask = Effect.fnUntraced(function* () {
    const marks = waiting.flatMap((one) => one.marks);
    const counted = new Map(
      (yield* server.all<CountedMark>(COUNTED, marks, sender.holder)).map((one) => [one.mark, one]),
    );
    for (const marked of waiting.splice(0)) {
      const share = records.shareOf(marked, counted);
      if (share) shares.set(marked.key, share);
    }
    size = 0;
  });
  for (const family of families) {
    const familyKeys = family.map(sessionKey);
    const state = stateOf(family);
    const keys = familyKeys.filter((key) => tracked.has(key));
    if (keys.every((key) => records.own(key)?.whole_at === state)) {
      for (const key of keys) shares.set(key, { key: records.own(key)?.key ?? key, elsewhere: new Set() });
      continue;
    }
    for (const session of yield* sessionsOf(family)) {
      const key = sessionKey(session);
      if (!tracked.has(key)) continue;
      const marks = marksOf(session);
      waiting.push({ key, marks, family: familyKeys });
      size += marks.length;
    }
    if (size >= MARKS_AT_ONCE) yield* ask();
  }
  if (waiting.length > 0) yield* ask();
  return shares;
});

/** Inputs that fold each session without what other records count. Undefined if they count nothing of any. */
export function narrowed(inputs: FoldInputs, shares: ReadonlyMap<string, SessionShare>): FoldInputs | undefined {
  const partial = new Map([...shares].filter(([, { elsewhere }]) => elsewhere.size > 0));
  if (partial.size === 0) return undefined;
  // A narrowed session needs a revision of its own, or the whole session's snapshot would be used.
  const revised = (entry: Family[number]): Family[number] => {
    const share = partial.get(sessionKey(entry));
    return share ? { ...entry, revision: keyOf(entry.revision, [...share.elsewhere]) } : entry;
  };
  return {
    ...inputs,
    families: inputs.families.map((family) =>
      family.some((one) => partial.has(sessionKey(one))) ? family.map(revised) : family,
    ),
    narrow(session) {
      const share = partial.get(sessionKey(session));
      return share ? withoutMarked(session, share.elsewhere) : session;
    },
  };
}
