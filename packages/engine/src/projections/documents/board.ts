// Agents as `escouade agents --json` gives them.
import { Schema } from "effect";
import { WAITS } from "../vocabulary.ts";
import { about, Count, Figure, Flag, MaybeNumber, MaybeText, pick, Text, Texts } from "./fields.ts";
import { SessionView, StayView } from "./postmortem.ts";
import { SpawnedView } from "./spawned.ts";
import { Status } from "./status.ts";
import { Spend } from "./totals.ts";

export const Standing = Schema.Struct({
  status: Status,
  waitingFor: Schema.NullOr(Schema.Literals(WAITS)),
  needsPerson: about("Whether it needs a person.", Flag),
  /** When the agent came to have this status. */
  since: MaybeNumber,
});
export type Standing = typeof Standing.Type;

const Progress = Schema.NullOr(Schema.Struct({ done: Figure, total: Figure }));

/** What the workflow's state files say. */
export const StateProgress = Schema.Struct({ phase: Progress, checked: Progress });
export type StateProgress = typeof StateProgress.Type;

/** Where an agent is in the last workflow that it entered. */
export const Position = Schema.Struct({
  id: Text,
  name: Text,
  run: about("A target for `get_postmortem`.", Text),
  step: about("Null when the agent is outside the workflow.", MaybeText),
  pass: about("Its run's nth stay in the step.", MaybeNumber),
  turn: about("In a prompt loop, the turns played so far.", MaybeNumber),
  since: about("When it entered the step, or went outside.", MaybeNumber),
  ...pick(StayView, "returned", "overMax", "rework"),
  /** Whether another session has taken the run further. */
  isLeftBehind: Flag,
  runCostUsd: MaybeNumber,
  progress: Schema.NullOr(StateProgress),
});
export type Position = typeof Position.Type;

/** A brake that has tripped, and that nobody has lifted. Unless it was `enforced`, the agent goes on. */
export const TripView = Schema.Struct({ brake: Text, reason: Text, enforced: Flag, at: MaybeNumber });
export type TripView = typeof TripView.Type;

export const AgentView = Schema.Struct({
  /** The id of the agent's session, unless Escouade spawned the agent. */
  id: Text,
  session: MaybeText,
  spawned: Schema.NullOr(SpawnedView),
  name: Text,
  ...pick(SessionView, "harness", "project", "branch", "startedAt", "missing"),
  model: MaybeText,
  lastSeenAt: MaybeNumber,
  /** The tool that is running, or that waits for permission. */
  tool: MaybeText,
  subagents: about("Those that are running.", Texts),
  workflow: Schema.NullOr(Position),
  trips: Schema.Array(TripView),
  ...Standing.fields,
  ...Spend.fields,
});
export type AgentView = typeof AgentView.Type;

export const Board = Schema.Struct({
  at: Figure,
  /** The agents that need a person come first. */
  agents: Schema.Array(AgentView),
  /** How many recent agents are past the limit of the list. */
  more: Count,
  /** The agents of the other projects that may be seen. */
  elsewhere: Schema.Struct({ working: Count, needPerson: Count }),
  warnings: Texts,
});
export type Board = typeof Board.Type;
