// What a large context cost, against what compacting it would have.

import { withCommas } from "../../base/text/plural.ts";
import type { Request } from "../../domain/money/rates.ts";
import { isInside, type Window } from "../../domain/stay/window.ts";
import { total } from "../postmortem/amounts.ts";
import type { Trace } from "../postmortem/trace.ts";
import { contextOf, costWith, type Incident, placeOf, savedWith, type Thread } from "./incident.ts";

export const LARGE_TOKENS = 150_000;
/** What a session holds soon after a compaction or a fresh start: instructions, a summary, and files read again. */
export const RESTART_TOKENS = 60_000;
const SUMMARY_TOKENS = 5000;

/** What it costs to put `RESTART_TOKENS` into the cache, at a request's prices. */
export function restartUsd(trace: Trace, request: Request): number | null {
  const bucket = request.tokens.cacheWrite > 0 ? "cacheWrite" : "input";
  return costWith(trace, request, { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, [bucket]: RESTART_TOKENS });
}

const PRICE_STEP_TOKENS = 50_000;

/** Gives the price of one cached token in a request. The rate is reused, since pricing each request is slow. */
export function readRates(trace: Trace): (request: Request) => number | null {
  let priced: Request | undefined;
  let rate: number | null = null;
  const stepOf = (request: Request): number => Math.ceil(contextOf(request) / PRICE_STEP_TOKENS);
  return (request) => {
    if (priced?.model !== request.model || priced.tier !== request.tier || stepOf(priced) !== stepOf(request)) {
      priced = request;
      rate = savedWith(trace, request, { cacheRead: request.tokens.cacheRead - 1 });
    }
    return rate;
  };
}

const summaryUsd = (trace: Trace, request: Request, context: number): number | null =>
  costWith(trace, request, { input: 0, output: SUMMARY_TOKENS, cacheRead: context, cacheWrite: 0 });

/** Plays the thread again with a compaction whenever it passes the limit. Each stay of a turn is one incident. */
export function largeContexts(thread: Thread, window: Window): Incident[] {
  const { trace, agent, moments } = thread;
  const incidents: (Incident & { size: number; savedUsd: number | null })[] = [];
  const rateOf = readRates(trace);
  let dropped = 0;
  let stretch: [number, number] = [0, 0];
  for (const [index, moment] of moments.entries()) {
    const { fact, stay, turn } = moment;
    if (fact.type === "context-compacted") dropped = 0;
    if (fact.type !== "request-made" || !thread.isSingle(fact)) continue;
    const context = contextOf(fact);
    dropped = Math.max(0, Math.min(dropped, context - RESTART_TOKENS));
    // Nobody can compact a sub-agent.
    const isDue = agent === undefined && context - dropped > LARGE_TOKENS;
    const overhead = isDue ? total([summaryUsd(trace, fact, context - dropped), restartUsd(trace, fact)]) : 0;
    if (isDue) dropped = context - RESTART_TOKENS;
    if ((dropped === 0 && context <= LARGE_TOKENS) || !isInside(window, fact.at)) continue;

    let last = incidents.at(-1);
    if (last?.stay !== stay || last.turn !== turn) {
      stretch = [index, index];
      last = {
        kind: "large-context",
        cause: "large",
        ...placeOf(trace, moment),
        evidence: [trace.evidence(fact, `The context held ${withCommas(String(context))} tokens.`)],
        size: 0,
        savedUsd: null,
        paid: { agent, stretches: [stretch] },
      };
      incidents.push(last);
    }
    const rate = rateOf(fact);
    stretch[1] = index;
    if (rate !== null)
      last.savedUsd = (last.savedUsd ?? 0) + rate * Math.min(dropped, fact.tokens.cacheRead) - (overhead ?? 0);
    if (context > LARGE_TOKENS) last.size += trace.costOf(fact)?.usd ?? 0;
  }
  return incidents;
}
