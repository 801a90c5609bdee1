// An agent's completion report.
import { Schema } from "effect";

const Text = Schema.NullOr(Schema.String);
const Texts = Schema.Array(Schema.String);

export const FAILURE_TYPES = ["transient", "fixable", "timeout", "needs_replan", "escalate"] as const;
export const FailureType = Schema.Literals(FAILURE_TYPES);
export type FailureType = typeof FailureType.Type;

export const Deviation = Schema.Struct({
  description: Schema.String,
  /** Whether others must change their work for it. */
  needsAction: Schema.Boolean,
  /** Agent ids. */
  affects: Texts,
});
export type Deviation = typeof Deviation.Type;

/** What only the agent can say. */
export const Claim = Schema.Struct({
  status: Schema.Literals(["complete", "partial", "blocked"]),
  /** Null when complete. */
  failureType: Schema.NullOr(FailureType),
  deviations: Schema.Array(Deviation),
  outOfScope: Texts,
  testsAdded: Texts,
  verification: Text,
  notes: Text,
});
export type Claim = typeof Claim.Type;

/** That the work is complete, and nothing more. */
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
  repo: Text,
  branch: Text,
  /** Null when nothing is committed. */
  commit: Text,
  filesChanged: Texts,
  filesCreated: Texts,
});
export type Report = typeof Report.Type;
