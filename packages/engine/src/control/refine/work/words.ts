// Reads the start of some turns' prompts and last replies from their transcripts, since the journal holds neither.
import { Effect } from "effect";
import { groupBy } from "../../../base/collections.ts";
import { openingOf } from "../../../base/text/excerpt.ts";
import type { WorkTurn } from "../../../domain/work/turn.ts";
import type { Adapter, Source } from "../../../harness/kit/contract.ts";
import type { Host, Said } from "../../../harness/kit/host.ts";
import type { Listing } from "../../../store/ingest/catch-up.ts";
import { Installation } from "../../../store/installation.ts";

export const PROMPT_LENGTH = 280;
export const REPLY_LENGTH = 160;

export interface Words {
  prompt?: string | undefined;
  reply?: string | undefined;
}

/** A session that was moved, as one of its legs sees it. */
export interface MovedSession {
  /** The id that the transcript gives it. */
  readonly id: string;
  /** Where the turns of its other legs begin. */
  readonly elsewhere: readonly Pick<WorkTurn, "file" | "line">[];
}

/** By the harness and id of each leg. */
export type MovedSessions = ReadonlyMap<string, MovedSession>;

/** Where a turn begins. Another project's has no `turn`, so that its words go to none. */
interface Opening {
  readonly session: string;
  readonly line: number;
  readonly turn?: WorkTurn;
}

function openingsOf(turns: readonly WorkTurn[], path: string, moved: MovedSessions): Opening[] {
  return [...groupBy(turns, ({ session }) => `${session.harness} ${session.id}`)].flatMap(([key, own]) => {
    const { id = own[0]?.session.id ?? "", elsewhere = [] } = moved.get(key) ?? {};
    return [
      ...elsewhere.filter(({ file }) => file === path).map(({ line }) => ({ session: id, line })),
      ...own.map((turn) => ({ session: id, line: turn.line, turn })),
    ];
  });
}

/** The turn that was open at a line. `openings` are in the order of their lines. */
function openAt(openings: readonly Opening[], line: number): WorkTurn | undefined {
  let [low, high] = [0, openings.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((openings[middle]?.line ?? 0) <= line) low = middle + 1;
    else high = middle;
  }
  const turn = openings[low - 1]?.turn;
  const next = turn?.session.turns[turn.index + 1];
  return next && next.file === turn?.file && next.line <= line ? undefined : turn;
}

async function wordsIn(adapter: Adapter, source: Source, host: Host, openings: readonly Opening[]) {
  const bySession = groupBy(
    openings.toSorted((one, other) => one.line - other.line),
    ({ session }) => session,
  );
  const words = new Map<string, Words>();
  const overhear = ({ session, line, by, text }: Said): void => {
    const turn = openAt(bySession.get(session) ?? [], line);
    if (!turn) return;
    const own = words.get(turn.id) ?? {};
    if (by === "agent") own.reply = openingOf(text, REPLY_LENGTH) ?? own.reply;
    else if (line === turn.line) own.prompt = openingOf(text, PROMPT_LENGTH);
    words.set(turn.id, own);
  };
  for await (const _ of adapter.read(source, null, { ...host, overhear }));
  return words;
}

/** By the turns' ids. A turn whose transcript is gone or cannot be read has no words. */
export const readWords = Effect.fnUntraced(function* (
  turns: readonly WorkTurn[],
  listings: readonly Listing[],
  moved: MovedSessions,
) {
  const { adapters, host } = yield* Installation;
  const byFile = groupBy(turns, ({ session, file }) => `${session.harness} ${file}`);
  const words = new Map<string, Words>();
  for (const listing of listings) {
    const adapter = adapters.find(({ harness }) => harness === listing.adapter.harness);
    if (!adapter || listing.channel !== "transcript") continue;
    for (const source of listing.sources) {
      const own = byFile.get(`${adapter.harness} ${source.path}`);
      if (!own) continue;
      const openings = openingsOf(own, source.path, moved);
      const found = yield* Effect.promise(() => wordsIn(adapter, source, host, openings).catch(() => []));
      for (const [id, said] of found) words.set(id, said);
    }
  }
  return words as ReadonlyMap<string, Words>;
});
