// Makes the post-mortem of a scope, a target or a folder from what the journal holds, then examines its sessions.

import { Effect } from "effect";
import type { PlacedTrack } from "../../domain/run/run.ts";
import { isAlways } from "../../domain/stay/window.ts";
import type { Piece } from "../../domain/work/fold.ts";
import type { Postmortem } from "../../projections/documents/postmortem.ts";
import { ofOne, pathOfRun } from "../../projections/postmortem/critical-path.ts";
import { bind, postmortemOf } from "../../projections/postmortem/postmortem.ts";
import type { SquadReplay } from "../../projections/squad/findings.ts";
import { withSquads } from "../../projections/squad/postmortem.ts";
import type { PlanReplay } from "../../projections/wave/postmortem.ts";
import { withPlans } from "../../projections/wave/postmortem.ts";
import { inquire } from "../../projections/why/inquire.ts";
import { namesIn } from "../../projections/why/names.ts";
import { Installation } from "../../store/installation.ts";
import { type FoldInputs, foldHistory, foldInputsOf } from "../sessions/fold.ts";
import { EVERYWHERE, type Scope, type SessionIndex } from "../sessions/session-index.ts";
import type { Answer, ReplayContext, ReplayRequest, Subject } from "./context.ts";
import { plansIn, replayPlans } from "./plans.ts";
import { projectPostmortemsOf } from "./project-postmortems.ts";
import { billSquads, replaySquads, runSquadsIn, squadsIn } from "./squads.ts";
import type { Target } from "./target.ts";
import { findTarget, idOf, TargetError } from "./target.ts";
import { examinationsOf, examining } from "./traces.ts";

interface Found extends Omit<Answer, "warnings"> {
  readonly grounds: FoldInputs;
  /** The pieces of work whose last turn a target leaves out. */
  readonly unfinished?: ReadonlySet<string>;
}

/** `known` are the scope's inputs, if the caller has gathered them. */
export const answer = Effect.fnUntraced(function* (
  archive: SessionIndex,
  scope: Scope,
  request: ReplayRequest,
  known?: FoldInputs,
) {
  const { target, targetFolder, window } = request;
  const ofFolder = targetFolder === undefined ? undefined : yield* replayFolder(archive, request, targetFolder);
  const also = targetFolder === undefined ? "" : `${targetFolder} holds no squad's registry or archive. `;
  const { grounds, unfinished, ...found }: Found =
    ofFolder ??
    (target === undefined
      ? yield* replayScope(archive, scope, request, known)
      : yield* replayTarget(archive, scope, request, target).pipe(
          Effect.catchTag("TargetError", ({ message }) => new TargetError({ message: also + message })),
        ));
  const postmortem = inquire(found.postmortem, {
    examinations: yield* examinationsOf(grounds, found.postmortem.sessions, window),
    window,
    names: namesIn(found.postmortem),
    isOfPiece: found.subject.kind === "work",
    unfinished,
  });
  const deleted =
    target === undefined && !isAlways(window)
      ? yield* (yield* Effect.promise(() => import("./deleted.ts"))).deletedIn(window)
      : [];
  const coverage = { ...postmortem.coverage, unanswered: [...deleted, ...postmortem.coverage.unanswered] };
  const warnings = [...grounds.warnings, ...deleted];
  return { ...found, postmortem: { ...postmortem, coverage }, warnings } satisfies Answer;
});

/** Undefined if the folder holds no registry. */
const replayFolder = Effect.fnUntraced(function* (
  archive: SessionIndex,
  { window, by }: ReplayRequest,
  folder: string,
) {
  const { adapters } = yield* Installation;
  const { squadsInFolder } = yield* Effect.promise(() => import("./folder-target.ts"));
  const squads = yield* squadsInFolder(archive, folder);
  if (squads.length === 0) return undefined;
  const projects = new Set(squads.flatMap(({ view }) => (view.sessions.length > 0 ? [view.project] : [])));
  const grounds = yield* foldInputsOf(archive, (project) => projects.has(project));
  const history = yield* foldHistory(grounds, window);
  const sessions = sessionsIn(squads, history.sessions);
  const subject: Subject = { kind: "folder" };
  const own = postmortemOf({ ...history, sessions, window, by, adapters });
  const postmortem = withSquads(own, yield* billSquads(squads, grounds), window);
  const ran = (yield* runSquadsIn(archive, EVERYWHERE)).filter(({ id }) => squads.some(({ view }) => view.id === id));
  const known = { squads: ran, plans: [], registries: squads.filter(({ view }) => view.source === "registry") };
  return {
    postmortem: squads.length === 1 ? ofOne(postmortem, squads[0]?.path ?? null) : postmortem,
    subject,
    sessions: sessions.length,
    grounds,
    open: Effect.succeed<ReplayContext>({ grounds, history, subject, window, sessions, ...known }),
  };
});

const replayScope = Effect.fnUntraced(function* (
  archive: SessionIndex,
  scope: Scope,
  { all, window, by }: ReplayRequest,
  known?: FoldInputs,
) {
  const grounds = known ?? (yield* foldInputsOf(archive, scope));
  const subject: Subject = all ? { kind: "everything" } : { kind: "project", project: archive.here };
  const parts = yield* projectPostmortemsOf(isAlways(window) ? examining(grounds) : grounds, { window, by });
  const postmortem = bind(parts, { window, by });
  const sessions = grounds.families.flat().filter(({ project }) => scope(project)).length;
  const squads = yield* squadsIn(archive, scope, postmortem.sessions);
  const plans = yield* plansIn(archive, scope);
  const heard = yield* billSquads(yield* replaySquads(archive, squads), grounds);
  const open = Effect.map(
    foldHistory(grounds, window),
    (history): ReplayContext => ({ grounds, history, subject, window, sessions: history.sessions, squads, plans }),
  );
  return {
    postmortem: withPlans(withSquads(postmortem, heard, window), yield* replayPlans(plans), window),
    subject,
    sessions,
    grounds,
    open,
  };
});

const replayTarget = Effect.fnUntraced(function* (
  archive: SessionIndex,
  scope: Scope,
  { window, by }: ReplayRequest,
  wanted: string,
) {
  const { adapters } = yield* Installation;
  const near = yield* findTarget(archive, scope, window, wanted);
  const plans = near.target.kind === "plan" ? [near.target.plan] : [];
  const heardPlans = yield* replayPlans(plans);
  // A plan's agents can work in several repositories.
  const isSpread = heardPlans.some((one) => sessionsIn([one], near.sessions).length < one.view.sessions.length);
  const { target, runs, pieces, grounds, ...known } =
    isSpread && scope !== EVERYWHERE ? yield* findTarget(archive, EVERYWHERE, window, idOf(near.target), "plan") : near;
  const only = target.kind === "run" ? target.run : undefined;
  const onlyPiece = target.kind === "work" ? target.piece : undefined;
  const id = idOf(target);
  const squads = known.squads.filter((squad) => squad.id === id || ("lead" in squad && squad.lead === id));
  const heard = yield* billSquads(yield* replaySquads(archive, squads), grounds);
  const sessions =
    target.kind === "squad" || target.kind === "plan"
      ? sessionsIn([...heard, ...heardPlans], known.sessions)
      : target.kind === "run"
        ? [...new Set(target.run.stays.map(({ session }) => session))]
        : target.kind === "work"
          ? [...new Set(target.piece.turns.map(({ session }) => session))]
          : [target.session];
  const subject = { kind: target.kind, id };
  const history = { sessions: known.sessions, runs, pieces };
  const own = postmortemOf({ sessions, runs, pieces, only, onlyPiece, window, by, adapters });
  const postmortem = withPlans(withSquads(own, heard, window), heardPlans, window);
  const context: ReplayContext = { grounds, history, subject, window, sessions, only, onlyPiece, squads, plans };
  const focused = focusOn(target.kind, own, postmortem, [...heard, ...heardPlans], pieces);
  return { ...focused, subject, sessions: sessions.length, grounds, open: Effect.succeed(context) };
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
    postmortem: kind === "session" || kind === "work" ? whole : ofOne(whole, path),
    unfinished: new Set(pieces.flatMap(({ id, turns }) => (shown.has(turns.at(-1)?.id ?? "") ? [] : id))),
  };
}

/** The sessions that belong to some squads or plans. */
function sessionsIn(replays: readonly (SquadReplay | PlanReplay)[], sessions: readonly PlacedTrack[]): PlacedTrack[] {
  const ids = new Set(replays.flatMap(({ view }) => view.sessions));
  return sessions.filter(({ id }) => ids.has(id));
}
