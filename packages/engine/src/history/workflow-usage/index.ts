export { entrySteps } from "../../domain/workflow/graph.ts";
export type { Evidence } from "../../project-files/discovery/discovery.ts";
export type { LiveStateFile } from "../../project-files/discovery/live-state.ts";
export { type Explanation, explain, explainableNames } from "./explain.ts";
export { sideSteps } from "./side-steps.ts";
export { type Survey, survey } from "./survey.ts";
export type { WitnessedTransition, WitnessedWorkflow } from "./ways-taken.ts";
