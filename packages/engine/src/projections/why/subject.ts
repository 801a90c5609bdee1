// Indexes a post-mortem and the examinations of its sessions once, for all that is asked of them.

import type { Window } from "../../domain/stay/window.ts";
import type { Postmortem, SessionView, StayView } from "../documents/postmortem.ts";
import type { WorkView } from "../documents/work.ts";
import type { Moment } from "../postmortem/trace.ts";
import type { Examination } from "./examine.ts";

export interface Inquiry {
  readonly examinations: readonly Examination[];
  readonly window: Window;
  /** By session, the name of each agent that Escouade ran in a squad or a plan, where the engine does the checking. */
  readonly names: ReadonlyMap<string, string>;
  /** Set if the post-mortem is of one piece of work, and so of its turns alone. */
  readonly isOfPiece?: boolean | undefined;
  /** The ids of the pieces that go on in turns which the post-mortem leaves out. */
  readonly unfinished?: ReadonlySet<string> | undefined;
}

export class ExaminedPostmortem {
  readonly postmortem: Postmortem;
  readonly inquiry: Inquiry;
  readonly examined: readonly (readonly [SessionView, Examination])[];
  readonly stays = new Map<string, { readonly stay: StayView; readonly session: SessionView }>();
  readonly #pieces = new Map<string, WorkView | undefined>();

  constructor(postmortem: Postmortem, inquiry: Inquiry) {
    this.postmortem = postmortem;
    this.inquiry = inquiry;
    const examinations = new Map(inquiry.examinations.map((one) => [`${one.harness} ${one.session}`, one]));
    this.examined = postmortem.sessions.flatMap((session) => {
      const examination = examinations.get(`${session.harness} ${session.id}`);
      return examination ? [[session, examination] as const] : [];
    });
    for (const [session] of this.examined) for (const stay of session.stays) this.stays.set(stay.id, { stay, session });
    const pieces = new Map(postmortem.work.map((piece) => [piece.id, piece]));
    for (const { id, work } of postmortem.turns ?? []) this.#pieces.set(id, pieces.get(work ?? ""));
  }

  pieceOf(turn: string): WorkView | undefined {
    return this.#pieces.get(turn);
  }

  /** A run has only some of its sessions' stays, and a piece only some of their turns. */
  holds({ stay, turn }: Pick<Moment, "stay" | "turn">): boolean {
    return this.stays.has(stay) && (!this.inquiry.isOfPiece || this.pieceOf(turn) !== undefined);
  }
}
