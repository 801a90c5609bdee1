// Duties that turn "done" into proof: the deliverables and the check first, then a validator with a clean context.
import { digest } from "../../base/text/hash.ts";
import type { Move } from "./events.ts";
import { asking, enlisting } from "./moves.ts";
import { reviewRequest } from "./prompts.ts";
import {
  hasFailed,
  isMet,
  isServing,
  type SquadState,
  type TaskState,
  type Trial,
  trialOf,
  writersOf,
} from "./state.ts";

const MAX_REVIEWERS = 2;
const MAX_REVIEW_TURNS = 2;
const NO_VERDICT = "No validator gave a verdict.";

/** The task's work stands, and only its review is missing. */
export const lacksVerdict = ({ status, setback }: TaskState): boolean =>
  status === "handed back" && setback === NO_VERDICT;

/** While a check waits for the writers to be idle, or the exit criteria are run, no teammate starts a turn. */
export const wantsQuiet = ({ tasks, exit }: SquadState): boolean =>
  exit === "running" ||
  [...tasks.values()].some(({ trial }) => trial?.check === "quiet" || (trial?.check === "running" && trial.isRerun));

function* trying(squad: SquadState, subject: string, trial: Trial): Generator<Move> {
  const { opening, members, log, lastAt } = squad;
  if (trial.check === "due" || (trial.check === "quiet" && writersOf(squad).length === 0))
    yield { type: "check-begun", subject, mark: digest(`${opening.id} ${subject} ${log.length} ${lastAt}`) };
  if (trial.check !== "passed" || trial.review !== "due") return;
  const reviewer = [...members.values()].find((member) => member.subject === subject && isServing(member));
  if (reviewer) {
    if (reviewer.status === "live" && !reviewer.turn)
      yield asking(squad, reviewer, "review", subject, reviewRequest(squad, subject));
  } else if (trial.reviewers < MAX_REVIEWERS)
    yield enlisting(squad, lastAt, opening.mission.reviewer.name, "reviewer", subject);
  // A missing review is not the failure of the task's owner.
  else if (squad.tasks.has(subject)) yield { type: "task-handed-back", task: subject, reason: NO_VERDICT };
  else yield { type: "review-ended", subject, passed: false, output: NO_VERDICT };
}

function* exiting(squad: SquadState): Generator<Move> {
  const { criteria, tasks } = squad;
  if (
    squad.exit !== "running" ||
    writersOf(squad).length > 0 ||
    [...tasks.values()].some(({ status }) => status === "verifying")
  )
    return;
  // Criteria are tried one at a time, so that no model is paid to review what a check has already failed.
  const open = criteria.filter((one) => !isMet(one) && !hasFailed(one));
  const next =
    open.find(({ criterion }) => criterion.kind === "check") ?? (criteria.some(hasFailed) ? undefined : open[0]);
  if (next?.trial) return yield* trying(squad, next.id, next.trial);
  yield { type: "dissolve-begun", aborted: false, reason: null };
  yield { type: "dissolve-refused" };
}

export function* verifying(squad: SquadState): Generator<Move> {
  for (const member of squad.members.values()) {
    if (member.kind !== "reviewer" || !isServing(member)) continue;
    const isSpent = member.turns >= MAX_REVIEW_TURNS && !member.turn;
    if (isSpent || trialOf(squad, member.subject ?? "")?.review !== "due")
      yield { type: "agent-dismissed", agent: member.id, as: "stopped", note: null };
  }
  for (const [task, state] of squad.tasks) {
    if (state.status !== "verifying" || !state.trial) continue;
    if (isMet(state)) yield { type: "task-completed", task };
    else if (!hasFailed(state)) yield* trying(squad, task, state.trial);
    else
      yield {
        type: "strike-recorded",
        task,
        reason: state.trial.check === "failed" ? "its check failed" : "its review failed",
      };
  }
  yield* exiting(squad);
}
