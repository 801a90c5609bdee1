// An agent's completion report.
import { Schema } from "effect";
import { MaybeText, Texts } from "../schemas.ts";

export const FAILURE_TYPES = ["transient", "fixable", "timeout", "needs_replan", "escalate"] as const;
export const FailureType = Schema.Literals(FAILURE_TYPES);
export type FailureType = typeof FailureType.Type;

export const Deviation = Schema.Struct({
  description: Schema.String,
  /** Whether other agents must change their work because of the deviation. */
  needsAction: Schema.Boolean,
  /** Agent ids. */
  affects: Texts,
});
export type Deviation = typeof Deviation.Type;

/** The part of a report that only the agent can give. */
export const Claim = Schema.Struct({
  status: Schema.Literals(["complete", "partial", "blocked"]),
  /** Null when complete. */
  failureType: Schema.NullOr(FailureType),
  deviations: Schema.Array(Deviation),
  outOfScope: Texts,
  testsAdded: Texts,
  verification: MaybeText,
  notes: MaybeText,
});
export type Claim = typeof Claim.Type;

/** Claims that the work is complete, and nothing more. */
export const BARE_CLAIM: Claim = {
  status: "complete",
  failureType: null,
  deviations: [],
  outOfScope: [],
  testsAdded: [],
  verification: null,
  notes: null,
};

/** The claim, with what git shows. */
export const Report = Schema.Struct({
  ...Claim.fields,
  repo: MaybeText,
  branch: MaybeText,
  /** Null when nothing is committed. */
  commit: MaybeText,
  filesChanged: Texts,
  filesCreated: Texts,
});
export type Report = typeof Report.Type;
