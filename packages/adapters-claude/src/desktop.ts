// Claude Desktop's local agent sessions. Each has a folder with ordinary transcripts, and beside it a file that names
// its title and the folders that the person chose.
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  asText,
  editorUserFolders,
  excerpt,
  fileSource,
  findFiles,
  fingerprint,
  type History,
  type Host,
  isMissing,
  type Json,
  type JsonObject,
  type Piece,
  type Problem,
  parseObject,
  Report,
  readText,
  reasonOf,
  type Source,
} from "@escouade/engine/adapter";

const STORE = "local-agent-mode-sessions";
const SESSION_PREFIX = "local_";
const SESSION_FOLDER = /^(.*[\\/]local_[^\\/]+)[\\/]\.claude[\\/]projects[\\/]/;
const DESCRIPTION = /[\\/]local_[^\\/]+\.json$/;
/** Sessions lie under an organisation and a workspace, and some in one more folder. */
const MAX_DEPTH = 3;
const MAX_DESCRIPTION_BYTES = 16 * 2 ** 20;

export const isDescription = (path: string): boolean => DESCRIPTION.test(path);
const projectsIn = (session: string): string => join(session, ".claude", "projects");

function foldersIn(folder: string, problems: Problem[]): string[] {
  try {
    if (!existsSync(folder)) return [];
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? entry.name : []));
  } catch (error) {
    if (!isMissing(error)) problems.push({ path: folder, reason: reasonOf(error) });
    return [];
  }
}

function storesOf(host: Host, problems: Problem[]): string[] {
  const packages = join(host.env.LOCALAPPDATA || join(host.home, "AppData", "Local"), "Packages");
  const roots = [
    // The app keeps its data where an editor of that name would.
    ...editorUserFolders(host, "Claude").map((user) => dirname(user)),
    // An app from the Microsoft Store has a roaming folder of its own.
    ...foldersIn(packages, problems)
      .filter((name) => name.startsWith("Claude_"))
      .map((name) => join(packages, name, "LocalCache", "Roaming", "Claude")),
  ];
  return roots.map((root) => join(root, STORE)).filter((store) => existsSync(store));
}

/** A session's folder also holds the agent's output and an audit log, so only `.claude/projects` is searched. */
export function findDesktopHistory(host: Host, isTranscript: (name: string) => boolean): History {
  const problems: Problem[] = [];
  const sessionsIn = (folder: string, depth: number): string[] =>
    foldersIn(folder, problems).flatMap((name) => {
      if (name.startsWith(SESSION_PREFIX)) return join(folder, name);
      return depth < MAX_DEPTH ? sessionsIn(join(folder, name), depth + 1) : [];
    });
  const sourcesOf = (session: string): Source[] => {
    const found = findFiles(projectsIn(session), isTranscript);
    problems.push(...found.problems);
    try {
      if (found.sources.length > 0) found.sources.push(fileSource(`${session}.json`));
    } catch (error) {
      if (!isMissing(error)) problems.push({ path: `${session}.json`, reason: reasonOf(error) });
    }
    return found.sources;
  };
  const places = storesOf(host, problems);
  return { places, sources: places.flatMap((store) => sessionsIn(store, 0)).flatMap(sourcesOf), problems };
}

const descriptionIn = (path: string): JsonObject | undefined =>
  parseObject(readText(path, MAX_DESCRIPTION_BYTES).trim());

/** The first folder that the person chose for a transcript's session. Its own `cwd` may be a virtual machine's. */
export function chosenFolderOf(transcript: string): string | undefined {
  const session = SESSION_FOLDER.exec(transcript)?.[1];
  if (session === undefined) return undefined;
  try {
    const folders = descriptionIn(`${session}.json`)?.userSelectedFolders;
    return Array.isArray(folders) ? folders.map(asText).find(Boolean) : undefined;
  } catch {
    // The description is a source too, and its own reading says what is wrong with it.
    return undefined;
  }
}

/** The file is written again at every turn, so the position remembers the title, and only a new one is reported. */
export function readDescription(path: string, position: Json | null): Piece[] {
  const report = new Report();
  const description = descriptionIn(path);
  if (!description) throw new Error("it is not a JSON object");
  const session = asText(description.cliSessionId);
  const title = excerpt(asText(description.title));
  const { sources } = findFiles(projectsIn(path.slice(0, -".json".length)), (name) => name === `${session}.jsonl`);
  // A title with no transcript would show as an empty session.
  if (session === undefined || title === undefined || sources.length === 0) return [report.piece(position ?? [])];
  const marks = Array.isArray(position) ? position : [];
  const mark = fingerprint(`${session} ${title}`);
  if (mark === marks.at(-1)) return [report.piece(marks)];
  const key = `${session}:desktop:${marks.length}`;
  report.observe(session, { type: "session-titled", key, at: null, line: 1, title, by: "harness" });
  return [report.piece([...marks, mark])];
}
