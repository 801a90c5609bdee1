// A post-mortem's figures under the names of the database's columns.
import type { Tokens } from "../../harness/observation.ts";
import type { Spend } from "../../projections/documents/totals.ts";
import type { Figures } from "./schema/tables.ts";

export const some = (figure: number | null | undefined): number | undefined => figure || undefined;

export const tokenFigures = (tokens: Tokens | null | undefined): Figures => ({
  input: some(tokens?.input),
  output: some(tokens?.output),
  cache_read: some(tokens?.cacheRead),
  cache_write: some(tokens?.cacheWrite),
});

export const spendFigures = (spend: Spend): Figures => ({
  ...tokenFigures(spend.tokens),
  requests: some(spend.requests),
  unpriced: some(spend.unpricedRequests),
  cost_usd: spend.costUsd,
  estimated_usd: some(spend.estimatedUsd),
  active_ms: some(spend.activeMs),
});
