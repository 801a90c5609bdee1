// Where Claude Code keeps things.
import { dirname, join, resolve } from "node:path";
import {
  asText,
  type DefinitionFolder,
  definedNames,
  fileSource,
  findFiles,
  followJsonl,
  type History,
  type Host,
  type Source,
} from "@escouade/engine/adapter";
import { findDesktopHistory } from "./desktop.ts";
import { pluginFolders } from "./plugins.ts";

export function configFolder(host: Host): string {
  return host.env.CLAUDE_CONFIG_DIR ? resolve(host.env.CLAUDE_CONFIG_DIR) : join(host.home, ".claude");
}

/** `journal.jsonl` lies among a workflow's sub-agents and is no transcript; `calls.jsonl.record` is one. */
const isTranscript = (name: string): boolean =>
  name === "calls.jsonl.record" || (name.endsWith(".jsonl") && name !== "journal.jsonl");

export function findHistory(host: Host): History {
  const projects = join(configFolder(host), "projects");
  const { sources, problems } = findFiles(projects, isTranscript);
  const desktop = findDesktopHistory(host, isTranscript);
  return {
    places: [projects, ...desktop.places],
    sources: sources.concat(desktop.sources),
    problems: problems.concat(desktop.problems),
  };
}

export function findTranscript(path: string): Source[] {
  if (!holdsConversation(path)) return [];
  const { sources } = findFiles(join(path.replace(/\.jsonl$/, ""), "subagents"), isTranscript);
  return [fileSource(path), ...sources.filter((source) => source.path !== path)];
}

function holdsConversation(path: string): boolean {
  let found = false;
  const [firstPiece] = followJsonl(path, null, {
    start: () => null,
    record(record) {
      found ||= asText(record.sessionId) !== undefined && (record.type === "user" || record.type === "assistant");
    },
  });
  return firstPiece !== undefined && found;
}

export function findDefinitions(host: Host, project: string): DefinitionFolder[] {
  const config = configFolder(host);
  const foldersIn = (root: string, scope: DefinitionFolder["scope"]): DefinitionFolder[] =>
    (["command", "skill", "agent"] as const).map((kind) => ({ path: join(root, `${kind}s`), kind, scope }));
  return [
    ...foldersIn(join(project, ".claude"), "project"),
    ...foldersIn(config, "user"),
    ...pluginFolders(config, project),
  ];
}

/** Whether a command or a skill has this name, for a session in that folder. */
export type IsDefined = (name: string, cwd: string | undefined) => boolean;

const upFrom = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...upFrom(dirname(folder))];

/** The folders are listed only once a prompt needs them. */
export function definedOn(host: Host): IsDefined {
  const byFolder = new Map<string, ReadonlySet<string>>();
  return (name, cwd = host.home) => {
    if (!byFolder.has(cwd)) {
      const folders = upFrom(cwd).flatMap((folder) => findDefinitions(host, folder));
      byFolder.set(cwd, definedNames([...new Map(folders.map((folder) => [folder.path, folder])).values()]));
    }
    return byFolder.get(cwd)?.has(name) ?? false;
  };
}
