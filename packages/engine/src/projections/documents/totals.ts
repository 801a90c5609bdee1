// The sums that every document shares.
import { Schema } from "effect";
import { Count, Figure, MaybeNumber, Text } from "./fields.ts";

export const TokenSums = Schema.Struct({ input: Figure, output: Figure, cacheRead: Figure, cacheWrite: Figure });

/** The fields of anything that has a start and an end. */
export const TIMES = { startedAt: MaybeNumber, endedAt: MaybeNumber };

export const Spend = Schema.Struct({
  requests: Count,
  tokens: Schema.NullOr(TokenSums),
  /** At list prices. Unpriced requests are left out, and the cost is null if all are unpriced. */
  costUsd: MaybeNumber,
  /** The part of `costUsd` that is an estimate, for requests whose model has no price. */
  estimatedUsd: Figure,
  unpricedRequests: Count,
  /** What a subscription charged in units of its own, such as `{ "premium requests": 3 }`. */
  planUnits: Schema.Record(Text, Figure),
  activeMs: MaybeNumber,
});
export type Spend = typeof Spend.Type;

/** Rework is a part of `costUsd` and `activeMs`. For a run or a step, only returns count. */
export const Rework = Schema.Struct({ returns: Count, reworkUsd: MaybeNumber, reworkMs: MaybeNumber });
export type Rework = typeof Rework.Type;

/** Here rework has all four causes, with each dollar counted once. It is null if no turn can be judged. */
export const Totals = Schema.Struct({
  ...Spend.fields,
  ...Rework.fields,
  turns: Count,
  waitingMs: Figure,
  /** Stays whose usage was not all recorded. With any, the totals are a lower bound. */
  unmeteredStays: Count,
  /** What was spent where the facts that tell rework are gone. With any, `reworkUsd` is a lower bound. */
  reworkUnknownUsd: Figure,
});
export type Totals = typeof Totals.Type;
