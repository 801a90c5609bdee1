// An incident is one time that money was lost. A finding gathers all the incidents of one cause.

import { groupBy } from "../../base/collections.ts";
import type { Request } from "../../domain/money/rates.ts";
import type { Tokens } from "../../harness/observation.ts";
import type { Evidence, SavingKind } from "../documents/finding.ts";
import type { Moment, Trace } from "../postmortem/trace.ts";

/** The requests that paid for an incident: stretches of one agent's thread, ends included, or whole turns. */
type Paid =
  | { readonly agent: string | undefined; readonly stretches: readonly (readonly [from: number, to: number])[] }
  | { readonly turns: readonly string[] };

/** How a tool call went wrong. For `failed`, the incident's `cause` has the harness's own words. */
export type Fault = "refused" | "not-found" | "failed";

export interface Incident {
  readonly kind: SavingKind;
  readonly cause: string;
  readonly fault?: Fault;
  readonly session: string;
  readonly stay: string;
  readonly turn: string;
  readonly evidence: readonly Evidence[];
  /** How large the incident was, in its kind's own measure: tokens, tries, rounds or dollars. */
  readonly size: number;
  /** Null if the incident has no price. Below 0 where the change would have cost more. */
  readonly savedUsd: number | null;
  readonly lostMs?: number | undefined;
  readonly paid: Paid;
}

/** One agent's moments, in order. */
export interface Thread {
  readonly trace: Trace;
  readonly agent: string | undefined;
  readonly moments: readonly Moment[];
  /** False for usage that covers several calls to the model, and so says nothing of the context. */
  isSingle(request: Request): boolean;
}

/** Some harnesses tell a turn's usage once, after all of its tool calls. */
function summedAmong(moments: readonly Moment[]): Set<Request> {
  const summed = new Set<Request>();
  let hasRequest = false;
  let hasResult = false;
  let first: Request | undefined;
  for (const { fact } of moments) {
    if (fact.type === "turn-started") [hasRequest, hasResult, first] = [false, false, undefined];
    else if (fact.type === "tool-ended") hasResult = true;
    else if (fact.type === "request-made") {
      if (first) summed.delete(first);
      if (!hasRequest && hasResult) summed.add((first = fact));
      hasRequest = true;
    }
  }
  return summed;
}

export const threadsOf = (trace: Trace): Thread[] =>
  Array.from(
    groupBy(trace.moments, ({ fact }) => fact.agent),
    ([agent, moments]) => {
      const summed = summedAmong(moments);
      return { trace, agent, moments, isSingle: (request) => request.sums === undefined && !summed.has(request) };
    },
  );

export const placeOf = ({ session }: Trace, { stay, turn }: Moment) => ({ session, stay, turn });

export const contextOf = ({ tokens }: Request): number => tokens.input + tokens.cacheRead + tokens.cacheWrite;

/** What a request would have cost with other tokens. The table gives the proportion, so a free request stays free. */
export function costWith(trace: Trace, request: Request, tokens: Partial<Tokens>): number | null {
  const paid = trace.costOf(request)?.usd;
  const listed = trace.listPriceOf(request);
  const other = { ...request.tokens, ...tokens };
  const long = request.longCacheWrite ? request.longCacheWrite / request.tokens.cacheWrite : 0;
  const price = trace.listPriceOf({ ...request, tokens: other, longCacheWrite: long * other.cacheWrite });
  return paid === undefined || listed === undefined || price === undefined ? null : listed && (paid * price) / listed;
}

export function savedWith(trace: Trace, request: Request, tokens: Partial<Tokens>): number | null {
  const usd = costWith(trace, request, tokens);
  return usd === null ? null : (trace.costOf(request)?.usd ?? 0) - usd;
}

export function momentsOf(incidents: readonly Incident[], trace: Trace): Moment[] {
  const threads = groupBy(trace.moments, ({ fact }) => fact.agent);
  const turns = groupBy(trace.moments, ({ turn }) => turn);
  const moments = incidents.flatMap(({ paid }) =>
    "agent" in paid
      ? paid.stretches.flatMap(([from, to]) => threads.get(paid.agent)?.slice(from, to + 1) ?? [])
      : paid.turns.flatMap((turn) => turns.get(turn) ?? []),
  );
  return [...new Set(moments)];
}
