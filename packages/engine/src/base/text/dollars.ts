import { withCommas } from "./plural.ts";

/** An amount for a sentence about a cap, which may be less than a cent. */
export const dollars = (usd: number): string => `$${usd < 0.01 ? usd.toPrecision(2) : withCommas(usd.toFixed(2))}`;
