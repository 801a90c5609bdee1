// Which priced model stands in for one that has no price.
import { sortedBy } from "../../base/collections.ts";
import type { Lineage } from "./model-name.ts";

export interface Relative extends Lineage {
  readonly name: string;
  /** What it costs, for ranking alone. */
  readonly dearness: number;
}

/** A tag, a size or a quantisation marks open weights, which may run on the user's own machine for nothing. */
export const mayBeLocal = (base: string): boolean => /:|-(?:oss|gguf|mlx|awq|free|\d+b|q\d\w*)(?:-|$)/.test(base);

/**
 * A family's models, the best stand-in first: those of the same line by nearness of version, then the others from the
 * newest generation down. The dearer of two comes first, since a cap holds only if an estimate errs high.
 */
export function byKinship({ line, version }: Lineage, family: readonly Relative[]): Relative[] {
  return sortedBy(family, (one) => {
    const own = one.version ?? 0;
    const distance = version === undefined ? -own : Math.abs(own - version);
    return one.line === line ? [0, distance, -one.dearness, -own] : [1, -Math.floor(own / 100), -one.dearness, -own];
  });
}
