export { projectIdOf } from "../../projections/status/project-id.ts";
export type { FollowedAgent } from "./agents.ts";
export { openQuestions, type Questions, workflowIdFrom } from "./questions.ts";
export { type BoardRequest, type Look, lookOnce, watch } from "./watch.ts";
