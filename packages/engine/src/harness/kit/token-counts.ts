import { asCount, asObject, type JsonObject } from "../../base/json.ts";
import type { Observed } from "../observation.ts";

export type Usage = Pick<Observed<"request-made">, "tokens" | "unreadable">;

/** Reads the counts of one request, and remembers whether any was there but could not be read. */
export class TokenCounts {
  /** The value for the request's `unreadable` field. */
  unreadable: true | undefined;

  /** A count that is left out is 0. */
  count(value: unknown): number {
    const count = asCount(value ?? 0);
    if (count === undefined) this.unreadable = true;
    return count ?? 0;
  }

  /** Reads an object that holds counts. */
  group(value: unknown): JsonObject {
    const group = asObject(value ?? {});
    if (group === undefined) this.unreadable = true;
    return group ?? {};
  }
}

/** Whether anything was billed, or may have been. */
export const isBilled = ({ tokens, unreadable }: Usage): boolean =>
  unreadable === true || tokens.input + tokens.output + tokens.cacheRead + tokens.cacheWrite > 0;
