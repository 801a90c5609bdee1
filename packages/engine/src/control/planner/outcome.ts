// A planner's outcome, as commands and tools give it. Programs rely on these names: add, never change.

import type { Plan } from "../../domain/plan/plan.ts";
import type { PlanCheck } from "../../project-files/plan/check.ts";

export interface PlannerOutcome extends PlanCheck {
  readonly verdict: Plan["verdict"];
  /** The plan's file. Null unless a valid plan was written. */
  readonly path: string | null;
  readonly failedQuestions: readonly { readonly number: number; readonly answer: string }[];
  readonly alternative: string | null;
  /** The copy of the plan that a revision replaced. */
  readonly oldPlanPath: string | null;
}

export const NO_OUTCOME: PlannerOutcome = {
  verdict: null,
  path: null,
  valid: false,
  waves: [],
  violations: [],
  warnings: [],
  failedQuestions: [],
  alternative: null,
  oldPlanPath: null,
};

/** These lines are shown to a person, and are also the result that the planner's parent reads. */
export function plannerOutcomeInWords(outcome: PlannerOutcome): string[] {
  const { verdict, path, waves, violations, failedQuestions, alternative, oldPlanPath } = outcome;
  if (verdict === "NOT_SUITABLE") {
    return [
      "The work is not suitable for waves, so no plan was written.",
      ...failedQuestions.map(({ number, answer }) => `  Question ${number} failed. ${answer}`),
      alternative === null ? "The planner named no alternative." : `Alternative: ${alternative}`,
    ];
  }
  if (path === null) return violations.map(({ rule, message }) => `  ${rule}: ${message}`);
  return [
    `The plan is in ${path}${verdict === null ? "" : ` (${verdict})`}.`,
    ...waves.map(({ number, agents }) => `  Wave ${number}: ${agents.map(({ id }) => id).join(", ")}`),
    ...(oldPlanPath === null ? [] : [`The old plan is kept in ${oldPlanPath}.`]),
    "Review it, then give it to `escouade wave run`.",
  ];
}
