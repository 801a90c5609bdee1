// How stays and their returns are worded, in a terminal, in Markdown and on the page.
import { groupBy } from "../../base/collections.ts";
import type { StayView } from "../documents/postmortem.ts";

type Return = NonNullable<StayView["returned"]>;

export const dotted = (...parts: readonly (string | null | undefined | false)[]): string =>
  parts.filter(Boolean).join(" · ");

/** The start of an id is enough to know it by. */
export const shortId = (id: string): string => id.slice(0, 8);

/** Each name once, as `reviewer ×2` if it comes twice. */
export const counted = (names: readonly string[]): string[] =>
  Array.from(
    groupBy(names, (name) => name),
    ([name, { length }]) => (length > 1 ? `${name} ×${length}` : name),
  );

export const outOf = ({ count, max }: Pick<Return, "count" | "max">): string =>
  max === null ? String(count) : `${count} of ${max}`;

export const stepLabel = (stay: StayView): string => `${stay.return ? "↩ " : ""}${stay.step ?? "(outside)"}`;

export function returnLabel({ returned, overMax }: { returned: Return | null; overMax?: boolean }): string {
  if (!returned) return "";
  if (!returned.declared) return `undeclared return from ${returned.from}`;
  return `return ${outOf(returned)}${overMax ? ", over the maximum" : ""}`;
}

/** The outcomes worth naming. The others are plain from what follows the stay. */
export const notableOutcome = ({ outcome }: StayView) =>
  outcome === "failed" || outcome === "stopped" || outcome === "running" ? outcome : undefined;
