// The post-mortem as `escouade replay --json` gives it. Programs rely on these names: add, never change.
// Times are epoch milliseconds, and null stands for what is not known.

import type { Answers } from "./answers.ts";
import type { CoverageView, LastEdit, TimeView } from "./examination.ts";
import type { Finding } from "./finding.ts";
import type { PlanView } from "./plan.ts";
import type { SquadView } from "./squad.ts";
import type { Everyone } from "./team.ts";
import type { Rework, Spend, Totals } from "./totals.ts";
import type { CauseView, WorkTurnView, WorkView } from "./work.ts";

export type Outcome = "running" | "done" | "back" | "failed" | "stopped" | "left";

export interface StayView extends Spend {
  readonly id: string;
  readonly workflow: string | null;
  readonly version: string | null;
  readonly step: string | null;
  readonly run: string | null;
  readonly door: string | null;
  readonly return: boolean;
  readonly lap: boolean;
  readonly rework: boolean;
  readonly overMax: boolean;
  /** Set for a return: where from, whether the workflow declares it, and which one of how many allowed. */
  readonly returned: {
    readonly from: string;
    readonly declared: boolean;
    readonly count: number;
    readonly max: number | null;
  } | null;
  /** For a return, the condition that the workflow gives. */
  readonly reason: string | null;
  /** The step's returns to itself. */
  readonly relaunches: number;
  readonly outcome: Outcome;
  readonly startedAt: number | null;
  readonly endedAt: number | null;
  readonly elapsedMs: number | null;
  readonly waitingMs: number;
  readonly turns: number;
  readonly subagents: readonly string[];
  readonly did: readonly string[];
  readonly filesWritten: number;
}

export interface SessionView extends Spend {
  readonly id: string;
  readonly harness: string;
  readonly project: string | null;
  /** Whose it is, in a team's history. */
  readonly person?: string;
  readonly machine?: string;
  readonly title: string | null;
  readonly branch: string | null;
  readonly forkedFrom: string | null;
  /** Its harness's own teams that it was in. */
  readonly teams: readonly { readonly name: string; readonly role: "lead" | "teammate" }[];
  readonly missing: readonly string[];
  readonly startedAt: number | null;
  readonly endedAt: number | null;
  readonly turns: number;
  /** Of its work in no run, if it was examined. */
  readonly lastEdit: LastEdit | null;
  readonly stays: readonly StayView[];
}

export interface RunView extends Spend, Rework {
  readonly id: string;
  readonly name: string;
  readonly workflow: string;
  /** The workflow's steps, in order. */
  readonly steps: readonly string[];
  /** Those that can send work back. */
  readonly checkingSteps: readonly string[];
  /** Those that it went past, though every declared way leads through them. */
  readonly skipped: readonly string[];
  /** Null if it edited no code, or was not examined. */
  readonly lastEdit: LastEdit | null;
  readonly project: string | null;
  readonly startedAt: number | null;
  readonly endedAt: number | null;
  /** Ids, in order. */
  readonly stays: readonly string[];
}

export interface StepView extends Spend, Rework {
  readonly workflow: string;
  readonly step: string;
  readonly stays: number;
}

/** A return, with all the rework up to the next one. */
export interface ReturnView {
  readonly run: string;
  readonly stay: string;
  readonly from: string;
  readonly to: string;
  readonly reworkUsd: number | null;
  readonly reworkMs: number | null;
}

export interface Group extends Spend {
  /** Null gathers what has no value: the session's own agent, work outside any command, an unknown day. */
  readonly key: string | null;
}

export interface TurnView extends Spend {
  readonly session: string;
  readonly startedAt: number | null;
  readonly command: string | null;
}

export const GROUPINGS = [
  "session",
  "day",
  "branch",
  "model",
  "harness",
  "project",
  "subagent",
  "command",
  "work",
] as const;
export type Grouping = (typeof GROUPINGS)[number];

/** A stretch of a critical path. Each begins where the last ended. */
export interface Link {
  readonly from: number;
  readonly to: number;
  /** An agent's name, a step, `person` or `engine`. */
  readonly who: string;
  /** Escouade's own words. A command or a gate's action comes after a colon. */
  readonly what: string;
  readonly session: string | null;
}

export interface Postmortem extends Answers {
  readonly window: { readonly since: number | null; readonly until: number | null };
  /** In the order that they began. */
  readonly work: readonly WorkView[];
  /** Those that had a round, costliest first. */
  readonly causes: readonly CauseView[];
  /** In order of time. Only with `--turns`, and for one piece of work. */
  readonly turns?: readonly WorkTurnView[];
  readonly sessions: readonly SessionView[];
  readonly runs: readonly RunView[];
  readonly steps: readonly StepView[];
  /** Costliest first. */
  readonly returns: readonly ReturnView[];
  readonly costliestTurns: readonly TurnView[];
  /** Always by model, sub-agent and command, and also by what `--by` asks for. */
  readonly by: { readonly [Key in Grouping]?: readonly Group[] };
  readonly totals: Totals;
  readonly squads: readonly SquadView[];
  readonly plans: readonly PlanView[];
  /** For one run, squad or plan: the chain of work that set its finish time, in order. */
  readonly criticalPath: readonly Link[] | null;
  /** Of the sessions that were examined. Null if none has times. */
  readonly time: TimeView | null;
  readonly coverage: CoverageView;
  /** Costliest first. */
  readonly findings: readonly Finding[];
  readonly warnings: readonly string[];
  /** Set in a team's overview, whose figures count everything and whose lists hold only some. */
  readonly everyone?: Everyone;
}
