// Warnings about what a session's sources say that cannot be trusted: future dates and unreadable token counts.

import { groupBy } from "../../base/collections.ts";
import { plural } from "../../base/text/plural.ts";
import type { Observation } from "../../harness/observation.ts";
import type { Reading } from "./readings.ts";

export function doubtsAbout(
  readings: readonly Reading[],
  facts: readonly Observation[],
  sourceOf: (fact: Observation) => string,
): string[] {
  const unreadable = groupBy(
    facts.filter((fact) => fact.type === "request-made" && fact.unreadable && !fact.partial),
    sourceOf,
  );
  return [
    ...readings.flatMap(({ path, source, misdated }) =>
      misdated
        ? `${path ?? source} is dated ${new Date(misdated.at).toISOString().slice(0, 10)} (line ${misdated.line}), which is in the future. What is dated so counts in totals, with no time and in no window. Check the clock.`
        : [],
    ),
    ...Array.from(
      unreadable,
      ([source, requests]) =>
        `A token count of ${plural(requests.length, "request")} in ${source} cannot be read (from line ${requests[0]?.line}), so the tokens are too few and give no price.`,
    ),
  ];
}
