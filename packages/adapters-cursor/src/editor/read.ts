// Reads the editor's database. It can hold gigabytes, so only the chats that have changed are opened.
import { basename, dirname, join } from "node:path";
import {
  asTime,
  type Database,
  databaseSource,
  editorUserFolders,
  followDatabase,
  type Host,
  type Json,
  type Piece,
  Report,
  type Source,
} from "@escouade/engine/adapter";
import { type Progress, readChat } from "./chat.ts";
import { storeOf } from "./store.ts";
import { Workspaces } from "./workspaces.ts";

const FILE = "state.vscdb";
/** Each piece carries the position of every chat, so pieces are few. */
const MAX_PIECES = 20;
const MIN_CHATS_PER_PIECE = 50;
/** A chat that was left open this long before the latest one is not expected to go on by itself. */
const ABANDONED_MS = 24 * 3_600_000;

interface ChatPosition {
  readonly stamp: string;
  readonly updatedAt: number;
  readonly progress?: Progress | undefined;
}

export const editorDatabases = (host: Host): string[] =>
  editorUserFolders(host, "Cursor").map((folder) => join(folder, "globalStorage", FILE));

export const isEditorDatabase = (path: string): boolean => basename(path) === FILE;

/** The stamp must not pass for a plain file's, whose size and time alone would then be watched. */
export function editorSource(path: string): Source {
  const source = databaseSource(path);
  return { ...source, stamp: `database:${source.stamp}`, isTimed: true };
}

function* readChats(database: Database, position: Json | null, path: string, host: Host): Generator<Piece> {
  const saved = new Map(Object.entries((position ?? {}) as unknown as Record<string, ChatPosition>));
  const report = new Report();
  const store = storeOf(database);
  if (!store) return yield report.piece({});
  const listed = store.chats();
  const latest = [...saved.values()].reduce((time, { updatedAt }) => Math.max(time, updatedAt), 0);
  const changed = listed.filter(({ id, stamp }) => {
    const known = saved.get(id);
    return known?.stamp !== stamp || (known.progress?.isOpen && latest - known.updatedAt < ABANDONED_MS);
  });
  // A chat that was deleted drops out of the position.
  const piece = (): Piece => report.piece(Object.fromEntries(listed.map(({ id }) => [id, saved.get(id)])));
  const editor = { store, workspaces: new Workspaces(dirname(dirname(path))), host, report };
  const perPiece = Math.max(MIN_CHATS_PER_PIECE, Math.ceil(changed.length / MAX_PIECES));
  for (const [index, { id, stamp }] of changed.entries()) {
    if (index > 0 && index % perPiece === 0) yield piece();
    const chat = store.chat(id);
    if (!chat) report.lose("damaged", index + 1);
    const before = saved.get(id)?.progress;
    const updatedAt = asTime(chat?.lastUpdatedAt) ?? asTime(chat?.createdAt) ?? 0;
    saved.set(id, { stamp, updatedAt, progress: chat ? readChat(id, chat, before, editor) : before });
  }
  yield piece();
}

export const readEditor = ({ path }: Source, start: Json | null, host: Host): AsyncIterable<Piece> =>
  followDatabase(path, start, (database, position) => readChats(database, position, path, host));
