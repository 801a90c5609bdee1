export type { Change } from "./change.ts";
export { hasSetup, isPresent, type SetupAdapter } from "./harnesses.ts";
export type { Program } from "./launcher.ts";
export { applySetup, changesIn, planSetup, type SetupPlan, type SetupRequest } from "./plan.ts";
export { TOOL_CHOICES } from "./server-tools.ts";
