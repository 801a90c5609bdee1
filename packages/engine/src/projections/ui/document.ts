// What the page is given, by `escouade ui` or `replay --html`. The page ships with them, so these shapes may change.

import { Transition, type Workflow } from "../../domain/workflow/schema.ts";
import type { AgentView, Board } from "../documents/board.ts";
import type { Lane } from "../documents/examination.ts";
import type { Finding } from "../documents/finding.ts";
import type { Postmortem, StepView } from "../documents/postmortem.ts";
import type { Everyone } from "../documents/team.ts";
import type { Totals } from "../documents/totals.ts";
import type { CauseView, WorkView } from "../documents/work.ts";
import type { WorkEnding } from "../postmortem/work-words.ts";

export type { PageAction } from "../documents/page-action.ts";

export interface Week {
  /** The week's Monday, as `YYYY-MM-DD` in local time. */
  readonly day: string;
  readonly costUsd: number;
  readonly reworkUsd: number;
  readonly sessions: number;
  readonly returns: number;
}

export interface ProjectSummary extends Pick<Totals, "costUsd" | "reworkUsd" | "reworkUnknownUsd" | "unmeteredStays"> {
  readonly id: string;
  readonly name: string;
  readonly path: string | null;
  readonly harnesses: readonly string[];
  readonly sessions: number;
  readonly runs: number;
  readonly pieces: number;
  readonly brokenRules: number;
  readonly lastAt: number | null;
  /** Oldest first, with no gaps, and a year at most. */
  readonly weeks: readonly Week[];
}

/** `GET /api/overview` */
export interface Overview {
  /** The id of the project that `escouade ui` was started in. */
  readonly here: string;
  readonly projects: readonly ProjectSummary[];
  readonly weeks: readonly Week[];
  readonly warnings: readonly string[];
  readonly everyone?: Everyone;
}

/** `GET /api/board`, and each `board` event of `GET /api/events`. A `changed` event means: fetch the rest again. */
export interface LiveBoard extends Pick<Board, "at" | "more"> {
  /** Agents that need a person come first. `subject` is the id that opens the agent's run, squad, plan or session. */
  readonly agents: readonly (AgentView & { readonly projectId: string | null; readonly subject: string | null })[];
}

interface WayFigures extends Pick<Transition, "from" | "to" | "back" | "condition" | "max"> {
  readonly declared: boolean;
  readonly taken: number;
  /** The highest count of a return within one run. */
  readonly most: number;
  readonly reworkUsd: number | null;
}

export interface WorkflowPage {
  /** The workflow as it now stands, with its corrections. */
  readonly workflow: Workflow;
  readonly steps: readonly Pick<StepView, "step" | "stays" | "costUsd" | "reworkUsd" | "activeMs">[];
  /** Each way that is declared or was taken. */
  readonly ways: readonly WayFigures[];
}

/** A line in a project's list of work. `id` opens its page. */
export interface WorkRow
  extends Pick<WorkView, "startedAt" | "costUsd" | "firstTryUsd" | "reworkUsd" | "reworkUnknownUsd"> {
  readonly kind: "work" | "run" | "session" | "squad" | "plan";
  readonly id: string;
  readonly name: string;
  /** A piece's branch, a run's workflow, or the outcome or phase of a squad or a plan. */
  readonly about: string | null;
  readonly harnesses: readonly string[];
  /** Empty unless the history is a team's. */
  readonly people: readonly string[];
  readonly elapsedMs: number | null;
  readonly rounds: readonly Pick<WorkView["rounds"][number], "cause">[];
  readonly ending: WorkEnding | null;
  readonly findings: number;
}

/** `GET /api/project?id=ID&limit=N` */
export interface ProjectPage {
  readonly project: ProjectSummary;
  readonly workflows: readonly WorkflowPage[];
  readonly causes: readonly CauseView[];
  /** Latest first. What is part of a piece of work, a squad or a plan is not listed apart. */
  readonly work: readonly WorkRow[];
  readonly moreWork: number;
  /** The latest runs, for a workflow's own page. */
  readonly runs?: readonly WorkRow[];
  /** Only the costliest findings. */
  readonly findings: readonly Finding[];
  readonly everyone?: Everyone;
}

/** A line in the log of a squad or a plan. */
export interface Mark {
  readonly at: number;
  readonly who: string | null;
  readonly text: string;
}

/** What the post-mortem leaves out of a squad. */
export interface SquadRecords {
  readonly id: string;
  readonly objective: string;
  readonly messages: readonly {
    readonly at: number | null;
    readonly from: string;
    readonly to: string;
    readonly text: string;
  }[];
  /** Each codename's charter, with its versions in order. */
  readonly charters: readonly { readonly name: string; readonly versions: readonly string[] }[];
}

/** `GET /api/subject?id=ID`, and all that the file of `replay --html` holds. */
export interface SubjectPage {
  readonly subject: {
    readonly kind: "work" | "run" | "session" | "squad" | "plan" | "project" | "everything";
    readonly id: string;
    readonly name: string;
  };
  readonly project: { readonly id: string; readonly name: string } | null;
  readonly postmortem: Postmortem;
  /** Each session's own agent, followed by its sub-agents. Empty for a project, or for everything. */
  readonly lanes: readonly (Lane & { readonly label: string; readonly harness: string })[];
  readonly marks: readonly Mark[];
  /** The workflows' figures count this subject alone. */
  readonly workflows: readonly WorkflowPage[];
  readonly papers: readonly SquadRecords[];
  readonly weeks: readonly Week[];
}

/** What comes with the page itself, as JSON in the element `#escouade`. */
export interface Boot {
  readonly version: string;
  readonly isDemo: boolean;
  /** The history is a team's, which has no live agents and can only be looked at. */
  readonly isEveryone: boolean;
  /** Each harness's name for people, by its id. */
  readonly labels: Readonly<Record<string, string>>;
  /** Set in the file of `replay --html`, which has no server. */
  readonly saved: SubjectPage | null;
}
