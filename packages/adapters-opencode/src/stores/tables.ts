// The database's tables. It also holds accounts and credentials, so every query names its table and its columns.

import type { Database } from "@escouade/engine/adapter";
import { asText, parseObject } from "@escouade/engine/adapter";
import { sessionOf } from "../records/session.ts";
import type { Entry, Listing, Store } from "./store.ts";

export type Row = Readonly<Record<string, string | number | null>>;

/** The tables of one major version of OpenCode, or of two taken together. */
export interface Tables extends Store {
  readonly listings: readonly Listing[];
}

const SESSIONS = `
  SELECT s.id, s.parent_id AS parentID, s.directory, s.title, s.version, p.worktree,
    s.time_created AS created, s.time_updated AS updated,
    (SELECT count(*) FROM message WHERE session_id = s.id) AS count,
    (SELECT max(time_created) FROM message WHERE session_id = s.id) AS last
  FROM session s LEFT JOIN project p ON p.id = s.project_id ORDER BY s.time_created, s.id`;

export function listed(listings: readonly Listing[]): Pick<Tables, "listings" | "session" | "neighbours"> {
  const sessions = new Map(listings.map(({ session }) => [session.id, session]));
  return { listings, session: (id) => sessions.get(id), neighbours: () => sessions.values() };
}

export function firstTables(database: Database): Tables {
  const listings = (database.prepare(SESSIONS).all() as Row[]).map((row) => ({
    session: sessionOf(String(row.id), { ...row, time: row }, asText(row.worktree)),
    revision: `${row.count}:${row.last}`,
  }));
  const entries = database.prepare(
    "SELECT id, time_created AS created FROM message WHERE session_id = ? ORDER BY time_created, id",
  );
  const message = database.prepare("SELECT data FROM message WHERE id = ?");
  const parts = database.prepare("SELECT id, data FROM part WHERE message_id = ? ORDER BY id");
  return {
    ...listed(listings),
    messagesOf: (session) => entries.all(session) as Entry[],
    message: (_, { id }) => parseObject(String((message.get(id) as Row | undefined)?.data)),
    partsOf: (_, id) =>
      (parts.all(id) as Row[]).map((row) => {
        const part = parseObject(String(row.data));
        return part && Object.assign(part, { id: row.id });
      }),
  };
}
