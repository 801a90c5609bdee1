// The rows of the team's database, named as its columns are. `send` writes them, and `query` reads them.
import type { Tokens } from "../../harness/observation.ts";
import type { Spend } from "../../projections/documents/totals.ts";
import type { Portion } from "../../projections/postmortem/turn-costs.ts";
import type { Privacy } from "../../store/project/privacy.ts";
import type { FigureColumns } from "../database/schema/tables.ts";
import type { Sharer } from "../redact/redactor.ts";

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

type OfStay = FigureColumns & { readonly session: string; readonly stay: number; readonly label: string };
type OfPiece = FigureColumns & { readonly session: string; readonly piece: string };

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

/** Where some records come from. */
export interface RowOrigin {
  readonly sender: Sender;
  readonly privacy: Privacy;
  readonly clone: string;
  /** The team's name for the project. */
  readonly project: string | null;
}

export interface Sender extends Sharer {
  /** Stands for the data folder, whatever its machine is called. */
  readonly holder: string;
}

export const some = (figure: number | null | undefined): number | undefined => figure || undefined;

export const tokenFigures = (tokens: Tokens | null | undefined): FigureColumns => ({
  input: some(tokens?.input),
  output: some(tokens?.output),
  cache_read: some(tokens?.cacheRead),
  cache_write: some(tokens?.cacheWrite),
});

export const spendFigures = (spend: Spend): FigureColumns => ({
  ...tokenFigures(spend.tokens),
  requests: some(spend.requests),
  unpriced: some(spend.unpricedRequests),
  cost_usd: spend.costUsd,
  estimated_usd: some(spend.estimatedUsd),
  active_ms: some(spend.activeMs),
});
