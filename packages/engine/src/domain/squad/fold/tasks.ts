// Applies the events of tasks and their verification.

import type { Happening, SquadEvent } from "../events.ts";
import { type SquadState, type TaskState, type Trial, writersOf } from "../state.ts";
import { stateFor } from "./initial-state.ts";

export const trialFor = (hasCheck: boolean, hasReview: boolean): Trial => ({
  check: hasCheck ? "due" : "passed",
  mark: null,
  isContended: false,
  isRerun: false,
  review: hasReview ? "due" : "passed",
  reviewers: 0,
  output: "",
});

export function move({ begun }: SquadState, state: TaskState, status: TaskState["status"], at: number): void {
  Object.assign(state, { status, since: at, checkpoints: 0, silentSweeps: 0 });
  if (status === "open" || status === "completed") begun.delete(state);
  else begun.add(state);
  if (status !== "verifying" && status !== "completed") state.trial = null;
}

export const isUnderWay = ({ status }: TaskState): boolean =>
  status === "in progress" || status === "blocked" || status === "stalled";

export function plan(squad: SquadState, { task, at }: Happening<"task-planned">): void {
  const state = squad.tasks.get(task.id) ?? stateFor(task, at);
  squad.tasks.set(task.id, Object.assign(state, { task, rotations: 0 }));
  move(squad, state, "open", at);
}

export function enterTask(squad: SquadState, state: TaskState, event: SquadEvent): void {
  const { task } = state;
  const seat = squad.seats.get(task.owner ?? "");
  switch (event.type) {
    case "task-reported":
      move(squad, state, "verifying", event.at);
      state.trial = trialFor(task.check !== null || task.produces.length > 0, task.review !== null);
      return;
    case "task-blocked":
      return move(squad, state, "blocked", event.at);
    case "task-stalled":
      return move(squad, state, "stalled", event.at);
    case "strike-recorded":
      state.strikes.push({ attempt: state.attempt ?? "", name: task.owner ?? "", reason: event.reason, at: event.at });
      state.feedback = state.trial?.output ?? event.reason;
      return move(squad, state, "open", event.at);
    case "task-completed":
      if (seat) seat.losses = 0;
      state.feedback = null;
      // What failed before this work may pass now.
      if (squad.exit === "failed") squad.exit = "unasked";
      return move(squad, state, "completed", event.at);
    case "task-handed-back":
      state.setback = event.reason;
      return move(squad, state, "handed back", event.at);
    default:
  }
}

export function enterTrial(squad: SquadState, trial: Trial, event: SquadEvent): void {
  if (event.type === "check-begun")
    Object.assign(trial, {
      isRerun: trial.check === "quiet",
      check: "running",
      mark: event.mark,
      isContended: writersOf(squad).length > 0,
    });
  else if (event.type === "review-ended")
    Object.assign(trial, { review: event.passed ? "passed" : "failed", output: event.output });
  else if (event.type === "check-ended") {
    const failure = trial.isContended && !trial.isRerun ? "quiet" : "failed";
    Object.assign(trial, { check: event.passed ? "passed" : failure, mark: null, output: event.output });
  }
}
