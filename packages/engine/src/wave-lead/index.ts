export { claimFrom } from "../plan/claims.ts";
export { FailureType } from "../plan/report.ts";
export type { Command as PlanCommand } from "../wave/decide.ts";
export { Need, needsOf as planNeedsOf, PlanStatus, planStatusOf } from "../wave/status.ts";
export { answerPlanGate, directPlan, followPlan, notePlanLook, serveWave } from "./direct.ts";
export { findPlan } from "./find.ts";
export type { PlanBook } from "./plan-book.ts";
export { Review } from "./review.ts";
export { type Started, startPlan } from "./start.ts";
