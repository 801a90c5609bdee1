import { join } from "node:path";
import { isTeamId } from "../../domain/agent/ids.ts";

export interface AgentFiles {
  readonly folder: string;
  readonly task: string;
  readonly result: string;
  readonly log: string;
  /** What the agent has said so far, so that a crash keeps it. */
  readonly reply: string;
  /** Holds the reply and the launch's own files until the agent settles. The agent may not write there. */
  readonly scratch: string;
}

export function filesOf(dataFolder: string, agent: string): AgentFiles {
  const folder = join(dataFolder, "agents", agent);
  const scratch = join(dataFolder, "launches", agent);
  return {
    folder,
    task: join(folder, "task.md"),
    result: join(folder, "result.md"),
    log: join(folder, "agent.log"),
    reply: join(scratch, "reply.md"),
    scratch,
  };
}

export const sharedFolderOf = (dataFolder: string, delegation: string): string | null =>
  isTeamId(delegation) ? join(dataFolder, "teams", delegation, "shared") : null;
