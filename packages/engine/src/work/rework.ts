// Which turns of a piece redo what the agent had already produced for it, and why.
import type { Cause, Signal } from "./document.ts";
import { CAUSE_OF, signalOf } from "./signals.ts";
import { edits, says, type Turn, type WorkSession } from "./turn.ts";

export interface Verdict {
  readonly cause: Cause;
  readonly signal: Signal;
  /** The turn that showed the signal, which may be an earlier one. */
  readonly shownBy: Turn;
}

export function findRework(piece: readonly Turn[]): Map<Turn, Verdict> {
  const verdicts = new Map<Turn, Verdict>();
  const pending = new Map<WorkSession, Verdict | undefined>();
  let hasProduced = false;
  for (const turn of piece) {
    const signal = signalOf(turn);
    const carried = turn.carriesOn || says(turn, "repair", "short") ? pending.get(turn.session) : undefined;
    const verdict = signal ? { cause: CAUSE_OF[signal], signal, shownBy: turn } : carried;
    if (verdict && hasProduced && (edits(turn) || signal === "complaint")) verdicts.set(turn, verdict);
    pending.set(turn.session, edits(turn) ? undefined : verdict);
    hasProduced ||= edits(turn);
  }
  return verdicts;
}
