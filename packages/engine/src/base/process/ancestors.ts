import { processTable } from "./process-table.ts";

/** The agent that this process runs under, even if a harness gave it a clean environment. */
export const spawnedAgentAbove = (): string | undefined => processTable.variableAbove("ESCOUADE_AGENT_ID");
