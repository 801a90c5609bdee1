// What in a turn says that earlier work was found wanting.
import type { Cue } from "../../harness/vocabulary.ts";
import type { TurnAct } from "../stay/turn-log.ts";
import { edits, says, type WorkTurn } from "./turn.ts";
import type { ReworkCause, Signal } from "./vocabulary.ts";

type InferredSignal = Exclude<Signal, "marked" | "model" | "return">;

const REVIEW_COMMAND = /review|feedback|comments|validat|verif|audit|critique/i;

export const CAUSE_OF: Readonly<Record<InferredSignal, ReworkCause>> = {
  "review-read": "review",
  "review-command": "review",
  "review-named": "review",
  "ci-read": "check",
  "check-named": "check",
  "commit-refused": "check",
  complaint: "correction",
  "failure-pasted": "correction",
  "fault-named": "correction",
};

/** What the agent meets after its first edit is part of that attempt. */
function actsBeforeEditing({ acts }: WorkTurn): readonly TurnAct[] {
  const first = acts.findIndex(({ kind }) => kind === "edit");
  return first < 0 ? acts : acts.slice(0, first);
}

/** A weak signal may just as well be about old code. */
export const isWeak = (signal: Signal): boolean => signal === "fault-named" || signal === "failure-pasted";

/** A commit that is made again under the same subject was refused, though a pipe or the background may hide that. */
function isCommitRefused(turn: WorkTurn): boolean {
  const commits = turn.acts.filter(({ kind }) => kind === "commit");
  const first = actsBeforeEditing(turn).find(({ kind }) => kind === "commit");
  return (
    first !== undefined &&
    (first.failed || commits.some((act) => act !== first && act.title && act.title === first.title)) === true
  );
}

/** The turn's signal of rework. Of several, the surest. */
export function signalOf(turn: WorkTurn): InferredSignal | undefined {
  const met = (kind: TurnAct["kind"]): boolean => actsBeforeEditing(turn).some((act) => act.kind === kind);
  // A prompt that turns to something else says nothing of the work before it.
  const cues = says(turn, "new-topic") ? [] : (turn.cues ?? []);
  const opens = (cue: Cue): boolean => cues.includes(cue);
  const holds = (cue: Cue): boolean => opens(cue) || turn.addedCues.includes(cue);
  const isUnderReview =
    REVIEW_COMMAND.test(turn.command ?? "") &&
    (turn.typed !== null || turn.carriesOn || turn.index === 0 || !edits(turn));
  const signs: [InferredSignal, boolean][] = [
    [met("read-ci") ? "ci-read" : "check-named", opens("check")],
    ["review-read", met("read-review")],
    ["review-command", isUnderReview],
    ["review-named", opens("review")],
    ["ci-read", met("read-ci") && !says(turn, "go-ahead", "choice")],
    ["commit-refused", isCommitRefused(turn)],
    ["complaint", holds("complaint")],
    ["failure-pasted", holds("failure")],
    ["fault-named", opens("fault") && turn.index > 0],
  ];
  return signs.find(([, isShown]) => isShown)?.[0];
}
