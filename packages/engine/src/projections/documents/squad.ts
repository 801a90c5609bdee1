// A squad in the post-mortem. Programs rely on these names: add, never change.
// A registry kept by hand has times of day and no dates, so its instants are null and only its durations are known.

interface Period {
  readonly startedAt: number | null;
  readonly elapsedMs: number | null;
}

interface PhaseView extends Period {
  readonly phase: "stand-up" | "run" | "rotate" | "dissolve";
}

/** One agent. A codename has one after another. */
export interface MemberView {
  readonly id: string | null;
  readonly name: string;
  readonly archetype: string | null;
  readonly model: string | null;
  /** The version of its charter. */
  readonly charter: number | null;
  readonly status: "starting" | "live" | "retired" | "stopped" | "lost";
  /** Ids among the post-mortem's `sessions`. None for an agent that worked inside its lead's. */
  readonly sessions: readonly string[];
  readonly costUsd: number | null;
}

interface StrikeView {
  readonly name: string;
  readonly reason: string;
  readonly at: number | null;
}

interface SquadTaskView {
  readonly id: string;
  readonly title: string;
  readonly owner: string | null;
  readonly status: string;
  readonly strikes: readonly StrikeView[];
}

/** What one agent did under a codename. */
export interface TenureView {
  readonly agent: string | null;
  readonly model: string | null;
  readonly sessions: readonly string[];
  readonly costUsd: number | null;
  /** From its spawning to its leaving. */
  readonly elapsedMs: number | null;
  /** Null for a registry, whose files do not say when a task was done. */
  readonly tasksDone: number | null;
  readonly strikes: number;
}

interface RotationView {
  readonly name: string;
  readonly reason: string;
  readonly at: number | null;
  /** The agent that left, and its successor. Null where there was none. */
  readonly before: TenureView | null;
  readonly after: TenureView | null;
}

/** The turns for charters, messages, checkpoints, consolidation and handoffs, as against those for work and review. */
export interface CoordinationView {
  readonly costUsd: number;
  /** Of the cost of all turns, from 0 to 1. */
  readonly share: number;
  /** Dollars for each purpose that turns had, work and review included. */
  readonly byPurpose: Readonly<Record<string, number>>;
}

export interface SquadGateView {
  readonly id: string;
  readonly name: string;
  readonly action: string;
  readonly status: "open" | "approved" | "denied" | "lapsed";
  readonly by: "lead" | "person" | "engine" | null;
}

export interface SquadView extends Period {
  readonly id: string;
  readonly name: string;
  /** What it is known from: Escouade ran it, its registry's files, or the transcripts of a harness's own team. */
  readonly source: "journal" | "registry" | "team";
  readonly project: string | null;
  /** Its registry or its archive. */
  readonly folder: string | null;
  readonly phase: PhaseView["phase"] | "dissolved";
  /** Null until it is dissolved. */
  readonly outcome: "complete" | "aborted" | "criteria-unmet" | "unverified" | null;
  readonly phases: readonly PhaseView[];
  /** `met` is null for one that has not been verified. */
  readonly criteria: readonly { readonly id: string; readonly text: string; readonly met: boolean | null }[];
  readonly roster: readonly MemberView[];
  readonly tasks: readonly SquadTaskView[];
  readonly rotations: readonly RotationView[];
  readonly gates: readonly SquadGateView[];
  /** The budget is each codename's, and so are the counts. */
  readonly messages: { readonly budget: number; readonly sent: Readonly<Record<string, number>> };
  /** The ids of its agents' sessions, with a team's lead first. */
  readonly sessions: readonly string[];
  /** Of the whole roster over the whole mission. It leaves out unknown costs, and is null if all are. */
  readonly costUsd: number | null;
  /** Null unless Escouade ran it, and the cost of every turn is known. */
  readonly coordination: CoordinationView | null;
}
