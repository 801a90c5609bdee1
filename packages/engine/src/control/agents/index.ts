export { AgentDefinition } from "../../project-files/pattern/member.ts";
export { type Caller, type Client, callerIn, spawnedAgentOf } from "./caller.ts";
export * as manageAgents from "./manage.ts";
export { membersOfFile, type PatternListing, patternMembers, patternsAround } from "./patterns.ts";
export type { AgentReport, Report } from "./report.ts";
export { MAX_TASK_BYTES, type Recruit } from "./roster.ts";
export { type Spawning, spawnAgents, type Terms } from "./spawn.ts";
