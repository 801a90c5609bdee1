// What a post-mortem was made from, for the questions that go further.

import type { HeardSquad } from "../observed/hearing.ts";
import type { PlacedTrack, Run } from "../run/run.ts";
import type { Window } from "../stay/window.ts";
import type { Piece } from "../work/fold.ts";
import type { Archive } from "./archive.ts";
import type { FoldedHistory, Grounds } from "./history.ts";
import type { KnownPlan } from "./plans.ts";
import type { KnownSquad } from "./squads.ts";

export type Subject =
  | { readonly kind: "everything" | "folder" }
  | { readonly kind: "project"; readonly project: string }
  | { readonly kind: "work" | "session" | "run" | "squad" | "plan"; readonly id: string };

export interface Case {
  readonly archive: Archive;
  readonly grounds: Grounds;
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
  readonly registries?: readonly HeardSquad[];
}
