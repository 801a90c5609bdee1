import { thisSystem } from "./this-system.ts";

/** The agent that this process runs under, even if a harness gave it a clean environment. */
export const spawnedAgentAbove = (): string | undefined => thisSystem.variableAbove("ESCOUADE_AGENT_ID");
