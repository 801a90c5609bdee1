// What a plan says, whichever form it was written in.
import { Schema } from "effect";
import { MaybeNumber, MaybeText, Texts } from "../schemas.ts";
import { FailureType, type Report } from "./report.ts";

export const PlannedAgent = Schema.Struct({
  id: Schema.String,
  role: MaybeText,
  task: Schema.String,
  /** Paths or globs from the root of its repository, with forward slashes. No lockfile is among them. */
  files: Texts,
  /** Null for the repository that holds the plan. */
  repo: MaybeText,
  /** Agent ids. */
  dependencies: Texts,
  harness: MaybeText,
  model: MaybeText,
});
export type PlannedAgent = typeof PlannedAgent.Type;

export const Wave = Schema.Struct({ number: Schema.Finite, agents: Schema.Array(PlannedAgent) });
export type Wave = typeof Wave.Type;

export const Contract = Schema.Struct({
  name: Schema.String,
  description: MaybeText,
  definition: Schema.String,
  location: MaybeText,
});
export type Contract = typeof Contract.Type;

export const Scaffold = Schema.Struct({
  file: Schema.String,
  contents: MaybeText,
  importPath: MaybeText,
  repo: MaybeText,
});
export type Scaffold = typeof Scaffold.Type;

export const QualityGate = Schema.Struct({
  type: Schema.String,
  command: Schema.String,
  required: Schema.Boolean,
  /** Null where the plan does not say. */
  timing: Schema.NullOr(Schema.Literals(["pre-merge", "post-merge"])),
  /** Whether the gate rewrites files, as a formatter does. */
  fixes: Schema.Boolean,
  /** Null for every repository. */
  repo: MaybeText,
});
export type QualityGate = typeof QualityGate.Type;

/** What the plan says under its `escouade` key. */
export const Workshop = Schema.Struct({
  /** A command that runs in each new worktree. */
  setup: MaybeText,
  /** Ignored files or folders that each worktree gets a copy of. */
  copy: Texts,
  /** By a lockfile's name, the command that makes it again. */
  lockfiles: Schema.Record(Schema.String, Schema.String),
  /** By the name that the plan gives a repository. */
  repos: Schema.Record(Schema.String, Schema.Struct({ path: MaybeText, testCommand: MaybeText })),
  /** How long one command may run. */
  checkMinutes: MaybeNumber,
});
export type Workshop = typeof Workshop.Type;

export const Plan = Schema.Struct({
  title: Schema.String,
  /** The slug is safe in a branch's name and in a path. */
  slug: Schema.String,
  verdict: Schema.NullOr(Schema.Literals(["SUITABLE", "SUITABLE_WITH_CAVEATS", "NOT_SUITABLE"])),
  testCommand: MaybeText,
  lintCommand: MaybeText,
  contracts: Schema.Array(Contract),
  scaffolds: Schema.Array(Scaffold),
  qualityGates: Schema.Array(QualityGate),
  /** In the order that they run. */
  waves: Schema.Array(Wave),
  /** Where the plan overrides how often a type of failure is tried again. */
  retries: Schema.Array(Schema.Struct({ type: FailureType, times: Schema.Finite })),
  workshop: Workshop,
});
export type Plan = typeof Plan.Type;

export type PlanState =
  | "REVIEWED"
  | "SCAFFOLD_PENDING"
  | "WAVE_PENDING"
  | "WAVE_EXECUTING"
  | "WAVE_MERGING"
  | "WAVE_VERIFIED"
  | "BLOCKED"
  | "COMPLETE";

/** What a run writes into its plan. Writing it never changes the `Plan` that is read back. */
export interface Progress {
  readonly state: PlanState;
  /** By agent id. */
  readonly reports: ReadonlyMap<string, Report>;
  /** By wave number, the commit that its worktrees start from. */
  readonly bases: ReadonlyMap<number, string>;
  /** The commit that holds the scaffolds. */
  readonly scaffolded: string | null;
  /** `YYYY-MM-DD`, once complete. */
  readonly completedOn: string | null;
}

export interface Violation {
  /** `I1` to `I3`, or a word such as `format`. */
  readonly rule: string;
  /** What is wrong, where, and the likely fix. */
  readonly message: string;
}

/** A plan's file, as it was read. */
export interface PlanDocument {
  /** Undefined if the file could not be read as a plan. */
  readonly plan: Plan | undefined;
  readonly violations: readonly Violation[];
  /** What is odd, and does not stop a run. */
  readonly warnings: readonly string[];
  readonly isComplete: boolean;
  /** Whether the plan marks every scaffold as committed. */
  readonly isScaffolded: boolean;
  /** By agent id. */
  readonly reports: ReadonlyMap<string, Report>;
}
