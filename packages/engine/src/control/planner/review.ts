// Whether a draft is accepted, and if not, what its planner is told.

import type { PlanDocument, Violation } from "../../domain/plan/plan.ts";
import { checkPlan, type PlanCheck } from "../../project-files/plan/check.ts";
import { readPlan } from "../../project-files/plan/read.ts";
import { MAX_PLAN_BYTES } from "./drafts.ts";
import { revisionViolations } from "./revision.ts";
import { type Assessment, assessmentOf, gapsIn } from "./suitability.ts";

export interface DraftReview extends Omit<PlanCheck, "valid"> {
  readonly text: string;
  readonly suitability: Assessment;
  readonly gaps: readonly Violation[];
}

interface ReviewContext {
  readonly checkout: string;
  /** The file that the draft is read as. */
  readonly path: string;
  readonly old: PlanDocument | undefined;
}

/** A draft is accepted if it has no violations, or if it declines to split the work. */
export function reviewOf(text: string, { checkout, path, old }: ReviewContext): DraftReview {
  const empty = { text, suitability: assessmentOf(""), waves: [], violations: [], warnings: [], gaps: [] };
  const flaw =
    text.trim() === ""
      ? "No plan was found in the last message, or in the planner's folder."
      : Buffer.byteLength(text) > MAX_PLAN_BYTES && `It is larger than the limit of ${MAX_PLAN_BYTES / 2 ** 20} MiB.`;
  if (flaw) return { ...empty, violations: [{ rule: "format", message: flaw }] };

  const { plan } = readPlan(path, text);
  const stated = assessmentOf(text);
  // A refusal may come as prose, with no plan around it.
  const suitability = { ...stated, verdict: plan?.verdict ?? (plan?.waves.length ? null : stated.verdict) };
  const review = { ...empty, suitability, gaps: gapsIn(suitability) };
  if (suitability.verdict === "NOT_SUITABLE") return review;
  const { waves, violations, warnings } = checkPlan(path, checkout, text);
  const ofRevision = old && plan ? revisionViolations(old, plan) : [];
  return { ...review, waves, warnings, violations: [...violations, ...ofRevision] };
}
