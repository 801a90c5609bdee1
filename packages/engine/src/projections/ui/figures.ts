import type { StayView } from "../documents/postmortem.ts";
import { sumOfKnown } from "../postmortem/orchestrated.ts";

/** Nothing at all costs nothing, which is not unknown. */
export const costOfAll = (parts: readonly { readonly costUsd: number | null }[]): number | null =>
  parts.length === 0 ? 0 : sumOfKnown(parts);

export const reworkIn = (stays: readonly StayView[]): number | null => costOfAll(stays.filter(({ rework }) => rework));

export const harnessesOf = (sessions: readonly { readonly harness: string }[]): string[] =>
  [...new Set(sessions.map(({ harness }) => harness))].sort();
