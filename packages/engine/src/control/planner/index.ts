export { draftedInWords } from "./outcome.ts";
export { awaitPlanner, type Planning, startPlanner } from "./planner.ts";
