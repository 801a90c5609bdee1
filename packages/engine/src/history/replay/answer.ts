// Makes the post-mortem of a scope, a target or a folder from what the journal holds, then examines its sessions.

import { Effect } from "effect";
import type { PlacedTrack } from "../../domain/run/run.ts";
import { isAlways } from "../../domain/stay/window.ts";
import type { Piece } from "../../domain/work/fold.ts";
import type { Postmortem } from "../../projections/documents/postmortem.ts";
import { pathOfRun, withCriticalPath } from "../../projections/postmortem/critical-path.ts";
import { combineProjects, postmortemOf } from "../../projections/postmortem/postmortem.ts";
import type { SquadReplay } from "../../projections/squad/findings.ts";
import { withSquads } from "../../projections/squad/postmortem.ts";
import { type PlanReplay, withPlans } from "../../projections/wave/postmortem.ts";
import { inquire } from "../../projections/why/inquire.ts";
import { namesIn } from "../../projections/why/names.ts";
import { Installation } from "../../store/installation.ts";
import { plansIn, replayPlans } from "../orchestrated/plans.ts";
import { billSquads, replaySquads, runSquadsIn, squadsIn } from "../orchestrated/squads.ts";
import { type FoldInputs, foldHistory } from "../sessions/fold.ts";
import { EVERYWHERE, type Scope, type SessionIndex } from "../sessions/session-index.ts";
import { examinationsOf, examining } from "../sessions/traces.ts";
import { replayInputsOf } from "../workflow-usage/with-mined.ts";
import { projectPostmortemsOf } from "./project-postmortems.ts";
import type { Answer, ReplayContext, ReplayRequest, ReplaySubject } from "./request.ts";
import { findTarget, type Target, TargetError } from "./target.ts";

interface Found extends Omit<Answer, "warnings"> {
  readonly inputs: FoldInputs;
  /** The pieces of work whose last turn a target leaves out. */
  readonly unfinished?: ReadonlySet<string>;
}

/** `known` are the scope's inputs, if the caller has gathered them. */
export const answer = Effect.fnUntraced(function* (
  index: SessionIndex,
  scope: Scope,
  request: ReplayRequest,
  known?: FoldInputs,
) {
  const { target, targetFolder, window } = request;
  const ofFolder = targetFolder === undefined ? undefined : yield* replayFolder(index, request, targetFolder);
  const also = targetFolder === undefined ? "" : `${targetFolder} holds no squad's registry or archive. `;
  const { inputs, unfinished, ...found }: Found =
    ofFolder ??
    (target === undefined
      ? yield* replayScope(index, scope, request, known)
      : yield* replayTarget(index, scope, request, target).pipe(
          Effect.catchTag("TargetError", ({ message }) => new TargetError({ message: also + message })),
        ));
  const postmortem = inquire(found.postmortem, {
    examinations: yield* examinationsOf(inputs, found.postmortem.sessions, window),
    window,
    names: namesIn(found.postmortem),
    isOfPiece: found.subject.kind === "work",
    unfinished,
  });
  const deleted =
    target === undefined && !isAlways(window)
      ? yield* (yield* Effect.promise(() => import("./deleted-history.ts"))).deletedIn(window)
      : [];
  const coverage = { ...postmortem.coverage, unanswered: [...deleted, ...postmortem.coverage.unanswered] };
  const warnings = [...inputs.warnings, ...deleted];
  return { ...found, postmortem: { ...postmortem, coverage }, warnings } satisfies Answer;
});

/** Undefined if the folder holds no registry. */
const replayFolder = Effect.fnUntraced(function* (index: SessionIndex, { window, by }: ReplayRequest, folder: string) {
  const { adapters } = yield* Installation;
  const { squadsInFolder } = yield* Effect.promise(() => import("./folder-target.ts"));
  const squads = yield* squadsInFolder(index, folder);
  if (squads.length === 0) return undefined;
  const projects = new Set(squads.flatMap(({ view }) => (view.sessions.length > 0 ? [view.project] : [])));
  const inputs = yield* replayInputsOf(index, (project) => projects.has(project));
  const history = yield* foldHistory(inputs, window);
  const sessions = sessionsIn(squads, history.sessions);
  const subject: ReplaySubject = { kind: "folder" };
  const own = postmortemOf({ ...history, sessions, window, by, adapters });
  const postmortem = withSquads(own, yield* billSquads(squads, inputs), window);
  const ran = (yield* runSquadsIn(index, EVERYWHERE)).filter(({ id }) => squads.some(({ view }) => view.id === id));
  const known = { squads: ran, plans: [], registries: squads.filter(({ view }) => view.source === "registry") };
  return {
    postmortem: squads.length === 1 ? withCriticalPath(postmortem, squads[0]?.path ?? null) : postmortem,
    subject,
    sessions: sessions.length,
    inputs,
    open: Effect.succeed<ReplayContext>({ inputs, history, subject, window, sessions, ...known }),
  };
});

const replayScope = Effect.fnUntraced(function* (
  index: SessionIndex,
  scope: Scope,
  { all, window, by }: ReplayRequest,
  known?: FoldInputs,
) {
  const inputs = known ?? (yield* replayInputsOf(index, scope));
  const subject: ReplaySubject = all ? { kind: "everything" } : { kind: "project", project: index.here };
  const parts = yield* projectPostmortemsOf(isAlways(window) ? examining(inputs) : inputs, { window, by });
  const own = combineProjects(parts, { window, by });
  const sessions = inputs.families.flat().filter(({ project }) => scope(project)).length;
  const squads = yield* squadsIn(index, scope, own.sessions);
  const plans = yield* plansIn(index, scope);
  const replayed = yield* billSquads(yield* replaySquads(index, squads), inputs);
  const open = Effect.map(
    foldHistory(inputs, window),
    (history): ReplayContext => ({ inputs, history, subject, window, sessions: history.sessions, squads, plans }),
  );
  const postmortem = withPlans(withSquads(own, replayed, window), yield* replayPlans(plans), window);
  return { postmortem, subject, sessions, inputs, open };
});

const replayTarget = Effect.fnUntraced(function* (
  index: SessionIndex,
  scope: Scope,
  { window, by }: ReplayRequest,
  wanted: string,
) {
  const { adapters } = yield* Installation;
  const near = yield* findTarget(index, scope, window, wanted);
  const plans = near.target.kind === "plan" ? [near.target.plan] : [];
  const replayedPlans = yield* replayPlans(plans);
  // A plan's agents can work in several repositories.
  const isSpread = replayedPlans.some(
    (one) => sessionsIn([one], near.history.sessions).length < one.view.sessions.length,
  );
  const { target, history, inputs, ...known } =
    isSpread && scope !== EVERYWHERE ? yield* findTarget(index, EVERYWHERE, window, near.target.id, "plan") : near;
  const only = target.kind === "run" ? target.run : undefined;
  const onlyPiece = target.kind === "work" ? target.piece : undefined;
  const { kind, id } = target;
  const squads = known.squads.filter((squad) => squad.id === id || ("lead" in squad && squad.lead === id));
  const replayed = yield* billSquads(yield* replaySquads(index, squads), inputs);
  const parts = only?.stays ?? onlyPiece?.turns ?? (target.kind === "session" ? [target] : undefined);
  const sessions = parts
    ? [...new Set(parts.map(({ session }) => session))]
    : sessionsIn([...replayed, ...replayedPlans], history.sessions);
  const subject = { kind, id };
  const own = postmortemOf({ ...history, sessions, only, onlyPiece, window, by, adapters });
  const postmortem = withPlans(withSquads(own, replayed, window), replayedPlans, window);
  const context: ReplayContext = { inputs, history, subject, window, sessions, only, onlyPiece, squads, plans };
  const focused = focusOn(kind, own, postmortem, [...replayed, ...replayedPlans], history.pieces);
  return { ...focused, subject, sessions: sessions.length, inputs, open: Effect.succeed(context) };
});

/** Adds a target's critical path to its `whole` post-mortem. `own` is that post-mortem without squads and plans. */
export function focusOn(
  kind: Target["kind"],
  own: Postmortem,
  whole: Postmortem,
  orchestrated: readonly Pick<SquadReplay, "path">[],
  pieces: readonly Piece[],
) {
  const [run] = kind === "run" ? own.runs : [];
  const path = run ? pathOfRun(run, own) : (orchestrated[0]?.path ?? null);
  const shown = new Set(own.turns?.map(({ id }) => id));
  return {
    postmortem: kind === "session" || kind === "work" ? whole : withCriticalPath(whole, path),
    unfinished: new Set(pieces.flatMap(({ id, turns }) => (shown.has(turns.at(-1)?.id ?? "") ? [] : id))),
  };
}

/** The sessions that belong to some squads or plans. */
function sessionsIn(replays: readonly (SquadReplay | PlanReplay)[], sessions: readonly PlacedTrack[]): PlacedTrack[] {
  const ids = new Set(replays.flatMap(({ view }) => view.sessions));
  return sessions.filter(({ id }) => ids.has(id));
}
