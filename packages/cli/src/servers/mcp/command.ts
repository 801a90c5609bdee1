import { spawnedAgentOf } from "@escouade/engine/runtime";
import { type Handler, type Input, listedIn } from "../../shell/arguments/command.ts";
import { UsageError } from "../../shell/arguments/usage-error.ts";
import { projectFolder } from "../../shell/engine.ts";
import { keepSmall } from "../../shell/footprint.ts";
import { thisHost } from "../../shell/host.ts";
import { Asker } from "../../shell/mcp/asker.ts";
import type { Tool } from "../../shell/mcp/tool.ts";
import { READ_TOOLS } from "./read-tools.ts";
import { serve } from "./server.ts";

const GROUPS = new Map<string, () => Promise<readonly Tool[]>>([
  // Always served. Naming it says that nothing more is wanted.
  ["read", async () => []],
  ["agents", async () => (await import("../../features/agent/tools.ts")).DELEGATION_TOOLS],
  ["squads", async () => (await import("../../features/squad/lead-tools.ts")).LEAD_TOOLS],
  ["waves", async () => (await import("../../features/wave/lead-tools.ts")).WAVE_TOOLS],
]);

async function toolsFor(input: Input): Promise<readonly Tool[]> {
  const names = new Set(listedIn(input, "tools"));
  const groups = Array.from(names, (name) => {
    const load = GROUPS.get(name);
    if (!load) throw new UsageError(`--tools takes ${[...GROUPS.keys()].join(", ")}, not "${name}".`);
    return load;
  });
  if (names.has("squads") && spawnedAgentOf(thisHost()) !== undefined)
    return (await import("../../features/squad/teammate-tools.ts")).TEAMMATE_TOOLS;
  if (names.has("waves") && spawnedAgentOf(thisHost()) !== undefined)
    return (await import("../../features/wave/agent-tools.ts")).WAVE_AGENT_TOOLS;
  return [...READ_TOOLS, ...(await Promise.all(groups.map((load) => load()))).flat()];
}

export const mcpCommand: Handler = async (input) => {
  keepSmall();
  const asker = new Asker(projectFolder(input));
  if (process.stdin.isTTY)
    process.stderr.write("This is an MCP server, for a harness to start: see `escouade install`. Ctrl+D ends it.\n");
  try {
    await serve(await toolsFor(input), asker);
  } finally {
    await asker.close();
  }
  return { json: undefined, text: () => [] };
};
