// A file that can be edited says which version it is, so that an edit is compared with what its editor saw.

import { sortedBy } from "../../base/collections.ts";
import { digest } from "../../base/text/hash.ts";
import type { Ledger } from "./ledger.ts";

export const withRevision = (text: string): string => `${text}\n<!-- revision ${digest(text)} -->\n`;

export const revisionIn = (text: string): string | undefined =>
  [...text.matchAll(/^<!-- revision ([\da-f]{13}) -->/gm)].at(-1)?.[1];

export type EditableFile = "mission.md" | "tasks.md";

export const isEditable = (file: string): file is EditableFile => file === "mission.md" || file === "tasks.md";

/** Guesses the revision of a file that lost its mark: the one with the fewest different lines, the latest on a tie. */
export function closestTo(text: string, revisions: readonly string[], ledger: Ledger): string | undefined {
  const lines = new Set(text.split("\n"));
  return sortedBy(revisions.toReversed(), (revision) => {
    const others = new Set(ledger.revision(revision)?.split("\n"));
    return [others.size - 2 * [...others].filter((line) => lines.has(line)).length];
  })[0];
}
