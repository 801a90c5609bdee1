// What a plan says, whichever form it was written in.
import { Schema } from "effect";
import { FailureType, type Report } from "./report.ts";

const Text = Schema.NullOr(Schema.String);
const Texts = Schema.Array(Schema.String);

export const PlannedAgent = Schema.Struct({
  id: Schema.String,
  role: Text,
  task: Schema.String,
  /** Paths or globs from the root of its repository, with forward slashes. No lockfile is among them. */
  files: Texts,
  /** Null for the repository that holds the plan. */
  repo: Text,
  /** Agent ids. */
  dependencies: Texts,
  harness: Text,
  model: Text,
});
export type PlannedAgent = typeof PlannedAgent.Type;

export const Wave = Schema.Struct({ number: Schema.Finite, agents: Schema.Array(PlannedAgent) });
export type Wave = typeof Wave.Type;

export const Contract = Schema.Struct({
  name: Schema.String,
  description: Text,
  definition: Schema.String,
  location: Text,
});
export type Contract = typeof Contract.Type;

export const Scaffold = Schema.Struct({ file: Schema.String, contents: Text, importPath: Text, repo: Text });
export type Scaffold = typeof Scaffold.Type;

export const QualityGate = Schema.Struct({
  type: Schema.String,
  command: Schema.String,
  required: Schema.Boolean,
  /** Null where the plan does not say. */
  timing: Schema.NullOr(Schema.Literals(["pre-merge", "post-merge"])),
  /** Whether it rewrites files, as a formatter does. */
  fixes: Schema.Boolean,
  /** Null for every repository. */
  repo: Text,
});
export type QualityGate = typeof QualityGate.Type;

/** What the plan says under its `escouade` key. */
export const Workshop = Schema.Struct({
  /** Run in each new worktree. */
  setup: Text,
  /** Ignored files or folders that each worktree gets a copy of. */
  copy: Texts,
  /** By a lockfile's name, the command that makes it again. */
  lockfiles: Schema.Record(Schema.String, Schema.String),
  /** By the name that the plan gives a repository. */
  repos: Schema.Record(Schema.String, Schema.Struct({ path: Text, testCommand: Text })),
  /** How long one command may run. */
  checkMinutes: Schema.NullOr(Schema.Finite),
});
export type Workshop = typeof Workshop.Type;

export const Plan = Schema.Struct({
  title: Schema.String,
  /** Safe in a branch's name and in a path. */
  slug: Schema.String,
  verdict: Schema.NullOr(Schema.Literals(["SUITABLE", "SUITABLE_WITH_CAVEATS", "NOT_SUITABLE"])),
  testCommand: Text,
  lintCommand: Text,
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
  /** Undefined if nothing could be made of it. */
  readonly plan: Plan | undefined;
  readonly violations: readonly Violation[];
  /** What is odd, and does not stop a run. */
  readonly warnings: readonly string[];
  readonly isComplete: boolean;
  /** Whether it marks every scaffold as committed. */
  readonly isScaffolded: boolean;
  /** By agent id. */
  readonly reports: ReadonlyMap<string, Report>;
}
