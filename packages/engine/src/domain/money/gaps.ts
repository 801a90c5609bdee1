// Requests whose price is missing, and what a user is told of them.
import { plural } from "../../base/text/plural.ts";

export interface PriceGap {
  readonly model: string | null;
  /** The key under `prices` that would price them. Null if none would. */
  readonly key: string | null;
  /** What they were priced by: a relative's rates, a share of the harness's total, or nothing. */
  readonly basis: "relative" | "total" | "none";
  /** The model whose rates can stand in. */
  readonly relative: string | null;
  readonly requests: number;
  /** Set if what they lack is a count of tokens, which no rate makes up for. */
  readonly lacksTokens?: true;
}

export function addGaps(gaps: readonly PriceGap[], more: readonly PriceGap[]): PriceGap[] {
  const sums = new Map<string, PriceGap>();
  for (const gap of [...gaps, ...more]) {
    const id = JSON.stringify([gap.model, gap.key, gap.basis, gap.relative, gap.lacksTokens]);
    sums.set(id, { ...gap, requests: gap.requests + (sums.get(id)?.requests ?? 0) });
  }
  return [...sums.values()];
}

export function gapMessage({ model, key, basis, relative, requests, lacksTokens }: PriceGap): string {
  const outcome = {
    relative: `is estimated from ${relative}`,
    total: "is a share of the harness's total",
    none: "is incomplete",
  }[basis];
  const lack = lacksTokens ? "No full token count" : "No price";
  return `${lack} for ${plural(requests, "request")} to ${key ?? model ?? "an unnamed model"}, so the cost ${outcome}.`;
}

export const gapFix = (keys: readonly string[]): string =>
  `Run \`escouade prices update\`, or set ${keys.map((key) => `\`${key}\``).join(" and ")} under \`prices\` in config.yml.`;

export interface Marked {
  readonly isEstimate?: true;
}

/** The mark of a cost that is made from these. */
export const markOf = (...costs: readonly (Marked | null | undefined)[]): Marked =>
  costs.some((cost) => cost?.isEstimate) ? { isEstimate: true } : {};
