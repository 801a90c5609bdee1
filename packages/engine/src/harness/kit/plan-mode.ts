import type { Observation } from "../observation.ts";

/** The facts that follow a prompt and its typed commands, given the mode of this prompt and of the one before. */
export function modeFacts(
  { isPlanning, wasPlanning }: { readonly isPlanning: boolean; readonly wasPlanning: boolean },
  place: Pick<Observation, "key" | "at" | "line">,
): Observation[] {
  if (isPlanning) return [{ type: "planning-started", ...place }];
  return wasPlanning ? [{ type: "planning-ended", ...place }] : [];
}
