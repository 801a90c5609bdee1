// Where Cursor keeps its settings, commands, skills and agents.
import { dirname, join, resolve } from "node:path";
import type { DefinitionFolder, Host } from "@escouade/engine/adapter";

/** Either variable moves the CLI's own store. Whether transcripts go with it is not known, so all are tried. */
export function userFolders({ home, env }: Host): string[] {
  const moved = [env.CURSOR_CONFIG_DIR, env.XDG_CONFIG_HOME && join(env.XDG_CONFIG_HOME, "cursor")];
  return [...new Set([join(home, ".cursor"), ...moved.flatMap((folder) => (folder ? resolve(folder) : []))])];
}

const BORROWED = [
  [".agents", "skill"],
  [".claude", "skill"],
  [".codex", "skill"],
  [".claude", "agent"],
  [".codex", "agent"],
] as const;

function definitionsUnder(root: string, scope: DefinitionFolder["scope"]): DefinitionFolder[] {
  return [
    { path: join(root, ".cursor", "commands"), kind: "command", scope, separator: "/" },
    { path: join(root, ".cursor", "skills"), kind: "skill", scope },
    { path: join(root, ".cursor", "agents"), kind: "agent", scope },
    ...BORROWED.map(([owner, kind]) => ({ path: join(root, owner, `${kind}s`), kind, scope })),
  ];
}

export function findDefinitions(host: Host, project: string): DefinitionFolder[] {
  return [...definitionsUnder(project, "project"), ...definitionsUnder(host.home, "user")];
}

/** The folders for a chat that may have started in a sub-folder of its project. The nearest come first. */
export function definitionsAround(host: Host, cwd: string | undefined): DefinitionFolder[] {
  const folders: DefinitionFolder[] = [];
  for (let up = cwd; up !== undefined && up !== host.home && up !== dirname(up); up = dirname(up))
    folders.push(...definitionsUnder(up, "project"));
  return [...folders, ...definitionsUnder(host.home, "user")];
}
