// What a post-mortem was made from, for the questions that go further.
import { Effect } from "effect";
import type { PlacedTrack, Run } from "../../domain/run/run.ts";
import type { Window } from "../../domain/stay/window.ts";
import type { Piece } from "../../domain/work/fold.ts";
import type { Postmortem } from "../../projections/documents/postmortem.ts";
import type { SquadReplay } from "../../projections/squad/findings.ts";
import { Journal } from "../../store/journal/journal.ts";
import type { Snapshots } from "../../store/journal/snapshots.ts";
import type { FoldedHistory, FoldInputs } from "../sessions/fold.ts";
import type { SessionIndex } from "../sessions/session-index.ts";
import type { KnownSquad } from "./known-squad.ts";
import type { KnownPlan } from "./plans.ts";

export type Subject =
  | { readonly kind: "everything" | "folder" }
  | { readonly kind: "project"; readonly project: string }
  | { readonly kind: "work" | "session" | "run" | "squad" | "plan"; readonly id: string };

export interface ReplayContext {
  readonly archive: SessionIndex;
  readonly grounds: FoldInputs;
  /** Of the whole scope in which the subject was found. */
  readonly history: FoldedHistory;
  readonly subject: Subject;
  readonly window: Window;
  /** The subject's. A run may have only some of their stays. */
  readonly sessions: readonly PlacedTrack[];
  readonly only?: Run | undefined;
  readonly onlyPiece?: Piece | undefined;
  readonly squads: readonly KnownSquad[];
  readonly plans: readonly KnownPlan[];
  /** For a folder, the squads that only its files tell of. */
  readonly registries?: readonly SquadReplay[];
}

export interface Answer {
  readonly postmortem: Postmortem;
  readonly subject: Subject;
  /** How many sessions it is about, inside the window or not. */
  readonly sessions: number;
  readonly warnings: readonly string[];
  /** It may have to fold the history, which a snapshot had spared. */
  readonly open: Effect.Effect<ReplayContext, Error, Journal | Snapshots>;
}
