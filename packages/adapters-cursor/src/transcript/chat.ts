// A transcript holds no id, so its path says whose it is.
import { sep } from "node:path";

export const TRANSCRIPTS = "agent-transcripts";
export const SUBAGENTS = "subagents";

const EXTENSION = /\.(?:jsonl|txt)$/;

export interface Chat {
  readonly id: string;
  /** The chat's own id, or for a sub-agent that of the chat at the top. */
  readonly session: string;
  readonly agent: string | undefined;
  /** The working folder, flattened. A file that was copied elsewhere has none. */
  readonly slug: string | undefined;
}

export const isTranscriptName = (name: string): boolean => EXTENSION.test(name);
export const isPlainText = (path: string): boolean => path.endsWith(".txt");

export function chatAt(path: string): Chat {
  const folders = path.split(sep);
  const name = folders.pop() ?? path;
  const id = name.replace(EXTENSION, "") || name;
  const top = folders.lastIndexOf(TRANSCRIPTS);
  const nest = folders.indexOf(SUBAGENTS, top < 0 ? -1 : top + 2);
  const parent = folders[nest - 1];
  return { id, session: parent || id, agent: parent ? id : undefined, slug: folders[top - 1] };
}
