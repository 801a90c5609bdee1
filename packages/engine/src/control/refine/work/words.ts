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

/** The turn that was open at a line. `turns` are in the order of their lines. */
function openAt(turns: readonly WorkTurn[], line: number): WorkTurn | undefined {
  let [low, high] = [0, turns.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((turns[middle]?.line ?? 0) <= line) low = middle + 1;
    else high = middle;
  }
  const turn = turns[low - 1];
  const next = turn?.session.turns[turn.index + 1];
  return next && next.file === turn?.file && next.line <= line ? undefined : turn;
}

async function wordsIn(adapter: Adapter, source: Source, host: Host, turns: readonly WorkTurn[]) {
  const bySession = groupBy(
    turns.toSorted((one, other) => one.line - other.line),
    ({ session }) => session.id,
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
export const readWords = Effect.fnUntraced(function* (turns: readonly WorkTurn[], listings: readonly Listing[]) {
  const { adapters, host } = yield* Installation;
  const byFile = groupBy(turns, ({ session, file }) => `${session.harness} ${file}`);
  const words = new Map<string, Words>();
  for (const listing of listings) {
    const adapter = adapters.find(({ harness }) => harness === listing.adapter.harness);
    if (!adapter || listing.channel !== "transcript") continue;
    for (const source of listing.sources) {
      const own = byFile.get(`${adapter.harness} ${source.path}`);
      const found = own ? yield* Effect.promise(() => wordsIn(adapter, source, host, own).catch(() => [])) : [];
      for (const [id, said] of found) words.set(id, said);
    }
  }
  return words as ReadonlyMap<string, Words>;
});
