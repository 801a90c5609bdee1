export type { Alone, Evidence } from "../discovery/discovery.ts";
export type { LiveStateFile } from "../discovery/live-state.ts";
export { entrySteps } from "../workflow/graph.ts";
export { type Explanation, explain, explainableNames } from "./explain.ts";
export type { ChainProposal } from "./lone-chains.ts";
export { sideSteps } from "./side-steps.ts";
export { type Survey, survey } from "./survey.ts";
export type { WayProposal, WitnessedTransition, WitnessedWorkflow } from "./ways-taken.ts";
