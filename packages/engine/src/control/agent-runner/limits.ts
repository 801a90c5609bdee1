// An agent's limits: its cost, its time, its silence and the size of its output.

import { Effect } from "effect";
import { dollars } from "../../base/text/dollars.ts";
import type { Stop, StopCause } from "../../domain/agent/events.ts";
import { gapFix, type Marked, markOf } from "../../domain/money/gaps.ts";
import type { AgentHandle } from "../agents/agent-handle.ts";
import type { Conversation } from "./conversation.ts";

const TICK_MS = 100;
/** A longer gap between two ticks is a machine asleep, and counts toward no limit. */
const LONGEST_TICK_MS = 2000;
const START_MS = 120_000;
const MAX_OUTPUT_BYTES = 256 * 2 ** 20;

const inWords = (ms: number): string =>
  ms < 120_000 ? `${Math.round(ms / 100) / 10} s` : `${Math.round(ms / 60_000)} minutes`;

interface Cost extends Marked {
  readonly costUsd: number | null;
}

/** An agent's cost is its transcript's figure, or its own stated total where that is higher. */
export const costOf = Effect.fnUntraced(function* (handle: AgentHandle, stated: number | undefined, isFinal = false) {
  const { spec, state } = handle.agent;
  const { session } = state.context;
  if (session === null) return { costUsd: null };
  const metered = yield* handle.services.meter(spec.harness, session, isFinal);
  const { costUsd, gaps } = metered;
  for (const { basis, key, relative, lacksTokens } of gaps) {
    const fix = key === null ? "" : ` ${gapFix([key])}`;
    if (basis === "relative")
      yield* handle.note("warning", `Its model has no known price, so its cost is estimated from ${relative}.${fix}`);
    const lack = lacksTokens ? "Some of its tokens were not recorded" : "Its model has no known price";
    if (basis === "none" && spec.limits.usd !== null && !isFinal)
      yield* handle.note("warning", `${lack}, so the cap may not hold.${fix}`);
  }
  const cost: Cost =
    stated !== undefined && stated >= (costUsd ?? 0) ? { costUsd: stated } : { costUsd, ...markOf(metered) };
  return cost;
});

export const failed = (reason: string, cause?: StopCause): Stop => ({
  ending: "failed",
  reason,
  ...(cause && { cause }),
});

/** Gives the stop for an agent that has reached its cap. */
export const capReached = Effect.fnUntraced(function* (handle: AgentHandle, { costUsd: stated }: Conversation) {
  const { usd } = handle.agent.spec.limits;
  if (usd === null) return undefined;
  const { costUsd, isEstimate }: Cost = yield* costOf(handle, stated);
  if (costUsd === null || costUsd < usd) return undefined;
  const spent = `${isEstimate ? "an estimated " : ""}${dollars(costUsd)}`;
  return failed(`It reached its cap of ${dollars(usd)}, having spent ${spent}.`, "cap");
});

/** The working time of one launch. */
export interface Stopwatch {
  ms: number;
}

/** Ends with a stop when a limit is passed. Waiting for a person or a usage limit counts toward none. */
export const limitPassed = Effect.fnUntraced(function* (
  handle: AgentHandle,
  conversation: Conversation,
  watch: Stopwatch,
) {
  const { harness, limits } = handle.agent.spec;
  let last = performance.now();
  let silence = 0;
  let frames = 0;
  for (;;) {
    yield* Effect.sleep(TICK_MS);
    const { state } = handle.agent;
    const { gates, limit, ranMs, session } = state.context;
    const step =
      gates.length > 0 || limit || state.matches({ running: "ready" })
        ? 0
        : Math.min(performance.now() - last, LONGEST_TICK_MS);
    last = performance.now();
    watch.ms += step;
    silence = conversation.frames === frames ? silence + step : 0;
    frames = conversation.frames;

    if (conversation.failure) return failed(`What it said could not be written down: ${conversation.failure}.`);
    if (conversation.bytes > MAX_OUTPUT_BYTES)
      return failed(`It wrote more than ${MAX_OUTPUT_BYTES / 2 ** 20} MiB of output.`);
    if (ranMs + watch.ms >= limits.ms) return failed(`It reached its time limit of ${inWords(limits.ms)}.`, "time");
    if (state.matches({ running: "starting" }) && silence >= Math.min(START_MS, limits.silenceMs))
      return failed(`It did not answer within ${inWords(silence)} of its start. Check that its command speaks ACP.`);
    if (silence >= limits.silenceMs) {
      // Some harnesses stream nothing of a sub-agent's work.
      const { lastAt } = yield* handle.services.meter(harness, session ?? "");
      silence = Math.min(silence, Date.now() - (lastAt ?? 0));
      if (silence >= limits.silenceMs) return failed(`It was silent for ${inWords(limits.silenceMs)}.`, "silence");
    }
    const stop = limit ? undefined : yield* capReached(handle, conversation);
    if (stop) return stop;
  }
});
