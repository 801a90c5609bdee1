export { FailureType } from "../../domain/plan/report.ts";
export type { Command as PlanCommand } from "../../domain/wave/decide.ts";
export { claimFrom } from "../../project-files/plan/claims.ts";
export { Need, needsOf as planNeedsOf, PlanStatus, planStatusOf } from "../../projections/wave/status.ts";
export { answerPlanGate, directPlan, followPlan, notePlanLook, serveWave } from "./direct.ts";
export { findPlan, type PlanStream } from "./plans.ts";
export { Review } from "./review.ts";
export { type Started, startPlan } from "./start.ts";
