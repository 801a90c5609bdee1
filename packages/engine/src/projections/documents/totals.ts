// The sums that every document shares. Programs rely on these names: add, never change.
import type { Tokens } from "../../harness/observation.ts";

export interface Spend {
  readonly requests: number;
  readonly tokens: Tokens | null;
  /** List prices. It leaves out the unpriced requests, and is null if all are. */
  readonly costUsd: number | null;
  /** The part of `costUsd` that is a share of the harness's own session total. */
  readonly estimatedUsd: number;
  readonly unpricedRequests: number;
  /** What a subscription charged in units of its own, such as `{ "premium requests": 3 }`. */
  readonly planUnits: Readonly<Record<string, number>>;
  readonly activeMs: number | null;
}

export interface Rework {
  readonly returns: number;
  readonly reworkUsd: number | null;
  /** A part of `activeMs`. */
  readonly reworkMs: number | null;
}

export interface Totals extends Spend, Rework {
  readonly turns: number;
  readonly waitingMs: number;
  /** Stays whose usage was not all recorded. With any, the totals are a lower bound. */
  readonly unmeteredStays: number;
  /** Of all four causes, each dollar once. A run's and a step's are of returns alone. Null if no turn can be judged. */
  readonly reworkUsd: number | null;
  /** What was spent where the facts that tell rework are gone. With any, `reworkUsd` is a lower bound. */
  readonly reworkUnknownUsd: number;
}
