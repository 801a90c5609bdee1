// Where OpenCode keeps its sessions.
import { readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import {
  databaseSource,
  type History,
  type Host,
  headOf,
  isMissing,
  type Problem,
  reasonOf,
  type Source,
} from "@escouade/engine/adapter";
import { dataFolder } from "./folders.ts";
import { familyOf, sessionSource } from "./stores/files.ts";

const DATABASE_NAME = /^opencode(?:-.+)?\.db$/;
const SCHEMA_BYTES = 256 * 1024;

export function findHistory(host: Host): History {
  const { env } = host;
  const data = dataFolder(host);
  const problems: Problem[] = [];
  const attempt = <Item>(path: string, find: (path: string) => Item[]): Item[] => {
    try {
      return find(path);
    } catch (error) {
      if (!isMissing(error)) problems.push({ path, reason: reasonOf(error) });
      return [];
    }
  };
  const entriesOf = (folder: string) => attempt(folder, () => readdirSync(folder, { withFileTypes: true }));
  const filesIn = (folder: string, name: RegExp): string[] =>
    entriesOf(folder).flatMap((entry) => (name.test(entry.name) ? join(folder, entry.name) : []));
  const foldersIn = (folder: string): string[] =>
    entriesOf(folder).flatMap((entry) => (entry.isFile() ? [] : join(folder, entry.name)));

  const chosen = env.OPENCODE_DB && env.OPENCODE_DB !== ":memory:" ? [resolve(data, env.OPENCODE_DB)] : [];
  const databases = new Set([...chosen, ...filesIn(data, DATABASE_NAME)]);
  const sessionFiles = [
    ...foldersIn(join(data, "storage", "session")),
    ...foldersIn(join(data, "project")).map((project) => join(project, "storage", "session", "info")),
  ].flatMap((folder) => filesIn(folder, /\.json$/));
  const sources = [
    ...[...databases].flatMap((path) => attempt(path, () => [databaseSource(path)])),
    ...sessionFiles.flatMap((path) => attempt(path, () => [sessionSource(path)])),
  ];
  return { places: [data, ...chosen], sources, problems };
}

export function findTranscript(path: string): Source[] {
  if (path.endsWith(".json")) return familyOf(path).map(sessionSource);
  const head = headOf(path, SCHEMA_BYTES).toString("latin1");
  const isOurs = DATABASE_NAME.test(basename(path)) || /part_session_idx|session_v2_project_idx/.test(head);
  return isOurs && head.startsWith("SQLite format 3\0") ? [databaseSource(path)] : [];
}
