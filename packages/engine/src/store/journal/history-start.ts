// Where the saved history of a harness begins.
import { decodeTime } from "ulid";
import type { Database } from "./database.ts";

export interface HistoryStart {
  /** When the journal first saved any of the harness's history. */
  readonly savedAt: number;
  /** The path, the start and the end of the transcript that ended first. */
  readonly path: string;
  readonly from: number;
  readonly until: number;
}

export function historyStartOf(database: Database, harness: string): HistoryStart | undefined {
  const own = "FROM batches JOIN sources ON sources.id = batches.source WHERE harness = ?";
  const first = database.one<{ id: string }>(`SELECT batches.id ${own} ORDER BY sequence LIMIT 1`, harness);
  const oldest = database.one<Omit<HistoryStart, "savedAt">>(
    `SELECT path, min(coalesce(place ->> 'at', last_at)) AS "from", max(last_at) AS until
     ${own} AND channel = 'transcript' AND last_at IS NOT NULL GROUP BY source ORDER BY until LIMIT 1`,
    harness,
  );
  return first && oldest && { ...oldest, savedAt: decodeTime(first.id) };
}
