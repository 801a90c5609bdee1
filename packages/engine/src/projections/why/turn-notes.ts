// What is kept of each turn for the findings that depend on its piece of work, which only the whole project shows.

import { groupBy } from "../../base/collections.ts";
import { withCommas } from "../../base/text/plural.ts";
import { isInside, type Window } from "../../domain/stay/window.ts";
import type { Cue } from "../../harness/vocabulary.ts";
import type { Evidence } from "../documents/finding.ts";
import { total } from "../postmortem/amounts.ts";
import { isOf, type Moment, type Trace } from "../postmortem/trace.ts";
import { RESTART_TOKENS, readRates, restartUsd } from "./context.ts";
import { contextOf, type Thread } from "./incident.ts";

export interface TurnNote {
  readonly turn: string;
  readonly stay: string;
  /** The turn's first request, whose size is `context`. */
  readonly evidence: Evidence;
  readonly context: number;
  /** What one token of that context cost to keep, up to the turn's end or its first compaction. */
  readonly usdPerToken: number;
  readonly isCompacted: boolean;
  /** Whether a new session could have taken the turn's prompt. */
  readonly standsAlone: boolean;
  readonly restartUsd: number;
  /** What the turn spent before its first edit and after its last. */
  readonly aroundEditsUsd: number | null;
}

const LEANING: readonly Cue[] = ["choice", "go-ahead", "short", "question", "follow-up", "other-language"];

/** An answer or a question leans on the conversation, unless it names a ticket or leads to a branch of its own. */
function standsAlone(moments: readonly Moment[]): boolean {
  const { cues, tickets } = moments.find(isOf("turn-started"))?.fact ?? {};
  const switches = moments.some(({ fact }) => fact.type === "operation-done" && fact.operation === "switch-branch");
  return switches || !!tickets?.length || (!!cues && !cues.some((cue) => LEANING.includes(cue)));
}

function aroundEdits(trace: Trace, moments: readonly Moment[]): number | null {
  const isEdit = isOf("file-written");
  const first = moments.findIndex(isEdit);
  const last = moments.findLastIndex(isEdit);
  // The request that made the first edit is a part of the repair.
  const from = moments.findLastIndex(({ fact }, index) => index < first && fact.type === "request-made");
  return total(
    moments.map(({ fact }, index) =>
      fact.type !== "request-made" ? null : index >= from && index <= last ? 0 : trace.costOf(fact)?.usd,
    ),
  );
}

/** `thread` is the session's own agent's. */
export function turnNotesOf({ trace, isSingle }: Thread, window: Window): TurnNote[] {
  const rateOf = readRates(trace);
  return [...groupBy(trace.moments, ({ turn }) => turn)].flatMap(([turn, all]): TurnNote | [] => {
    const moments = all.filter(({ fact }) => isInside(window, fact.at));
    const own = moments.filter(({ fact }) => fact.agent === undefined);
    const first = own.find(isOf("request-made"));
    if (turn === "" || !first) return [];
    const compaction = own.findIndex(isOf("context-compacted"));
    let usdPerToken = 0;
    for (const { fact } of compaction < 0 ? own : own.slice(0, compaction))
      if (fact.type === "request-made" && isSingle(fact) && fact.tokens.cacheRead > RESTART_TOKENS)
        usdPerToken += rateOf(fact) ?? 0;
    const context = isSingle(first.fact) ? contextOf(first.fact) : 0;
    return {
      turn,
      stay: first.stay,
      evidence: trace.evidence(first.fact, `It began with ${withCommas(String(context))} tokens of context.`),
      context,
      usdPerToken,
      isCompacted: compaction >= 0,
      standsAlone: standsAlone(own),
      restartUsd: restartUsd(trace, first.fact) ?? 0,
      aroundEditsUsd: aroundEdits(trace, moments),
    };
  });
}
