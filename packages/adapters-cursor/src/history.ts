// Where Cursor keeps its transcripts, and its editor's database.
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import {
  fileSource,
  findFiles,
  type History,
  type Host,
  isMissing,
  type Problem,
  reasonOf,
  type Source,
} from "@escouade/engine/adapter";
import { editorDatabases, editorSource } from "./editor/read.ts";
import { userFolders } from "./folders.ts";
import { chatAt, isPlainText, isTranscriptName, SUBAGENTS, TRANSCRIPTS } from "./transcript/chat.ts";
import { holdsConversation } from "./transcript/sniff.ts";

export function findHistory(host: Host): History {
  const places = userFolders(host).map((folder) => join(folder, "projects"));
  const problems: Problem[] = [];
  const projectsIn = (path: string): string[] => {
    try {
      return readdirSync(path, { withFileTypes: true }).flatMap((entry) =>
        entry.isFile() ? [] : join(path, entry.name),
      );
    } catch (error) {
      if (!isMissing(error)) problems.push({ path, reason: reasonOf(error) });
      return [];
    }
  };
  // A project's other folders hold text files too, such as the output of terminals.
  const found = places.flatMap(projectsIn).map((project) => findFiles(join(project, TRANSCRIPTS), isTranscriptName));
  const databases = editorDatabases(host).filter(existsSync);
  return {
    places: [...places, ...databases.map((path) => dirname(path))],
    sources: [...onePerChat(found.flatMap(({ sources }) => sources)), ...databases.map(editorSource)],
    problems: [...problems, ...found.flatMap((files) => files.problems)],
  };
}

/** JSONL says more than plain text, a place under `subagents/` names the parent, and the larger copy went further. */
function onePerChat(sources: readonly Source[]): Source[] {
  const best = new Map<string, { source: Source; rank: number }>();
  for (const source of sources) {
    const { id, agent, slug } = chatAt(source.path);
    // A chat that is resumed in another folder keeps its id, and has other turns there.
    const key = `${slug} ${id}`;
    const rank = (isPlainText(source.path) ? 0 : 2) + (agent === undefined ? 0 : 1);
    const rival = best.get(key);
    if (!rival || (rank - rival.rank || source.bytes - rival.source.bytes) > 0) best.set(key, { source, rank });
  }
  return [...best.values()].map(({ source }) => source);
}

export function findTranscript(path: string): Source[] {
  if (!isTranscriptName(path) || !holdsConversation(path)) return [];
  const { id } = chatAt(path);
  const folder = basename(dirname(path)) === id ? dirname(path) : join(dirname(path), id);
  return [fileSource(path), ...onePerChat(findFiles(join(folder, SUBAGENTS), isTranscriptName).sources)];
}
