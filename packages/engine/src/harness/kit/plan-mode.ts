import type { Observation } from "../observation.ts";

/** What follows a prompt and its typed commands, by the mode that it was given in and the mode before. */
export function modeFacts(
  { isPlanning, wasPlanning }: { readonly isPlanning: boolean; readonly wasPlanning: boolean },
  place: Pick<Observation, "key" | "at" | "line">,
): Observation[] {
  if (isPlanning) return [{ type: "planning-started", ...place }];
  return wasPlanning ? [{ type: "planning-ended", ...place }] : [];
}
