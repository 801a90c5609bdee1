// `session-store.db` has a row for each request, written at once. Versions whose events have no usage need it.
import {
  asAmount,
  asCount,
  asObjects,
  asText,
  asTime,
  type Database,
  followDatabase,
  type Usage,
} from "@escouade/engine/adapter";
import { usageOf } from "../usage.ts";

const TABLE = "assistant_usage_events";
/** Older stores lack some of these. */
const COLUMNS = [
  "id",
  "agent_id",
  "parent_tool_call_id",
  "initiator",
  "model",
  "input_tokens",
  "output_tokens",
  "cache_read_tokens",
  "cache_write_tokens",
  "total_nano_aiu",
  "created_at",
];

export interface StoredRequest {
  readonly id: number;
  readonly at: number;
  readonly agent: string | undefined;
  readonly isCompaction: boolean;
  readonly model: string | undefined;
  readonly usage: Usage;
  readonly nanoCredits: number | undefined;
}

/** SQLite's own form of a time is in UTC, and does not say so. */
const timeOf = (text = ""): number | undefined => asTime(text.replace(/^(\S+) ([\d:.]+)$/, "$1T$2Z"));

function requestsIn(database: Database, session: string): StoredRequest[] {
  const present = asObjects(database.prepare("SELECT name FROM pragma_table_info(?)").all(TABLE));
  const columns = COLUMNS.filter((column) => present.some(({ name }) => name === column));
  if (columns.length === 0) return [];
  const rows = database.prepare(`SELECT ${columns.join(", ")} FROM ${TABLE} WHERE session_id = ? ORDER BY id`);
  return asObjects(rows.all(session)).flatMap((row) => {
    const id = asCount(row.id);
    const at = timeOf(asText(row.created_at));
    if (id === undefined || at === undefined) return [];
    return {
      id,
      at,
      agent: asText(row.agent_id) ?? asText(row.parent_tool_call_id),
      isCompaction: row.initiator === "compaction",
      model: asText(row.model),
      usage: usageOf({
        inputTokens: row.input_tokens,
        outputTokens: row.output_tokens,
        cacheReadTokens: row.cache_read_tokens,
        cacheWriteTokens: row.cache_write_tokens,
      }),
      nanoCredits: asAmount(row.total_nano_aiu),
    };
  });
}

/** A session's requests, oldest first. */
export async function storedRequests(store: string, session: string): Promise<StoredRequest[]> {
  let requests: StoredRequest[] = [];
  const pieces = followDatabase(store, null, (database) => {
    requests = requestsIn(database, session);
    return [];
  });
  try {
    await pieces.next();
    return requests;
  } catch {
    // The events are read without the store, and what they lack is marked.
    return [];
  }
}
