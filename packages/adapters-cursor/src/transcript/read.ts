// Reads a transcript in either format, from a position.
import {
  asText,
  fingerprint,
  followJsonl,
  type Host,
  type Json,
  type JsonlFormat,
  jsonText,
  type Piece,
  Report,
  type Source,
} from "@escouade/engine/adapter";
import { matcherFor } from "../commands.ts";
import { chatAt, isPlainText } from "./chat.ts";
import { type ChatContext, Conversation, newState, type State } from "./conversation.ts";
import { messageOf } from "./message.ts";
import { readPlainText } from "./plain-text.ts";
import { type WorkingFolder, workingFolder } from "./working-folder.ts";

interface Position {
  readonly folder: WorkingFolder;
  /** The format's own position. */
  readonly file: Json;
}

function jsonlFormat(context: ChatContext): JsonlFormat<State> {
  return {
    start: newState,
    isProvisional: ({ type }) => type === "turn_ended",
    record(record, state, report, line) {
      const conversation = new Conversation(context, state, report);
      const message = messageOf(record);
      if (message) return conversation.read(message, line);
      if (record.type !== "turn_ended") return report.lose("unknown", line, asText(record.type) ?? asText(record.role));
      const error = asText(record.error);
      const wasStopped = record.status === "aborted" || /^User aborted/i.test(error ?? "");
      conversation.end(wasStopped ? "interrupted" : record.status === "error" ? "failed" : "done", line, error);
    },
  };
}

/** Nothing shows that a plain-text message is complete, so a file that changed is read anew. */
function plainTextPiece(path: string, position: Json, context: ChatContext): Piece {
  const { messages, strayLine } = readPlainText(path);
  const report = new Report();
  const sum = fingerprint(jsonText([messages, strayLine]));
  if (position === sum) return report.piece(sum);
  if (position !== null) report.restart();
  if (strayLine !== undefined) report.lose("damaged", strayLine);
  const conversation = new Conversation(context, newState(), report);
  for (const message of messages) conversation.read(message, message.line);
  if (conversation.isHandedOver) conversation.end("done", messages.at(-1)?.line ?? 0);
  return report.piece(sum);
}

export function* readTranscript({ path }: Source, position: Json | null, host: Host): Iterable<Piece> {
  const saved = position as Position | null;
  const folder = workingFolder(path, host, saved?.folder);
  const context = {
    chat: chatAt(path),
    cwd: folder.path,
    match: matcherFor(host, folder.path),
    overhear: host.overhear,
  };
  // The first folder reported is the one that counts, so putting it right takes a new reading.
  let hasMoved = saved !== null && saved.folder.path !== folder.path;
  const from = saved === null || hasMoved ? null : saved.file;
  const pieces = isPlainText(path)
    ? [plainTextPiece(path, from, context)]
    : followJsonl(path, from, jsonlFormat(context));
  for (const piece of pieces) {
    const { path: cwd, isSettled } = folder;
    const next = { folder: cwd === undefined ? { isSettled } : { path: cwd, isSettled }, file: piece.position };
    yield { ...piece, restarted: piece.restarted || hasMoved, position: next };
    hasMoved = false;
  }
}
