// Hands rows to the team's database, which takes a batch whole or not at all.

import { Effect } from "effect";
import { FORMAT } from "../database/format.ts";
import type { Server } from "../database/server.ts";
import type { Rows, Sender } from "../rows/rows.ts";

export interface Withdrawal {
  readonly key: string;
  /** Whether no machine may send the record again. */
  readonly isForGood: boolean;
}

interface RowBatch {
  readonly rows?: readonly Rows[];
  readonly withdrawn?: readonly Withdrawal[];
  readonly clone?: string;
  /** Set in a clone's last batch. Until then the clone counts as unsent. */
  readonly revision?: string | undefined;
}

/** PostgreSQL stores neither a NUL nor half of a surrogate pair. */
export const asJsonb = (value: unknown): string =>
  JSON.stringify(value).replace(/\\(?:\\|u(?:0000|d[89a-f]..))/g, (escape) => (escape === "\\\\" ? escape : "\\ufffd"));

/** Sends a batch, whole or not at all. Returns the rows that were taken, and how many records were removed. */
export const deliver = Effect.fnUntraced(function* (server: Server, sender: Sender, { rows = [], ...rest }: RowBatch) {
  const labels = new Map(rows.flatMap((one) => [...(one.labels ?? [])]));
  const batch = asJsonb({
    ...rest,
    records: rows.map(({ record, marks }) => ({ ...record, marks: marks?.length })),
    marks: rows.flatMap(({ record, marks = [] }) => marks.map((mark) => ({ mark, session: record.key }))),
    bodies: rows.map(({ record: { key }, body, facts }) => ({ key, body, facts })),
    labels: Array.from(labels, ([label, row]) => ({ label, ...row })),
    stays: rows.flatMap(({ stays = [] }) => stays),
    amounts: rows.flatMap(({ amounts = [] }) => amounts),
    parts: rows.flatMap(({ parts = [] }) => parts),
    rounds: rows.flatMap(({ rounds = [] }) => rounds),
  });
  const [receipt] = yield* server.all<{ taken: string[]; gone: string[] }>(
    "SELECT * FROM escouade_data.receive($1, $2, $3, $4)",
    FORMAT,
    sender.holder,
    sender.person,
    batch,
  );
  const taken = new Set(receipt?.taken);
  return { taken: rows.filter(({ record }) => taken.has(record.key)), removed: receipt?.gone.length ?? 0 };
});
