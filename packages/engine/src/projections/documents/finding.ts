// What a post-mortem points out.
import { Schema } from "effect";
import { BROKEN_RULES, SAVINGS } from "../vocabulary.ts";
import { Count, Flag, MaybeNumber, MaybeText, oneOf, Text, Texts } from "./fields.ts";

export type BrokenRule = (typeof BROKEN_RULES)[number];
export type SavingKind = (typeof SAVINGS)[number];

const RISKS = ["step-skipped", "unchecked-edit", "left-failing", "not-committed"] as const;

/** Where a fact was read. `line` is a row's rank in a database, or an event's in a stream of the journal. */
export const Evidence = Schema.Struct({ file: Text, line: Count, at: MaybeNumber, what: Text });
export type Evidence = typeof Evidence.Type;

export const Finding = Schema.Struct({
  kind: oneOf(...BROKEN_RULES, ...SAVINGS, ...RISKS, "barrier-held", "coordination-heavy", "worse-than-usual"),
  /** The cause that the finding's cases share, which tells it from others of its kind. */
  cause: MaybeText,
  isBrokenRule: Flag,
  message: Text,
  /** The one thing to do about the finding. */
  action: Text,
  /** What the action would have saved. Null where that cannot be known, or where the finding is a risk. */
  costUsd: MaybeNumber,
  costMs: MaybeNumber,
  evidence: Schema.Array(Evidence),
  /** The ids of all the sessions that the finding is about. */
  sessions: Texts,
  /** From here on, the ids of what the finding is about. Each is null if it is about several. */
  work: MaybeText,
  session: MaybeText,
  stay: MaybeText,
  run: MaybeText,
  squad: MaybeText,
  plan: MaybeText,
});
export type Finding = typeof Finding.Type;
