// The two histories: the CLI's sessions and VS Code's chats.
import { existsSync } from "node:fs";
import {
  type Adapter,
  asObject,
  asObjects,
  asText,
  fileSource,
  followJsonl,
  type History,
  type Host,
  type JsonObject,
  type Piece,
  type Source,
} from "@escouade/engine/adapter";
import { loadChat } from "./editor/chat-file.ts";
import { findChats, isInChatFolder } from "./editor/folders.ts";
import { readChat } from "./editor/read.ts";
import { eventsFormat } from "./events/format.ts";
import { type StoredRequest, storedRequests } from "./events/session-store.ts";
import { findSessions, isInSessionFolder, sessionOfPath, storeOf } from "./folders.ts";

export function findHistory(host: Host): History {
  const both = [findSessions(host), findChats(host)];
  return {
    places: both.flatMap(({ places }) => places),
    sources: both.flatMap(({ sources }) => sources),
    problems: both.flatMap(({ problems }) => problems),
  };
}

/** Looks only in the first piece of the file. */
function hasRecord(path: string, matches: (record: JsonObject) => boolean): boolean {
  let found = false;
  const [firstPiece] = followJsonl(path, null, {
    start: () => null,
    skim: () => (found ? null : undefined),
    record(record) {
      found ||= matches(record);
    },
  });
  return firstPiece !== undefined && found;
}

function startsSession({ type, data }: JsonObject): boolean {
  const { sessionId, copilotVersion } = asObject(data) ?? {};
  return type === "session.start" && asText(sessionId) !== undefined && copilotVersion !== undefined;
}

/** A file that a user names may have been copied or exported to any folder. */
function isChat(path: string): boolean {
  if (isInChatFolder(path)) return true;
  if (isInSessionFolder(path)) return false;
  if (path.endsWith(".json"))
    return asObjects(loadChat(path).chat?.requests).some(({ requestId }) => asText(requestId));
  return (
    path.endsWith(".jsonl") && hasRecord(path, ({ kind, v }) => kind === 0 && Array.isArray(asObject(v)?.requests))
  );
}

export const findTranscript = (path: string): Source[] =>
  hasRecord(path, startsSession) || isChat(path) ? [fileSource(path)] : [];

export const read: Adapter["read"] = ({ path }, position, { overhear }) => {
  if (isChat(path)) return readChat(path, position, overhear);
  const readEvents = (rows: readonly StoredRequest[]) =>
    followJsonl(path, position, eventsFormat(path, rows, overhear));
  async function* readWithStore(): AsyncGenerator<Piece> {
    yield* readEvents(await storedRequests(storeOf(path), sessionOfPath(path)));
  }
  return existsSync(storeOf(path)) ? readWithStore() : readEvents([]);
};
