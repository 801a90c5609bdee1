// A harness can import another's conversation. The turns that it copied count there only if the original was never read.

import type { Observation } from "../../harness/observation.ts";
import { isAboutSession } from "./facts.ts";
import type { Reading } from "./readings.ts";

export const hasOriginal = (readings: readonly Reading[]): boolean => readings.some((one) => one.hasOriginal);

export function withoutImportedTurns(facts: readonly Observation[]): readonly Observation[] {
  let isImported = false;
  return facts.filter((fact) => {
    if (fact.agent !== undefined || isAboutSession(fact)) return true;
    if (fact.type === "turn-started") isImported = fact.imported === true;
    // No imported turn has usage, so a request is always this harness's own.
    return !isImported || fact.type === "request-made";
  });
}
