// Context that was paid for again though it had been cached, and why.

import { withCommas } from "../../base/text/plural.ts";
import type { Request } from "../../domain/money/rates.ts";
import type { Observation } from "../../harness/observation.ts";
import { longDuration } from "../postmortem/amounts.ts";
import { RESTART_TOKENS } from "./context.ts";
import { contextOf, costWith, type Incident, placeOf, savedWith, type Thread } from "./incident.ts";

const LIFE_MS = { short: 5 * 60_000, long: 60 * 60_000 };
const MIN_TOKENS = 10_000;
/** A provider looks for the cached prompt only 20 blocks back, and a call with its result makes two. */
export const MANY_CALLS = 10;
const LOADS_TOOLS = /^tool_?search/i;

export type CacheCause =
  | "hour-pause"
  | "short-pause"
  | "pause"
  | "long-call"
  | "tool-search"
  | "many-calls"
  | "plan-mode"
  | "new-prompt"
  | "skill";

/** What came between two requests. */
class Between {
  calls = 0;
  loadedTools = false;
  loadedSkill = false;
  switchedMode = false;
  waitedForWork = false;
  wasPrompted = false;

  note(fact: Observation): void {
    if (fact.type === "tool-called") {
      this.calls++;
      this.loadedTools ||= LOADS_TOOLS.test(fact.tool);
    } else if (fact.type === "turn-started") {
      this.wasPrompted ||= fact.origin === "person";
      this.waitedForWork ||= fact.origin === "notice" || fact.origin === "peer";
    }
    this.loadedSkill ||= fact.type === "command-invoked";
    this.switchedMode ||= fact.type === "planning-started" || fact.type === "planning-ended";
    this.waitedForWork ||=
      fact.type === "subagent-launched" || (fact.type === "call-timed" && fact.ranMs > LIFE_MS.short);
  }
}

/**
 * `life` is undefined where the provider caches by itself, for as long as it likes. A loss in mid-turn with none of
 * these causes is not reported, since no change is known that would have spared it.
 */
function causeOf(between: Between, pauseMs: number, life: keyof typeof LIFE_MS | undefined): CacheCause | undefined {
  if (pauseMs > LIFE_MS[life ?? "short"]) {
    if (life === "short" && between.waitedForWork && !between.wasPrompted) return "long-call";
    return life === undefined ? "pause" : life === "long" ? "hour-pause" : "short-pause";
  }
  if (between.loadedTools) return "tool-search";
  if (life !== undefined && between.calls >= MANY_CALLS) return "many-calls";
  if (between.switchedMode) return "plan-mode";
  if (life === undefined) return undefined;
  return between.wasPrompted ? "new-prompt" : between.loadedSkill ? "skill" : undefined;
}

function savingOf({ trace }: Thread, request: Request, lost: number, cause: CacheCause): number | null {
  const { input, cacheRead, cacheWrite } = request.tokens;
  // Only these two causes can be avoided. For the others, the saving is that of a smaller context, which is paid for
  // too.
  const isAvoidable = cause === "tool-search" || cause === "many-calls";
  const spared = isAvoidable ? lost : Math.max(0, Math.min(lost, contextOf(request) - RESTART_TOKENS));
  const written = Math.min(spared, cacheWrite);
  const warm = { input: input - (spared - written), cacheRead: cacheRead + spared, cacheWrite: cacheWrite - written };
  const saved = savedWith(trace, request, warm);
  // Fewer calls at once take one more request.
  const extra = cause === "many-calls" ? costWith(trace, request, { ...warm, input: 0, cacheWrite: 0, output: 0 }) : 0;
  return saved === null ? null : saved - (extra ?? 0);
}

export function lostCaches(thread: Thread): Incident[] {
  const { trace, agent, moments } = thread;
  const incidents: Incident[] = [];
  let before: Request | undefined;
  let between = new Between();
  let life: keyof typeof LIFE_MS | undefined;
  for (const [index, moment] of moments.entries()) {
    const { fact } = moment;
    if (fact.type === "context-compacted") before = undefined;
    if (fact.type !== "request-made") {
      between.note(fact);
      continue;
    }
    const { input, cacheRead, cacheWrite } = fact.tokens;
    const isComparable = before?.model === fact.model && thread.isSingle(fact);
    const cached = before && isComparable ? before.tokens.cacheRead + before.tokens.cacheWrite : 0;
    const lost = Math.min(cached - cacheRead, input + cacheWrite);
    const pauseMs = fact.at === null || !before?.at ? 0 : fact.at - before.at;
    const cause = lost >= MIN_TOKENS && cacheRead <= cached / 2 ? causeOf(between, pauseMs, life) : undefined;
    // A context that shrank was cut or rewound, and is another prompt.
    if (cause && (cause !== "new-prompt" || contextOf(fact) >= 0.9 * cached)) {
      const what = `It paid again for ${withCommas(String(lost))} tokens, ${longDuration(pauseMs)} after the request before.`;
      incidents.push({
        kind: "cache-lost",
        cause,
        ...placeOf(trace, moment),
        evidence: [trace.evidence(fact, what)],
        size: lost,
        savedUsd: savingOf(thread, fact, lost, cause),
        paid: { agent, stretches: [[index, index]] },
      });
    }
    if (cacheWrite > 0) life = (fact.longCacheWrite ?? 0) * 2 > cacheWrite ? "long" : "short";
    [before, between] = [thread.isSingle(fact) ? fact : undefined, new Between()];
  }
  return incidents;
}
