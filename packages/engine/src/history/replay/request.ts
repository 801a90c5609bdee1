// What a replay is asked, what it answers, and what the answer was made from.

import { Effect } from "effect";
import type { PlacedTrack, Run } from "../../domain/run/run.ts";
import type { Window } from "../../domain/stay/window.ts";
import type { Piece } from "../../domain/work/fold.ts";
import type { Limit } from "../../projections/documents/answers.ts";
import type { Grouping, Postmortem } from "../../projections/documents/postmortem.ts";
import type { SquadReplay } from "../../projections/squad/findings.ts";
import type { TimeOfDay } from "../../projections/why/instant.ts";
import { Journal } from "../../store/journal/journal.ts";
import type { Snapshots } from "../../store/journal/snapshots.ts";
import type { Audience } from "../../store/project/privacy.ts";
import type { KnownSquad } from "../orchestrated/known-squad.ts";
import type { KnownPlan } from "../orchestrated/plans.ts";
import type { FoldedHistory, FoldInputs } from "../sessions/fold.ts";

export interface ReplayRequest {
  /** A folder of the project. */
  readonly folder: string;
  readonly all: boolean;
  /** A person, by default. */
  readonly audience?: Audience | undefined;
  readonly target?: string | undefined;
  /** Set if the target is also the name of a folder. */
  readonly targetFolder?: string | undefined;
  readonly window: Window;
  readonly by?: Grouping | undefined;
  readonly withTurns?: boolean | undefined;
  readonly withPage?: boolean | undefined;
  readonly withStayWork?: boolean | undefined;
  /** The instant to stop at, which takes the place of the window. */
  readonly at?: number | TimeOfDay | undefined;
  readonly compare?: boolean | undefined;
  readonly caps?: readonly Limit[] | undefined;
  /** The figure to explain. */
  readonly figure?: string | undefined;
}

/** Whether the request has one of the questions in `questions/`. */
export const asksMore = ({ at, figure, compare, caps }: ReplayRequest): boolean =>
  (at ?? figure) !== undefined || !!compare || !!caps?.length;

export type ReplaySubject =
  | { readonly kind: "everything" | "folder" }
  | { readonly kind: "project"; readonly project: string }
  | { readonly kind: "work" | "session" | "run" | "squad" | "plan"; readonly id: string };

export interface ReplayContext {
  readonly inputs: FoldInputs;
  /** The history of the whole scope in which the subject was found. */
  readonly history: FoldedHistory;
  readonly subject: ReplaySubject;
  readonly window: Window;
  /** The subject's sessions. A run may have only some of their stays. */
  readonly sessions: readonly PlacedTrack[];
  readonly only?: Run | undefined;
  readonly onlyPiece?: Piece | undefined;
  readonly squads: readonly KnownSquad[];
  readonly plans: readonly KnownPlan[];
  /** For a folder, the squads that are known only from its files. */
  readonly registries?: readonly SquadReplay[];
}

export interface Answer {
  readonly postmortem: Postmortem;
  readonly subject: ReplaySubject;
  /** How many sessions the answer is about, inside the window or not. */
  readonly sessions: number;
  readonly warnings: readonly string[];
  /** Gives the context. That may have to fold the history, which a snapshot had spared the answer. */
  readonly open: Effect.Effect<ReplayContext, Error, Journal | Snapshots>;
}
