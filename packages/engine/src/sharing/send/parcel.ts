// Rows on their way to the team's database, named as its columns are.
import { Effect } from "effect";
import type { Portion } from "../../projections/postmortem/turn-costs.ts";
import { FORMAT } from "./format.ts";
import type { Figures } from "./schema/tables.ts";
import type { Sender } from "./sender.ts";
import type { Server } from "./server.ts";

export interface RecordRow {
  readonly key: string;
  readonly kind: "session" | "squad" | "plan";
  readonly id: string;
  readonly harness: string | null;
  readonly name: string | null;
  readonly clone: string;
  /** If this record continues a session that another machine sent, that session's key. */
  readonly copy_of?: string | null;
  /** The state of the family's facts, if the record holds all of its session. */
  readonly whole_at?: string | null;
  /** Changes whenever any of its rows would. */
  readonly digest: string;
  /** How much the record holds, and how far it goes. Of two copies, the heavier counts. */
  readonly weight: readonly [size: number, end: number];
  /** Whether facts were left to other records, so that this one may be lighter than it was. */
  readonly is_rewritten?: boolean;
  readonly has_excerpts: boolean;
  readonly person: string;
  readonly machine: string;
  readonly project: string | null;
  readonly began: number | null;
  readonly ended: number | null;
  readonly cost_usd: number | null;
  readonly turn_usd?: number | null;
  readonly branch?: string | null;
  readonly missing?: readonly string[];
  readonly has_run?: boolean;
  readonly has_unknown_step?: boolean;
  /** How many turns the session has, and how many of them could not be judged in some way. */
  readonly turns?: number;
  readonly unjudged?: number;
  readonly in_other_language?: number;
  readonly on_no_branch?: number;
  /** A squad's or a plan's count of broken rules, and the keys of its sessions. */
  readonly broken?: number;
  readonly members?: readonly string[];
}

export interface LabelRow {
  readonly person: string;
  readonly machine: string;
  readonly project: string | null;
  readonly harness: string;
  readonly workflow: string | null;
  readonly step: string | null;
  readonly step_order: number | null;
  /** Whether the stay is a workflow's rework. */
  readonly is_rework: boolean;
  /** Null for what belongs to a stay and to no turn. */
  readonly verdict: Portion["verdict"] | null;
  readonly shows_cost: boolean;
  readonly shows_time: boolean;
  readonly in_ledger: boolean;
  readonly model: string | null;
  readonly family: string | null;
  readonly subagent: string | null;
  readonly command: string | null;
  readonly unit: string | null;
}

type OfStay = Figures & { readonly session: string; readonly stay: number; readonly label: string };
type OfPiece = Figures & { readonly session: string; readonly piece: string };

export interface Rows {
  readonly record: RecordRow;
  readonly body: string;
  readonly facts?: string;
  readonly marks?: readonly string[];
  readonly labels?: ReadonlyMap<string, LabelRow>;
  readonly stays?: readonly OfStay[];
  readonly amounts?: readonly OfStay[];
  readonly parts?: readonly OfPiece[];
  readonly rounds?: readonly OfPiece[];
  /** How many facts the rows stand for. */
  readonly events: number;
}

export interface Withdrawal {
  readonly key: string;
  /** Whether no machine may send the record again. */
  readonly isForGood: boolean;
}

interface Parcel {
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
export const deliver = Effect.fnUntraced(function* (server: Server, sender: Sender, { rows = [], ...rest }: Parcel) {
  const labels = new Map(rows.flatMap((one) => [...(one.labels ?? [])]));
  const parcel = asJsonb({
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
    parcel,
  );
  const taken = new Set(receipt?.taken);
  return { taken: rows.filter(({ record }) => taken.has(record.key)), removed: receipt?.gone.length ?? 0 };
});
