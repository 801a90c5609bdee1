// Where OpenCode looks for commands, skills and agents.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { DefinitionFolder, Host } from "@escouade/engine/adapter";
import { configFolder, projectFolders } from "./folders.ts";

type Scope = DefinitionFolder["scope"];

function ownFolders(root: string, scope: Scope): DefinitionFolder[] {
  return (["command", "skill", "agent"] as const).flatMap((kind) =>
    [`${kind}s`, kind].map((name) => ({ path: join(root, name), kind, scope, separator: "/" })),
  );
}

function foldersIn(base: string, scope: Scope): DefinitionFolder[] {
  return [
    ...ownFolders(join(base, ".opencode"), scope),
    ...[".claude", ".agents"].map((name) => ({ path: join(base, name, "skills"), kind: "skill" as const, scope })),
  ];
}

function userFolders(host: Host): DefinitionFolder[] {
  const { home, env } = host;
  return [
    ...(env.OPENCODE_CONFIG_DIR ? ownFolders(resolve(env.OPENCODE_CONFIG_DIR), "user") : []),
    ...ownFolders(configFolder(host), "user"),
    ...foldersIn(home, "user"),
  ];
}

export function findDefinitions(host: Host, project: string): DefinitionFolder[] {
  return [...foldersIn(project, "project"), ...userFolders(host)];
}

/** What a session could load, nearest first. */
export function definitionsSeenFrom(host: Host, cwd: string | undefined, repository?: string): DefinitionFolder[] {
  const folders = [
    ...projectFolders(cwd, repository).flatMap((base) => foldersIn(base, "project")),
    ...userFolders(host),
  ];
  return folders.filter(({ path, kind }) => kind !== "agent" && existsSync(path));
}

export function isDefinedIn(folders: readonly DefinitionFolder[], name: string): boolean {
  return folders.some(({ path, kind }) => existsSync(join(path, kind === "skill" ? `${name}/SKILL.md` : `${name}.md`)));
}
