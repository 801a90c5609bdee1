// What happens in the run of a plan. A seat is a planned agent's place, which one spawned agent holds at a time.
import { Schema } from "effect";
import { Parent } from "../agent/events.ts";
import { event, type Untimed } from "../define-event.ts";
import { Plan } from "../plan/plan.ts";
import { Claim, Deviation, FailureType, Report } from "../plan/report.ts";
import { ESTIMATE_MARK, MaybeNumber, MaybeText, Texts } from "../schemas.ts";

const seat = Schema.String;
const agent = Schema.String;
const wave = Schema.Finite;

/** A commit for each repository, by its name. */
const Tips = Schema.Record(Schema.String, Schema.String);
export type Tips = typeof Tips.Type;

export const Repository = Schema.Struct({
  /** Empty for the repository that the run was started in. */
  name: Schema.String,
  checkout: Schema.String,
  /** The user's branch, and where it stood. */
  branch: Schema.String,
  commit: Schema.String,
  /** The start of the names of the run's branches. */
  stem: Schema.String,
  /** The plan's path from the checkout, if it is in there. */
  planPath: MaybeText,
});
export type Repository = typeof Repository.Type;

/** What git shows of a seat. */
export const Inspection = Schema.Struct({
  hasWorktree: Schema.Boolean,
  /** Where the seat's worktree is, if not on its own branch. */
  strayedTo: MaybeText,
  /** Null while the seat's branch is where it began. */
  commit: MaybeText,
  filesChanged: Texts,
  filesCreated: Texts,
  uncommitted: Texts,
  /** Links that lead out of the repository, and repositories inside it. */
  links: Texts,
  /** The scaffolds that the seat was to write, and that its branch lacks. */
  missing: Texts,
});
export type Inspection = typeof Inspection.Type;

/** Why the run, or one seat, can go no further, and the way on. */
export const Stop = Schema.Struct({ kind: Schema.String, reason: Schema.String, fix: Schema.String });
export type Stop = typeof Stop.Type;

export const Purpose = Schema.Literals(["work", "send-back", "retry", "red", "redirect", "messages"]);
export type Purpose = typeof Purpose.Type;

export const Pause = Schema.Struct({
  kind: Schema.Literals(["gate", "usage limit"]),
  what: Schema.String,
  /** The gate's id in the agent's own stream. */
  gate: Schema.optionalKey(Schema.String),
});
export type Pause = typeof Pause.Type;

/** A `crash` is the supervisor's, and no fault of the agent. */
export const Cause = Schema.Union([FailureType, Schema.Literal("crash")]);
export type Cause = typeof Cause.Type;

/** The harness and model of the agents that name none, and each agent's cap. */
export const Staffing = Schema.Struct({ harness: Schema.String, model: MaybeText, maxUsd: MaybeNumber });
export type Staffing = typeof Staffing.Type;

const Lead = Schema.Literals(["person", "lead"]);

export const PlanOpening = event("plan-opened", {
  id: Schema.String,
  project: Schema.String,
  path: Schema.String,
  plan: Plan,
  repositories: Schema.Array(Repository),
  /** The folder that holds the run's worktrees. */
  folder: Schema.String,
  /** The waves whose work is already on the user's branch. */
  skipped: Schema.Array(Schema.Finite),
  staffing: Staffing,
  parent: Schema.NullOr(Parent),
});
export type PlanOpening = typeof PlanOpening.Type;

export const PlanEvent = Schema.Union([
  PlanOpening,
  event("plan-reviewed", { by: Lead }),
  event("plan-revised", { plan: Plan }),
  event("plan-restaffed", { staffing: Staffing }),
  /** The plan's file now holds this many reports, and this state. */
  event("plan-written", { filed: Schema.Finite, state: Schema.String }),
  event("plan-warned", { text: Schema.String }),
  event("plan-stopped", Stop.fields),
  /** Nothing is left to do without a person, and no agent runs. */
  event("plan-blocked", {}),
  event("plan-resumed", {}),
  event("plan-abandoned", { discards: Schema.Boolean }),
  event("plan-closed", { kept: Texts }),

  event("wave-begun", { wave, bases: Tips }),
  /** An intent. Each integration branch is at `from`, and holds nothing unsaved. */
  event("merge-begun", { wave, from: Tips }),
  event("branch-merged", { seat, commit: MaybeText, tip: Schema.String }),
  event("command-ran", {
    kind: Schema.String,
    command: Schema.String,
    passed: Schema.Boolean,
    ms: Schema.Finite,
    /** Null for the merged result. */
    seat: MaybeText,
  }),
  /** This seat's branch is the one that makes a command fail. */
  event("branch-blamed", { seat, command: Schema.String, output: Schema.String, isMerged: Schema.Boolean }),
  event("wave-verified", { wave, tips: Tips }),
  event("wave-cleared", { wave, kept: Texts }),
  /** An intent, like `merge-begun`. */
  event("landing-begun", { from: Tips }),
  event("landing-verified", { tips: Tips }),
  event("plan-landed", {}),

  /** `litter` is what the set-up left there, which is nobody's work. */
  event("worktree-made", { seat, litter: Texts }),
  event("seat-filled", { seat, agent, harness: Schema.String, model: MaybeText }),
  event("seat-joined", { agent, session: Schema.String }),
  event("seat-prompted", { agent, purpose: Purpose, text: Schema.String, notes: Schema.Array(Schema.Finite) }),
  event("seat-paused", { agent, pause: Schema.NullOr(Pause) }),
  /** `trespasses` are the agent's writes in the user's checkout. */
  event("seat-answered", { agent, flaw: MaybeText, trespasses: Texts }),
  event("seat-dismissed", { agent }),
  event("seat-vacated", { agent, cause: Cause, reason: MaybeText, costUsd: MaybeNumber, ...ESTIMATE_MARK }),
  /** `claim` is the report in the seat's copy of the plan. */
  event("seat-inspected", { seat, inspection: Inspection, claim: Schema.optionalKey(Claim) }),
  event("seat-sent-back", { seat, flaws: Texts }),
  event("seat-retried", { seat, cause: Cause, reason: Schema.String }),
  event("seat-held", { seat, ...Stop.fields }),
  /** The seat is given another go, with or without an instruction. */
  event("seat-redirected", { seat, by: Lead, text: MaybeText }),
  event("seat-replaced", { seat, harness: Schema.String, model: MaybeText }),
  /** A person accepts the seat's branch as it stands. */
  event("seat-excused", { seat, by: Lead }),

  event("claim-made", { seat, by: Schema.String, claim: Claim }),
  event("deviation-declared", { seat, by: Schema.String, deviation: Deviation }),
  event("report-filed", { seat, report: Report }),
  /** `from` is a seat, or `lead`. */
  event("note-sent", { from: Schema.String, to: seat, isDeviation: Schema.Boolean, text: Schema.String }),
  event("notes-steered", { agent, notes: Schema.Array(Schema.Finite) }),
  event("notes-delivered", { notes: Schema.Array(Schema.Finite) }),
]);
export type PlanEvent = typeof PlanEvent.Type;

export type Happening<Type extends PlanEvent["type"]> = Extract<PlanEvent, { readonly type: Type }>;
export type Move = Untimed<PlanEvent>;
