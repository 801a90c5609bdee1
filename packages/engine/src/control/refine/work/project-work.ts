// One project's turns, and its pieces of work under any corrections.
import { Effect } from "effect";
import { sessionIdOf } from "../../../domain/session/legs.ts";
import { ALWAYS } from "../../../domain/stay/window.ts";
import type { Correction } from "../../../domain/work/corrections.ts";
import { foldWork, type Piece } from "../../../domain/work/fold.ts";
import { projectTurnsOf, type WorkTurn } from "../../../domain/work/turn.ts";
import { findTarget, type Target } from "../../../history/replay/target.ts";
import { type FoldInputs, foldHistory, placedTracksOf } from "../../../history/sessions/fold.ts";
import { EVERYWHERE, openSessionIndex, type Scope } from "../../../history/sessions/session-index.ts";
import { replayInputsOf } from "../../../history/workflow-usage/with-mined.ts";
import type { Postmortem } from "../../../projections/documents/postmortem.ts";
import { postmortemOf } from "../../../projections/postmortem/postmortem.ts";
import { catchUp, type Listing, listHistory } from "../../../store/ingest/catch-up.ts";
import { Installation } from "../../../store/installation.ts";
import type { Audience } from "../../../store/project/privacy.ts";
import { RefineError } from "../task.ts";
import type { MovedSession, MovedSessions } from "./words.ts";

export interface FoldedWork {
  readonly pieces: readonly Piece[];
  readonly postmortem: Postmortem;
}

export interface ProjectWork {
  readonly project: string;
  readonly listings: readonly Listing[];
  /** The turns that a model may judge, oldest first. */
  readonly turns: readonly WorkTurn[];
  readonly moved: MovedSessions;
  readonly corrections: readonly Correction[];
  foldUnder(corrections: readonly Correction[]): FoldedWork;
}

const movedSessionsIn = Effect.fnUntraced(function* (inputs: FoldInputs) {
  const moved = new Map<string, MovedSession>();
  for (const family of inputs.families.filter((members) => members.some(({ leg }) => leg))) {
    const tracks = yield* placedTracksOf(family, { ...inputs, scope: EVERYWHERE }, ALWAYS);
    for (const member of family) {
      const id = sessionIdOf(member);
      const others = new Set(family.flatMap((one) => (one !== member && sessionIdOf(one) === id ? one.id : [])));
      const elsewhere = tracks.flatMap((track) => (others.has(track.id) ? track.turns : []));
      moved.set(`${member.harness} ${member.id}`, { id, elsewhere });
    }
  }
  return moved;
});

/** With a target, only its turns may be judged. */
export const openProjectWork = Effect.fnUntraced(function* (folder: string, audience: Audience, wanted?: string) {
  const { adapters } = yield* Installation;
  const listings = yield* listHistory;
  yield* catchUp(listings);
  const index = yield* openSessionIndex(folder, audience);
  if (audience === "public" && index.realm !== null)
    return yield* new RefineError({
      message: `${index.here} is private, so no model is shown its conversations. \`escouade work\` corrects it by hand.`,
    });
  const scope: Scope = (project) => project === index.here;
  const inputs = yield* replayInputsOf(index, scope);
  const { sessions } = yield* foldHistory(inputs, ALWAYS);
  const { corrections, groups } = inputs;
  const workflows = inputs.workflowsOf(index.here);
  const foldUnder: ProjectWork["foldUnder"] = (others) => {
    const { runs, pieces } = foldWork(sessions, { workflows, corrections: others }, groups, new Map());
    return { pieces, postmortem: postmortemOf({ sessions, runs, pieces, window: ALWAYS, adapters }) };
  };

  // A squad or a plan is one piece by its making, and the engine wrote its prompts.
  const driven = new Set(groups.flatMap((group) => group.sessions));
  let turns = projectTurnsOf(sessions, workflows).filter(({ session }) => !driven.has(session.id));
  if (wanted !== undefined) {
    const { target } = yield* findTarget(index, scope, ALWAYS, wanted);
    const own = new Set(turnsOf(target));
    turns = turns.filter(({ id }) => own.has(id));
    if (turns.length === 0)
      return yield* new RefineError({
        message: `"${wanted}" has no turn to refine in ${index.here}. Give a piece of work, a session or a run of this project.`,
      });
  }
  const work: ProjectWork = {
    project: index.here,
    listings,
    turns,
    moved: yield* movedSessionsIn(inputs),
    corrections,
    foldUnder,
  };
  return work;
});

function turnsOf(target: Target): string[] {
  if (target.kind === "work") return target.piece.turns.map(({ id }) => id);
  if (target.kind === "session") return target.session.turns.map(({ id }) => id);
  if (target.kind !== "run") return [];
  return target.run.stays.flatMap(({ session, stay }) =>
    [stay, ...stay.ledger].flatMap(({ turnIndex = -1 }) => session.turns[turnIndex]?.id ?? []),
  );
}
