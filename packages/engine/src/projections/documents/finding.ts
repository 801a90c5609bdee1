// What a post-mortem points out. Programs rely on these names: add, never change.
import { sortedBy } from "../../base/collections.ts";

/** `replay --check` fails on these. */
const BROKEN_RULES = [
  "return-over-max",
  "loop-over-max",
  "third-attempt",
  "message-budget",
  "retired-id",
  "two-owners",
  "criteria-unmet",
  "wrote-outside",
] as const;

export type BrokenRule = (typeof BROKEN_RULES)[number];

/** Their `costUsd` is an estimate of what their action would have saved. */
const SAVINGS = [
  "command-failing",
  "file-rewritten",
  "repeated-error",
  "cache-lost",
  "large-context",
  "carried-context",
  "many-rounds",
] as const;

export type SavingKind = (typeof SAVINGS)[number];

type FindingKind =
  | BrokenRule
  | SavingKind
  | "step-skipped"
  | "unchecked-edit"
  | "left-failing"
  | "not-committed"
  | "barrier-held"
  | "coordination-heavy"
  | "worse-than-usual";

/** Where a fact was read. `line` is a row's rank in a database, or an event's in a stream of the journal. */
export interface Evidence {
  readonly file: string;
  readonly line: number;
  readonly at: number | null;
  readonly what: string;
}

export interface Finding {
  readonly kind: FindingKind;
  /** What tells it from the others of its kind, where it gathers all that had one cause. */
  readonly cause: string | null;
  readonly isBrokenRule: boolean;
  readonly message: string;
  /** The one thing to do about it. */
  readonly action: string;
  /** What the action would have saved. Null where it cannot be known, or where it is a risk and not a cost. */
  readonly costUsd: number | null;
  readonly costMs: number | null;
  readonly evidence: readonly Evidence[];
  /** The ids of all the sessions that it is about. */
  readonly sessions: readonly string[];
  /** The ids of what it is about. Each is null if it is about several. */
  readonly work: string | null;
  readonly session: string | null;
  readonly stay: string | null;
  readonly run: string | null;
  readonly squad: string | null;
  readonly plan: string | null;
}

type Essentials = "kind" | "message" | "action" | "evidence";

const NOTHING_KNOWN = {
  cause: null,
  work: null,
  costUsd: null,
  costMs: null,
  session: null,
  stay: null,
  run: null,
  squad: null,
  plan: null,
};

export const finding = (fields: Pick<Finding, Essentials> & Partial<Omit<Finding, "isBrokenRule">>): Finding => {
  const { kind, message, action, ...rest } = fields;
  const isBrokenRule = BROKEN_RULES.some((rule) => rule === kind);
  const sessions = rest.session ? [rest.session] : [];
  return { kind, isBrokenRule, message, action, ...NOTHING_KNOWN, sessions, ...rest };
};

export const isSaving = (kind: FindingKind): kind is SavingKind => SAVINGS.some((one) => one === kind);

/** Among those of unknown cost, broken rules come first. The order is otherwise kept. */
export const byCost = (findings: readonly Finding[]): Finding[] =>
  sortedBy(findings, ({ costUsd, isBrokenRule, costMs }) => [-(costUsd ?? 0), -Number(isBrokenRule), -(costMs ?? 0)]);
