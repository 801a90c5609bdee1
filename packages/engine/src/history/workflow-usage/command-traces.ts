// Each piece of work as the commands that it went through.
import { sortedBy } from "../../base/collections.ts";
import type { Piece } from "../../domain/work/fold.ts";

/** How soon a piece must begin after another to be taken for its next step. */
const MAX_PAUSE_MS = 3_600_000;

export interface CommandTrace {
  /** The session in which it began. */
  readonly session: string;
  readonly commands: string[];
}

/**
 * `nameOf` gives a command's one name, or none to pass it over. Without a workflow to hold them together, the steps of
 * one task are often cut into pieces, so a piece goes on with the trace just before it if it repeats none of it.
 */
export function commandTracesOf(
  pieces: readonly Piece[],
  nameOf: (command: string) => string | undefined,
): CommandTrace[] {
  const traces: CommandTrace[] = [];
  let endedAt = Number.NEGATIVE_INFINITY;
  for (const { turns, namedBy } of sortedBy(pieces, ({ turns: [first] }) => [first?.rank ?? 0])) {
    // The engine writes the prompts of a squad or a plan.
    if (namedBy === "team") continue;
    // A helper that a typed command calls comes back to it, and is no next step.
    const names = turns.flatMap(({ typed, command }) => nameOf(typed?.name ?? command ?? "") ?? []);
    if (names.length === 0) continue;
    const last = traces.at(-1)?.commands;
    const pause = (turns[0]?.at ?? Number.NaN) - endedAt;
    if (last && pause >= 0 && pause <= MAX_PAUSE_MS && !names.some((name) => last.includes(name))) last.push(...names);
    else traces.push({ session: turns[0]?.session.id ?? "", commands: names });
    endedAt = turns.at(-1)?.endedAt ?? Number.NEGATIVE_INFINITY;
  }
  return traces;
}
