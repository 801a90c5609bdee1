// Where Codex keeps things.
import { closeSync, openSync, readdirSync, readSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import {
  asObject,
  type DefinitionFolder,
  definedNames,
  fileSource,
  findFiles,
  type History,
  type Host,
  isMissing,
  type Problem,
  parseObject,
  reasonOf,
  type Source,
} from "@escouade/engine/adapter";
import { type Lineage, lineageOf } from "./lineage.ts";

export const TITLES_FILE = "session_index.jsonl";
export const IMPORTS_FILE = "external_agent_session_imports.json";
const ROLLOUT = /^rollout-.*\.json(?:l|l\.zst)?$/;
const MAX_FIRST_LINE_BYTES = 512 * 1024;

export const isCompressed = (path: string): boolean => path.endsWith(".zst");
export const threadInName = (path: string): string | undefined =>
  /([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\.jsonl(?:\.zst)?$/.exec(path)?.[1];
const isWholeFile = ({ path }: Source): boolean => path.endsWith(".json");

export function codexHome(host: Host): string {
  return host.env.CODEX_HOME ? resolve(host.env.CODEX_HOME) : join(host.home, ".codex");
}

export function findHistory(host: Host): History {
  const home = codexHome(host);
  const places = [join(home, "sessions"), join(home, "archived_sessions")];
  const found = places.map((place) => findFiles(place, (name) => ROLLOUT.test(name)));
  const files = found.flatMap(({ sources }) => sources);
  const problems = [...found.flatMap((place) => place.problems), ...unreadable(files.filter(isWholeFile))];
  // While Codex compresses or restores a rollout both files exist, and only the plain one is sure to be whole.
  const paths = new Set(files.map(({ path }) => path));
  const sources = files.filter(
    (file) => !isWholeFile(file) && !(isCompressed(file.path) && paths.has(file.path.slice(0, -".zst".length))),
  );
  for (const path of sources.length > 0 ? [join(home, TITLES_FILE), join(home, IMPORTS_FILE)] : []) {
    try {
      sources.push(fileSource(path));
    } catch (error) {
      if (!isMissing(error)) problems.push({ path, reason: reasonOf(error) });
    }
  }
  return { places, sources, problems };
}

/** Codex's lists of threads outlive a deleted rollout, which would then show as an empty session. */
export const threadsOnDisk = (host: Host): ReadonlySet<string> =>
  new Set(findHistory(host).sources.flatMap(({ path }) => threadInName(path) ?? []));

/** Gives one problem for all the old files, since it is shown at every command. */
function unreadable([first, ...others]: readonly Source[]): Problem[] {
  if (!first) return [];
  const subject = others.length === 0 ? "it is" : `it and ${others.length} more are`;
  return [{ path: first.path, reason: `${subject} in the whole-file format of April 2025, which is not read` }];
}

/** The rollout, then those of its sub-agents that lie in the same folder. */
export function findTranscript(path: string): Source[] {
  if (isCompressed(path)) return ROLLOUT.test(basename(path)) ? [fileSource(path)] : [];
  const own = lineageIn(path);
  if (!own) return [];
  const family = new Set([own.thread]);
  const sources = [fileSource(path)];
  // Names sort by time, so a parent comes before its children.
  for (const other of rolloutsBeside(path).sort()) {
    try {
      const lineage = lineageIn(other);
      if (lineage?.launcher === undefined || !family.has(lineage.launcher)) continue;
      sources.push(fileSource(other));
      family.add(lineage.thread);
    } catch {
      // A neighbour that cannot be read is not known to be part of this session.
    }
  }
  return sources;
}

function rolloutsBeside(path: string): string[] {
  return readdirSync(dirname(path), { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^rollout-.*\.jsonl$/.test(entry.name) && entry.name !== basename(path))
    .map(({ name }) => join(dirname(path), name));
}

function lineageIn(path: string): Lineage | undefined {
  const bytes = Buffer.allocUnsafe(MAX_FIRST_LINE_BYTES);
  const file = openSync(path, "r");
  try {
    const head = bytes.subarray(0, readSync(file, bytes, 0, bytes.length, 0));
    const end = head.indexOf(0x0a);
    const record = parseObject(head.toString("utf8", 0, end < 0 ? head.length : end).trim());
    return record?.type === "session_meta" ? lineageOf(asObject(record.payload) ?? {}) : undefined;
  } finally {
    closeSync(file);
  }
}

export function findDefinitions(host: Host, project: string): DefinitionFolder[] {
  const roots = [
    { shared: join(project, ".agents"), own: join(project, ".codex"), scope: "project" },
    { shared: join(host.home, ".agents"), own: codexHome(host), scope: "user" },
  ] as const;
  return roots.flatMap(({ shared, own, scope }): DefinitionFolder[] => [
    { path: join(shared, "skills"), kind: "skill", scope, sigil: "$" },
    { path: join(own, "skills"), kind: "skill", scope, sigil: "$" },
    { path: join(own, "prompts"), kind: "command", scope },
    { path: join(own, "agents"), kind: "agent", scope, suffix: ".toml" },
  ]);
}

/** The skills that a session can load, which may have started in a sub-folder of its project. */
export function skillsAround(host: Host, cwd: string | undefined): ReadonlySet<string> {
  const roots = [host.home];
  for (let up = cwd; up !== undefined && up !== host.home && up !== dirname(up); up = dirname(up)) roots.push(up);
  const folders = roots.flatMap((root) => findDefinitions(host, root)).filter(({ kind }) => kind === "skill");
  return definedNames([...new Map(folders.map((folder) => [folder.path, folder])).values()]);
}
