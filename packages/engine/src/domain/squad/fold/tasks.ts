// Enters what happens to tasks, and to their verification.

import type { Happening, SquadEvent } from "../events.ts";
import { type SquadState, type TaskState, type Trial, writersOf } from "../state.ts";
import { stateFor } from "./open.ts";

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

export function plan(books: SquadState, { task, at }: Happening<"task-planned">): void {
  const state = books.tasks.get(task.id) ?? stateFor(task, at);
  books.tasks.set(task.id, Object.assign(state, { task, rotations: 0 }));
  move(books, state, "open", at);
}

export function enterTask(books: SquadState, state: TaskState, event: SquadEvent): void {
  const { task } = state;
  const seat = books.seats.get(task.owner ?? "");
  switch (event.type) {
    case "task-reported":
      move(books, state, "verifying", event.at);
      state.trial = trialFor(task.check !== null || task.produces.length > 0, task.review !== null);
      return;
    case "task-blocked":
      return move(books, state, "blocked", event.at);
    case "task-stalled":
      return move(books, state, "stalled", event.at);
    case "strike-recorded":
      state.strikes.push({ attempt: state.attempt ?? "", name: task.owner ?? "", reason: event.reason, at: event.at });
      state.feedback = state.trial?.output ?? event.reason;
      return move(books, state, "open", event.at);
    case "task-completed":
      if (seat) seat.losses = 0;
      state.feedback = null;
      // What failed before this work may pass now.
      if (books.exit === "failed") books.exit = "unasked";
      return move(books, state, "completed", event.at);
    case "task-handed-back":
      state.setback = event.reason;
      return move(books, state, "handed back", event.at);
    default:
  }
}

export function enterTrial(books: SquadState, trial: Trial, event: SquadEvent): void {
  if (event.type === "check-begun")
    Object.assign(trial, {
      isRerun: trial.check === "quiet",
      check: "running",
      mark: event.mark,
      isContended: writersOf(books).length > 0,
    });
  else if (event.type === "review-ended")
    Object.assign(trial, { review: event.passed ? "passed" : "failed", output: event.output });
  else if (event.type === "check-ended") {
    const failure = trial.isContended && !trial.isRerun ? "quiet" : "failed";
    Object.assign(trial, { check: event.passed ? "passed" : failure, mark: null, output: event.output });
  }
}
