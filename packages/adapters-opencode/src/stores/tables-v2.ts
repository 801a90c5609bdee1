// The tables of OpenCode 2, alone or beside those of version 1.

import type { Database } from "@escouade/engine/adapter";
import { asObject, asText, type JsonObject, parseObject } from "@escouade/engine/adapter";
import { type Session, sessionOf } from "../records/session.ts";
import { spendOf } from "../records/unlisted.ts";
import { CHILD, type Entry, type Listing } from "./store.ts";
import { listed, type Row, type Tables } from "./tables.ts";

/** A migrated session's totals also hold a fork's copies, and summaries that have no row any more. */
const FIRST_VERSION = /^(?:1\.|0\.(?!0\.0))/;

const SESSIONS = `
  SELECT s.id, s.parent_id AS parentID, s.fork_session_id AS origin, s.directory, s.title, s.version, s.agent,
    p.worktree, s.time_created AS created, s.time_updated AS updated, s.cost, s.tokens_input AS input,
    s.tokens_output AS output, s.tokens_reasoning AS reasoning, s.tokens_cache_read AS read,
    s.tokens_cache_write AS write, m.count, m.last
  FROM session_v2 s LEFT JOIN project p ON p.id = s.project_id
  LEFT JOIN (SELECT session_id, count(*) AS count, max(seq) AS last FROM session_message GROUP BY session_id) m
    ON m.session_id = s.id
  ORDER BY s.time_created, s.id`;
/** The join has SQLite look into each session by its index, and not through every row. */
const MOVES = `
  SELECT s.id AS session, m.data FROM session_v2 s CROSS JOIN session_message m
    ON m.session_id = s.id AND m.type = 'location-switched'
  WHERE m.time_created >= s.time_created ORDER BY m.seq`;

export const folderIn = (record: JsonObject | undefined): string | undefined =>
  asText(asObject(record?.location)?.directory);

/** Merges two lists by time, and keeps the order within each. */
function interleaved(first: readonly Entry[], second: readonly Entry[]): Entry[] {
  const all: Entry[] = [];
  let next = 0;
  for (const entry of first) {
    for (let other = second[next]; other && other.created < entry.created; other = second[++next]) all.push(other);
    all.push(entry);
  }
  return all.concat(second.slice(next));
}

/** A session's columns say where it is now. Its first move says where it began. */
function sessionsIn(database: Database): Map<string, Listing> {
  const listings = new Map<string, Listing>();
  for (const row of database.prepare(SESSIONS).all() as Row[]) {
    const own = sessionOf(String(row.id), { ...row, time: row }, asText(row.worktree));
    const spent = FIRST_VERSION.test(own.version ?? "")
      ? undefined
      : spendOf({ ...row, tokens: { ...row, cache: row } });
    const session = { ...own, origin: asText(row.origin), role: asText(row.agent), spent };
    listings.set(own.id, { session, revision: `${row.count}:${row.last}:${spent}` });
  }
  const worktree = database.prepare("SELECT worktree FROM project WHERE id = ? AND worktree != '/'");
  const moved = new Set<string>();
  for (const row of database.prepare(MOVES).all() as Row[]) {
    const listing = listings.get(String(row.session));
    const previous = asObject(parseObject(String(row.data))?.previous);
    const cwd = folderIn(previous);
    if (!listing || !cwd || moved.has(listing.session.id)) continue;
    const repository = asText((worktree.get(asText(previous?.projectID) ?? "") as Row | undefined)?.worktree);
    moved.add(listing.session.id);
    listings.set(listing.session.id, { ...listing, session: { ...listing.session, cwd, repository } });
  }
  return listings;
}

function merged(old: Session, session: Session): Session {
  const { title, updated } = (old.updated ?? 0) > (session.updated ?? 0) ? old : session;
  return { ...old, title, updated };
}

/**
 * An upgrade copies version 1's messages under the same ids, and either version may go on with a session. The copies
 * lack the cost of summaries and the names of subtasks, so a message that both have is read from the old tables.
 */
export function secondTables(database: Database, old: Tables | undefined): Tables {
  const listings = sessionsIn(database);
  const children = new Map<string, Entry[]>();
  for (const { session } of listings.values()) {
    const { id, launcher, created = 0 } = session;
    if (launcher === undefined || old?.session(id)) continue;
    const siblings = children.get(launcher) ?? [];
    siblings.push({ id, created, type: CHILD });
    children.set(launcher, siblings);
  }
  for (const first of old?.listings ?? []) {
    const second = listings.get(first.session.id);
    const revision = `${first.revision} ${second?.revision}`;
    listings.set(first.session.id, second ? { session: merged(first.session, second.session), revision } : first);
  }
  const all = [...listings.values()]
    .map(({ session, revision }) => ({ session, revision: `${revision} ${children.get(session.id)?.length}` }))
    .sort((a, b) => (a.session.created ?? 0) - (b.session.created ?? 0));

  const entries = database.prepare(
    "SELECT id, type, time_created AS created FROM session_message WHERE session_id = ? AND type != 'system' ORDER BY seq",
  );
  const message = database.prepare("SELECT data FROM session_message WHERE id = ?");
  return {
    ...listed(all),
    messagesOf(session) {
      const first = old?.session(session) ? old.messagesOf(session) : [];
      const ids = new Set(first.map(({ id }) => id));
      const rows = entries.all(session) as Entry[];
      const own = rows.slice(rows.findLastIndex(({ id }) => ids.has(id)) + 1);
      return interleaved(interleaved(first, own), children.get(session) ?? []);
    },
    message(session, entry) {
      if (entry.type === undefined) return old?.message(session, entry);
      return entry.type === CHILD ? {} : parseObject(String((message.get(entry.id) as Row | undefined)?.data));
    },
    partsOf: (session, id) => old?.partsOf(session, id) ?? [],
  };
}
