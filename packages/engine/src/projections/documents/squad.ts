// A squad in the post-mortem.
import { Schema } from "effect";
import { Count, Figure, Flag, listOf, MaybeNumber, MaybeText, oneOf, pick, Text, Texts } from "./fields.ts";

/** A registry kept by hand has times of day and no dates, so only its durations are known. */
const PERIOD = { startedAt: MaybeNumber, elapsedMs: MaybeNumber };
const PHASES = ["stand-up", "run", "rotate", "dissolve"] as const;

/** One agent. Several can hold a codename, one after another. */
export const MemberView = Schema.Struct({
  id: MaybeText,
  name: Text,
  archetype: MaybeText,
  model: MaybeText,
  /** The version of the agent's charter. */
  charter: MaybeNumber,
  status: oneOf("starting", "live", "retired", "stopped", "lost"),
  /** Ids among the post-mortem's `sessions`. Empty for an agent that worked inside its lead's session. */
  sessions: Texts,
  costUsd: MaybeNumber,
});
export type MemberView = typeof MemberView.Type;

/** What one agent did under a codename. */
export const TenureView = Schema.Struct({
  agent: MaybeText,
  ...pick(MemberView, "model", "sessions", "costUsd"),
  /** From the agent's spawning to its leaving. */
  elapsedMs: MaybeNumber,
  /** Null for a registry, whose files do not say when a task was done. */
  tasksDone: MaybeNumber,
  strikes: Count,
});
export type TenureView = typeof TenureView.Type;

/** The turns for charters, messages, checkpoints, consolidation and handoffs, as against those for work and review. */
export const CoordinationView = Schema.Struct({
  costUsd: Figure,
  /** Their share of the cost of all turns, from 0 to 1. */
  share: Figure,
  /** Dollars for each purpose that turns had, work and review included. */
  byPurpose: Schema.Record(Text, Figure),
});
export type CoordinationView = typeof CoordinationView.Type;

export const SquadGateView = Schema.Struct({
  id: Text,
  name: Text,
  action: Text,
  status: oneOf("open", "approved", "denied", "lapsed"),
  by: Schema.NullOr(oneOf("lead", "person", "engine")),
});
export type SquadGateView = typeof SquadGateView.Type;

const SETBACK = { name: Text, reason: Text, at: MaybeNumber };

export const SquadView = Schema.Struct({
  id: Text,
  name: Text,
  ...PERIOD,
  /** How the squad is known: Escouade ran it, from its registry's files, or from a harness's own team's transcripts. */
  source: oneOf("journal", "registry", "team"),
  project: MaybeText,
  /** The squad's registry or its archive. */
  folder: MaybeText,
  phase: oneOf(...PHASES, "dissolved"),
  /** Null until the squad is dissolved. */
  outcome: Schema.NullOr(oneOf("complete", "aborted", "criteria-unmet", "unverified")),
  phases: listOf({ phase: oneOf(...PHASES), ...PERIOD }),
  /** `met` is null for a criterion that has not been verified. */
  criteria: listOf({ id: Text, text: Text, met: Schema.NullOr(Flag) }),
  roster: Schema.Array(MemberView),
  tasks: listOf({ id: Text, title: Text, owner: MaybeText, status: Text, strikes: listOf(SETBACK) }),
  /** `before` is the agent that left, and `after` its successor. */
  rotations: listOf({ ...SETBACK, before: Schema.NullOr(TenureView), after: Schema.NullOr(TenureView) }),
  gates: Schema.Array(SquadGateView),
  /** The budget and the counts are per codename. */
  messages: Schema.Struct({ budget: Count, sent: Schema.Record(Text, Count) }),
  /** The ids of the agents' sessions, with a team's lead first. */
  sessions: Texts,
  /** What the whole roster cost over the whole mission. Unknown costs are left out. */
  costUsd: MaybeNumber,
  /** Null unless Escouade ran the squad, and the cost of every turn is known. */
  coordination: Schema.NullOr(CoordinationView),
});
export type SquadView = typeof SquadView.Type;
