// What in a turn says that earlier work was found wanting.
import type { Cue } from "../events/vocabulary.ts";
import type { Act } from "../stay/turn-log.ts";
import type { Cause, Signal } from "./document.ts";
import { edits, says, type Turn } from "./turn.ts";

type Inferred = Exclude<Signal, "marked" | "return">;

const REVIEW_COMMAND = /review|feedback|comments|validat|verif|audit|critique/i;

export const CAUSE_OF: Readonly<Record<Inferred, Cause>> = {
  "review-read": "review",
  "review-command": "review",
  "review-named": "review",
  "ci-read": "check",
  "check-named": "check",
  "check-failed": "check",
  complaint: "correction",
  "failure-pasted": "correction",
  "fault-named": "correction",
};

/** What the agent meets after its first edit is part of that attempt. */
function actsBeforeEditing({ acts }: Turn): readonly Act[] {
  const first = acts.findIndex(({ kind }) => kind === "edit");
  return first < 0 ? acts : acts.slice(0, first);
}

/** These may as well be about old code. */
export const isWeak = (signal: Signal): boolean => signal === "fault-named" || signal === "failure-pasted";

/** The surest, if there are several. */
export function signalOf(turn: Turn): Inferred | undefined {
  const acts = actsBeforeEditing(turn);
  const met = (kind: Act["kind"]): boolean => acts.some((act) => act.kind === kind);
  const failed = (kind: Act["kind"]): boolean => acts.some((act) => act.kind === kind && act.failed);
  const hears = (cue: Cue): boolean => says(turn, cue) || turn.addedCues.includes(cue);
  const agrees = says(turn, "go-ahead", "choice");
  const signs: [Inferred, boolean][] = [
    ["ci-read", says(turn, "check") && met("read-ci")],
    ["check-named", says(turn, "check")],
    ["review-read", met("read-review")],
    [
      "review-command",
      REVIEW_COMMAND.test(turn.command ?? "") &&
        (turn.typed !== null || turn.carriesOn || turn.index === 0 || !edits(turn)),
    ],
    ["review-named", says(turn, "review")],
    ["ci-read", met("read-ci") && !agrees],
    [
      "check-failed",
      failed("commit") || ((failed("check") || (met("commit") && edits(turn))) && says(turn, "short") && !agrees),
    ],
    ["complaint", hears("complaint")],
    ["failure-pasted", hears("failure")],
    ["fault-named", says(turn, "fault") && turn.index > 0],
  ];
  return signs.find(([, holds]) => holds)?.[0];
}
