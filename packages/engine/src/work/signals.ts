// What in a turn says that earlier work was found wanting.
import type { Cause, Signal } from "./document.ts";
import { says, type Turn } from "./turn.ts";

const REVIEW_COMMAND = /review|feedback|comments/i;

export const CAUSE_OF: Readonly<Record<Exclude<Signal, "marked">, Cause>> = {
  "review-read": "review",
  "review-command": "review",
  "review-named": "review",
  "ci-read": "check",
  "check-named": "check",
  "commit-refused": "check",
  complaint: "correction",
  "failure-pasted": "correction",
  "fault-named": "correction",
  return: "return",
};

export function signalOf(turn: Turn): keyof typeof CAUSE_OF | undefined {
  // What the agent meets after its first edit is part of that attempt.
  const firstEdit = turn.acts.findIndex(({ kind }) => kind === "edit");
  const before = firstEdit < 0 ? turn.acts : turn.acts.slice(0, firstEdit);
  const met = (kind: string): boolean => before.some((act) => act.kind === kind);
  if (met("read-review") && !says(turn, "check")) return "review-read";
  if (says(turn, "check")) return met("read-ci") ? "ci-read" : "check-named";
  if (REVIEW_COMMAND.test(turn.command ?? "")) return "review-command";
  if (says(turn, "review")) return "review-named";
  if (met("read-ci")) return "ci-read";
  if (firstEdit >= 0 && before.some(({ kind, failed }) => kind === "commit" && failed)) return "commit-refused";
  if (says(turn, "complaint")) return "complaint";
  if (says(turn, "failure")) return "failure-pasted";
  return says(turn, "fault") ? "fault-named" : undefined;
}
