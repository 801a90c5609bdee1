// The editor's `state.vscdb`. Its table `ItemTable` holds the login, so only `cursorDiskKV` is ever named.
import { asText, type Database, type JsonObject, parseObject } from "@escouade/engine/adapter";

const CHAT = "composerData:";

/** A range uses the index where `LIKE` would scan gigabytes, and `octet_length` reads no value. */
const CHATS = `
  SELECT key, rowid || ':' || octet_length(value) AS stamp FROM cursorDiskKV
  WHERE key >= 'composerData:' AND key < 'composerData;' AND value IS NOT NULL`;

export interface Listed {
  readonly id: string;
  /** Changes when the chat's record is replaced, or rewritten to another length. */
  readonly stamp: string;
}

export interface Store {
  chats(): Listed[];
  /** Undefined if the record is damaged. */
  chat(id: string): JsonObject | undefined;
  /** Undefined if the record is damaged, and null if there is none. */
  message(chat: string, id: string): JsonObject | null | undefined;
}

/** Undefined for an editor that has never had a chat. */
export function storeOf(database: Database): Store | undefined {
  if (!database.prepare("SELECT 1 FROM sqlite_master WHERE name = 'cursorDiskKV'").get()) return undefined;
  const values = database.prepare("SELECT CAST(value AS TEXT) AS text FROM cursorDiskKV WHERE key = ?");
  const recordAt = (key: string): JsonObject | null | undefined => {
    const text = asText((values.get(key) as JsonObject | undefined)?.text);
    return text === undefined ? null : parseObject(text);
  };
  return {
    chats: () =>
      (database.prepare(CHATS).all() as { key: string; stamp: string }[]).map(({ key, stamp }) => ({
        id: key.slice(CHAT.length),
        stamp,
      })),
    chat: (id) => recordAt(CHAT + id) ?? undefined,
    message: (chat, id) => recordAt(`bubbleId:${chat}:${id}`),
  };
}
