// An ACP stream differs from other channels: it knows money only as a running total, and shares no key with them.

import { addTo } from "../../base/collections.ts";
import type { Observation } from "../../harness/observation.ts";
import type { Request } from "../money/rates.ts";
import { NO_TOKENS, tokenCount } from "../money/tokens.ts";
import { isSum } from "./facts.ts";

/** How much the total rose in each turn, by the turn's start, and when it last did. */
function risesIn(facts: readonly Observation[]): Map<Observation, { usd: number; at: number | null }> {
  const rises = new Map<Observation, { usd: number; at: number | null }>();
  let turn: Observation | undefined;
  let total = 0;
  let mayRestart = false;
  for (const fact of facts) {
    if (fact.type === "turn-started") turn = fact;
    if (fact.type === "session-seen" || fact.type === "context-compacted") mayRestart = true;
    if (fact.type !== "cost-totalled" || !turn) continue;
    // Some agents count from zero again in each process, or after a compaction that the stream does not show.
    // A total that loses less than half is only corrected, and a zero says nothing until the next total.
    const hasFallen = fact.costUsd < (mayRestart ? total : total / 2);
    if (hasFallen && (mayRestart || fact.costUsd > 0)) total = 0;
    mayRestart = fact.costUsd === 0;
    if (fact.costUsd <= total) continue;
    rises.set(turn, { usd: (rises.get(turn)?.usd ?? 0) + fact.costUsd - total, at: fact.at });
    total = fact.costUsd;
  }
  return rises;
}

/** Gives each rise in the total to the requests that led to it, by their tokens, or else to a request with none. */
export function withTurnCosts(facts: readonly Observation[]): readonly Observation[] {
  const rises = risesIn(facts);
  if (rises.size === 0) return facts;
  const turns = new Map<Observation | undefined, Observation[]>();
  let start: Observation | undefined;
  for (const fact of facts) addTo(turns, fact.type === "turn-started" ? (start = fact) : start, fact);

  const costs = new Map<Observation, number>();
  let unpaid: Request[] = [];
  for (const [turn, own] of turns) {
    unpaid.push(...own.filter((fact) => fact.type === "request-made"));
    const rise = turn && rises.get(turn);
    if (!rise) continue;
    if (!own.some(({ type }) => type === "request-made")) {
      const end = own.findIndex((fact) => fact.type === "turn-ended");
      const { at, line } = own[end] ?? { at: rise.at, line: turn.line };
      const request: Request = {
        type: "request-made",
        key: `${turn.key}/cost`,
        at,
        line,
        model: null,
        tokens: NO_TOKENS,
      };
      // Work after a closing question, or after the end, would undo it.
      const isAsking = own[end - 1]?.type === "question-asked";
      own.splice(end < 0 ? own.length : end - Number(isAsking), 0, request);
      unpaid.push(request);
    }
    const weightOf = ({ tokens }: Request): number => tokenCount(tokens) || 1;
    const whole = unpaid.reduce((sum, request) => sum + weightOf(request), 0);
    for (const request of unpaid) costs.set(request, rise.usd * (weightOf(request) / whole));
    unpaid = [];
  }
  return [...turns.values()]
    .flat()
    .map((fact) => (fact.type === "request-made" && costs.has(fact) ? { ...fact, costUsd: costs.get(fact) } : fact));
}

/** Removes what the transcript has under other keys, which `overlay` would count again. */
export function besideTranscript(facts: readonly Observation[], transcript: readonly Observation[]) {
  if (facts.length === 0) return facts;
  const inTranscript = new Set(transcript.map(({ type }) => type));
  const isSummed = transcript.some(isSum);
  return facts.filter(({ type, agent }) => {
    if (type === "session-titled" || type === "cost-totalled") return !inTranscript.has(type);
    return type === "request-made" ? !isSummed : agent === undefined || !inTranscript.has("turn-started");
  });
}
