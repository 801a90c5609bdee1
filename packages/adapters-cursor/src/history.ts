// Where Cursor keeps its transcripts.
import { readdirSync } from "node:fs";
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
import { configFolder } from "./folders.ts";
import { chatAt, isPlainText, isTranscriptName, SUBAGENTS, TRANSCRIPTS } from "./transcript/chat.ts";
import { holdsConversation } from "./transcript/sniff.ts";

/** `CURSOR_CONFIG_DIR` is known to move the CLI's own store. Whether transcripts go with it is not, so try both. */
const userFolders = (host: Host): string[] => [...new Set([join(host.home, ".cursor"), configFolder(host)])];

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
  return {
    places,
    sources: onePerChat(found.flatMap(({ sources }) => sources)),
    problems: [...problems, ...found.flatMap((files) => files.problems)],
  };
}

/** JSONL says more than plain text, a place under `subagents/` names the parent, and the larger copy went further. */
function onePerChat(sources: readonly Source[]): Source[] {
  const best = new Map<string, { source: Source; rank: number }>();
  for (const source of sources) {
    const { id, agent } = chatAt(source.path);
    const rank = (isPlainText(source.path) ? 0 : 2) + (agent === undefined ? 0 : 1);
    const rival = best.get(id);
    if (!rival || (rank - rival.rank || source.bytes - rival.source.bytes) > 0) best.set(id, { source, rank });
  }
  return [...best.values()].map(({ source }) => source);
}

export function findTranscript(path: string): Source[] {
  if (!isTranscriptName(path) || !holdsConversation(path)) return [];
  const { id } = chatAt(path);
  const folder = basename(dirname(path)) === id ? dirname(path) : join(dirname(path), id);
  return [fileSource(path), ...onePerChat(findFiles(join(folder, SUBAGENTS), isTranscriptName).sources)];
}
