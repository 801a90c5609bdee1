// Where a cap would have stopped some work, and what was spent after that.

import { groupBy, sortedBy } from "../../base/collections.ts";
import { dollars } from "../../base/text/dollars.ts";
import { plural } from "../../base/text/plural.ts";
import type { Request } from "../../domain/money/rates.ts";
import type { CapOutcome, Limit, WhatIf } from "../documents/answers.ts";
import type { Evidence } from "../documents/finding.ts";
import { sumBy } from "../postmortem/amounts.ts";
import { roundUsd } from "../postmortem/spend.ts";
import { isOf, type Trace } from "../postmortem/trace.ts";
import { returnsIn } from "./returns.ts";
import type { Spender, StayShare } from "./spenders.ts";
import type { Traces } from "./traces.ts";

interface Payment {
  readonly share: StayShare;
  readonly trace: Trace;
  readonly request: Request;
  readonly usd: number;
}

interface Stop {
  readonly share: Pick<StayShare, "session" | "stay">;
  readonly evidence: Evidence;
  readonly after: readonly Payment[];
}

const NO_TIMES = "Its harness does not show when.";
const ONLY_A_SUM = "Its cost is known only as a sum, and not request by request.";

function billOf({ shares }: Spender): { costUsd: number | null; unpriced: number } {
  const entries = shares.flatMap(({ ledger }) => ledger);
  const isPriced = entries.some(({ requests, unpriced }) => requests > unpriced);
  return {
    costUsd: isPriced ? roundUsd(sumBy(entries, "costUsd")) : null,
    unpriced: sumBy(entries, "unpriced"),
  };
}

/** A quick test on the stays alone. Only work that passes it has its requests read again. */
export function mayReach(spender: Spender, { kind, amount }: Limit): boolean {
  if (kind === "usd") return (billOf(spender).costUsd ?? 0) >= amount;
  if (kind === "rounds") return (spender.work?.rounds.length ?? 0) > amount;
  return !!spender.run?.stays.some(
    ({ passage, stay }) => (passage.kind === "return" && passage.count > amount) || stay.relaunches.length > amount,
  );
}

function paymentsOf({ shares }: Spender, traces: Traces): Payment[] {
  const payments = [...groupBy(shares, ({ session }) => session)].flatMap(([session, own]) => {
    const trace = traces(session);
    const byStay = new Map(own.map((share) => [share.stay.id, share]));
    return (trace?.moments ?? []).filter(isOf("request-made")).flatMap(({ fact: request, stay, turn }) => {
      const share = byStay.get(stay);
      return trace && share && (share.turns?.has(turn) ?? true)
        ? { share, trace, request, usd: trace.costOf(request)?.usd ?? 0 }
        : [];
    });
  });
  return sortedBy(payments, ({ request }) => [request.at ?? 0]);
}

/** As with a brake, a cap is passed once it is reached, and the request that reaches it is paid. */
function stopByCost(payments: readonly Payment[], cap: number): Stop | string | undefined {
  if (payments.some(({ request }) => request.sums !== undefined)) return ONLY_A_SUM;
  if (payments.some(({ request }) => request.at === null)) return NO_TIMES;
  const tails = new Map<StayShare["session"], number>();
  let shared = 0;
  for (const [index, { share, trace, request, usd }] of payments.entries()) {
    const tail = share.isTail ? (tails.get(share.session) ?? 0) + usd : 0;
    tails.set(share.session, tail);
    if (!share.isTail) shared += usd;
    const figure = roundUsd(shared + tail);
    if (figure < cap) continue;
    const evidence = trace.evidence(request, `This request brought the cost to ${dollars(figure)}.`);
    return { share, evidence, after: payments.slice(index + 1) };
  }
  return undefined;
}

/** As with a workflow's maximum, each way back is counted apart, and afresh in each lap. */
function stopByReturns({ run }: Spender, payments: readonly Payment[], cap: number): Stop | undefined {
  const excess = returnsIn(run?.stays ?? []).find(({ count }) => count > cap);
  if (!excess) return undefined;
  const { arrival, evidence } = excess;
  const from = evidence.at ?? 0;
  const isRefused = ({ share }: Payment): boolean => share.stay === arrival.stay && from === arrival.stay.at;
  return { share: arrival, evidence, after: payments.filter((one) => (one.request.at ?? 0) > from || isRefused(one)) };
}

/** The stop comes as the first round over the cap begins. */
function stopByRounds({ work, shares }: Spender, payments: readonly Payment[], cap: number): Stop | string | undefined {
  const round = work?.rounds[cap];
  if (!round) return undefined;
  // A return can begin in mid-turn, and other signals can come a turn before their round.
  const at = round.signal === "return" ? round.evidence.at : round.startedAt;
  if (at === null) return NO_TIMES;
  const after = payments.filter(({ request }) => (request.at ?? 0) > at);
  const share = after[0]?.share ?? shares.at(-1);
  return share ? { share, evidence: { ...round.evidence, at }, after } : NO_TIMES;
}

function haltOf(spender: Spender, cap: Limit, traces: Traces): CapOutcome {
  const { shares, isPartlySeen, isPartlyTimed } = spender;
  const { costUsd, unpriced } = billOf(spender);
  const halt = (verdict: CapOutcome["verdict"], doubt: string | null, stop: CapOutcome["stop"] = null): CapOutcome => {
    const { kind, id, name } = spender;
    return { kind, id, name, verdict, doubt, costUsd, stop };
  };
  const unseen = isPartlySeen ? "Some of its usage was not recorded." : null;
  const isOfCost = cap.kind === "usd";
  const leftOut = `${isOfCost ? "A cap does not count" : "The cost leaves out"} its ${plural(unpriced, "unpriced request")}.`;
  const gap = unpriced > 0 ? leftOut : unseen;
  if (isOfCost && costUsd === null && (gap || shares.length === 0))
    return halt("unknown", gap ?? "Its cost is not known.");
  if (cap.kind === "rounds" && spender.work?.reworkUnknownUsd)
    return halt("unknown", "Not all of its rework is known.");
  if (!mayReach(spender, cap)) return halt(isOfCost && isPartlySeen ? "unknown" : "never", isOfCost ? gap : null);

  const payments = paymentsOf(spender, traces);
  const stop = isOfCost
    ? stopByCost(payments, cap.amount)
    : (cap.kind === "rounds" ? stopByRounds : stopByReturns)(spender, payments, cap.amount);
  if (stop === undefined) return halt("never", gap);
  if (typeof stop === "string") return halt("unknown", stop);
  const { share, evidence, after } = stop;
  const { at } = evidence;
  if (at === null) return halt("unknown", NO_TIMES);
  const afterUsd = roundUsd(sumBy(after, "usd"));
  const spans = shares.flatMap((one) => one.spans);
  return halt("stopped", gap, {
    at,
    session: share.session.id,
    stay: share.stay.id,
    step: share.stay.step,
    evidence,
    spentUsd: costUsd === null ? null : roundUsd(costUsd - afterUsd),
    afterUsd: costUsd === null ? null : afterUsd,
    afterActiveMs: isPartlyTimed
      ? null
      : spans.reduce((sum, [from, to]) => sum + Math.max(0, to - Math.max(from, at)), 0),
    afterElapsedMs: shares.reduce((last, { endedAt }) => Math.max(last, endedAt ?? at), at) - at,
  });
}

export const whatIf = (spenders: readonly Spender[], cap: Limit, traces: Traces): WhatIf => ({
  cap,
  subjects: sortedBy(
    spenders.map((spender) => haltOf(spender, cap, traces)),
    ({ stop, costUsd }) => [stop ? 0 : 1, -(stop?.afterUsd ?? 0), -(costUsd ?? 0)],
  ),
});
