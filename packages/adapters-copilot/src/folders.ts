// Where Copilot CLI keeps things.
import { readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import {
  type DefinitionFolder,
  fileSource,
  type History,
  type Host,
  isMissing,
  type Problem,
  reasonOf,
  type Source,
} from "@escouade/engine/adapter";
import { userFolders } from "./editor/folders.ts";

const SESSIONS = "session-state";
const EVENTS = "events.jsonl";

export function configFolder(host: Host): string {
  // An agent that Escouade runs may have a stand-in for a home, which goes when it settles.
  const folder = host.env.ESCOUADE_COPILOT_HOME || host.env.COPILOT_HOME;
  return folder ? resolve(folder) : join(host.home, ".copilot");
}

export const hasOwnFolder = (path: string): boolean => basename(path) === EVENTS;

export const isInSessionFolder = (path: string): boolean => hasOwnFolder(path) || basename(dirname(path)) === SESSIONS;

/** Where the store of a session's requests would be. */
export const storeOf = (path: string): string =>
  join(dirname(dirname(hasOwnFolder(path) ? dirname(path) : path)), "session-store.db");

/** The session's id by its path, for a file whose first line is lost. */
export const sessionOfPath = (path: string): string =>
  (hasOwnFolder(path) ? basename(dirname(path)) : basename(path, ".jsonl")) || path;

/** A session's folder also holds snapshots and whatever the agent saved there, so it is not searched. */
export function findSessions(host: Host): History {
  const root = join(configFolder(host), SESSIONS);
  const sources: Source[] = [];
  const problems: Problem[] = [];
  const attempt = (path: string, action: () => void): void => {
    try {
      action();
    } catch (error) {
      if (!isMissing(error)) problems.push({ path, reason: reasonOf(error) });
    }
  };
  attempt(root, () => {
    for (const entry of readdirSync(root, { withFileTypes: true })) {
      const isFlat = entry.name.endsWith(".jsonl") && !entry.isDirectory();
      const path = isFlat ? join(root, entry.name) : join(root, entry.name, EVENTS);
      if (isFlat || !entry.isFile()) attempt(path, () => sources.push(fileSource(path)));
    }
  });
  return { places: [root], sources, problems };
}

export function findDefinitions(host: Host, project: string): DefinitionFolder[] {
  const config = configFolder(host);
  return [
    { path: join(project, ".github", "skills"), kind: "skill", scope: "project" },
    { path: join(project, ".agents", "skills"), kind: "skill", scope: "project" },
    { path: join(project, ".claude", "skills"), kind: "skill", scope: "project" },
    { path: join(project, ".claude", "commands"), kind: "command", scope: "project" },
    // The CLI does not load prompt files, but the editor does, and a workflow is often written in them.
    { path: join(project, ".github", "prompts"), kind: "command", scope: "project", suffix: ".prompt.md" },
    { path: join(project, ".github", "agents"), kind: "agent", scope: "project", suffix: ".agent.md" },
    { path: join(project, ".claude", "agents"), kind: "agent", scope: "project" },
    { path: join(config, "skills"), kind: "skill", scope: "user" },
    { path: join(host.home, ".agents", "skills"), kind: "skill", scope: "user" },
    { path: join(config, "agents"), kind: "agent", scope: "user", suffix: ".agent.md" },
    { path: join(config, "agents"), kind: "agent", scope: "user" },
    ...userFolders(host).map(
      (user): DefinitionFolder => ({
        path: join(user, "prompts"),
        kind: "command",
        scope: "user",
        suffix: ".prompt.md",
      }),
    ),
  ];
}
