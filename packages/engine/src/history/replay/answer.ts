// The post-mortem of a scope or a target, from what the journal holds.

import { Effect } from "effect";
import { isAlways, type Window } from "../../domain/stay/window.ts";
import type { Grouping } from "../../projections/documents/postmortem.ts";
import { ofOne, pathOfRun } from "../../projections/postmortem/critical-path.ts";
import { bind, postmortemOf } from "../../projections/postmortem/postmortem.ts";
import type { SquadReplay } from "../../projections/squad/findings.ts";
import { withSquads } from "../../projections/squad/postmortem.ts";
import { withPlans } from "../../projections/wave/postmortem.ts";
import { inquire } from "../../projections/why/inquire.ts";
import { namesIn } from "../../projections/why/names.ts";
import { Installation } from "../../store/installation.ts";
import type { Audience } from "../../store/project/privacy.ts";
import { type FoldInputs, foldHistory, foldInputsOf } from "../sessions/fold.ts";
import { EVERYWHERE, type Scope, type SessionIndex } from "../sessions/session-index.ts";
import type { Answer, ReplayContext, Subject } from "./context.ts";
import type { Further } from "./further.ts";
import { plansIn, replayPlans } from "./plans.ts";
import { projectPostmortemsOf } from "./project-postmortems.ts";
import { billSquad, replaySquads, runSquadsIn, sessionsOf, teamsAmong } from "./squads.ts";
import { findTarget, idOf, TargetError } from "./target.ts";
import { examinationsOf, examining } from "./traces.ts";

export interface ReplayRequest extends Further {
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
}

interface Found extends Omit<Answer, "warnings"> {
  readonly grounds: FoldInputs;
  /** The pieces of work whose last turn a target leaves out. */
  readonly unfinished?: ReadonlySet<string>;
}

const asksMore = ({ at, figure, compare, caps }: ReplayRequest): boolean =>
  (at ?? figure) !== undefined || !!compare || !!caps?.length;

export const answerAll = Effect.fnUntraced(function* (archive: SessionIndex, scope: Scope, request: ReplayRequest) {
  const first = yield* answer(archive, scope, request);
  if (!asksMore(request)) return first;
  const { goFurther } = yield* Effect.promise(() => import("./further.ts"));
  return yield* goFurther(first, request, (window) => answer(archive, scope, { ...request, window }));
});

/** `known` are the scope's grounds, if the caller has gathered them. */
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
  const whole: Answer = {
    ...found,
    postmortem: { ...postmortem, coverage },
    warnings: [...grounds.warnings, ...deleted],
  };
  return whole;
});

const billed = (squads: readonly SquadReplay[], grounds: FoldInputs) =>
  Effect.forEach(squads, (squad) => billSquad(squad, grounds));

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
  const sessions = sessionsOf(squads, history.sessions);
  const subject: Subject = { kind: "folder" };
  const own = postmortemOf({ ...history, sessions, window, by, adapters });
  const postmortem = withSquads(own, yield* billed(squads, grounds), window);
  const ran = (yield* runSquadsIn(archive, EVERYWHERE)).filter(({ id }) => squads.some(({ view }) => view.id === id));
  const known = { squads: ran, plans: [], registries: squads.filter(({ view }) => view.source === "registry") };
  return {
    postmortem: squads.length === 1 ? ofOne(postmortem, squads[0]?.path ?? null) : postmortem,
    subject,
    sessions: sessions.length,
    grounds,
    open: Effect.succeed<ReplayContext>({ archive, grounds, history, subject, window, sessions, ...known }),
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
  const postmortem = bind(
    yield* projectPostmortemsOf(isAlways(window) ? examining(grounds) : grounds, { window, by }),
    {
      window,
      by,
    },
  );
  const sessions = grounds.families.flat().filter(({ project }) => scope(project)).length;
  const squads = [...(yield* runSquadsIn(archive, scope)), ...teamsAmong(postmortem.sessions)];
  const plans = yield* plansIn(archive, scope);
  const heard = yield* billed(yield* replaySquads(archive, squads), grounds);
  const open = Effect.map(
    foldHistory(grounds, window),
    (history): ReplayContext => ({
      archive,
      grounds,
      history,
      subject,
      window,
      sessions: history.sessions,
      squads,
      plans,
    }),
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
  const isSpread = heardPlans.some((one) => sessionsOf([one], near.sessions).length < one.view.sessions.length);
  const { target, runs, pieces, grounds, ...known } =
    isSpread && scope !== EVERYWHERE ? yield* findTarget(archive, EVERYWHERE, window, idOf(near.target), "plan") : near;
  const only = target.kind === "run" ? target.run : undefined;
  const onlyPiece = target.kind === "work" ? target.piece : undefined;
  const id = idOf(target);
  const squads = known.squads.filter((squad) => squad.id === id || ("lead" in squad && squad.lead === id));
  const heard = yield* billed(yield* replaySquads(archive, squads), grounds);
  const sessions =
    target.kind === "squad" || target.kind === "plan"
      ? sessionsOf([...heard, ...heardPlans], known.sessions)
      : target.kind === "run"
        ? [...new Set(target.run.stays.map(({ session }) => session))]
        : target.kind === "work"
          ? [...new Set(target.piece.turns.map(({ session }) => session))]
          : [target.session];
  const subject = { kind: target.kind, id };
  const history = { sessions: known.sessions, runs, pieces };
  const own = postmortemOf({ sessions, runs, pieces, only, onlyPiece, window, by, adapters });
  const postmortem = withPlans(withSquads(own, heard, window), heardPlans, window);
  const [run] = only ? own.runs : [];
  const path = run ? pathOfRun(run, own) : ([...heard, ...heardPlans][0]?.path ?? null);
  const shown = new Set(own.turns?.map((turn) => turn.id));
  return {
    unfinished: new Set(pieces.flatMap((piece) => (shown.has(piece.turns.at(-1)?.id ?? "") ? [] : piece.id))),
    postmortem: target.kind === "session" || onlyPiece ? postmortem : ofOne(postmortem, path),
    subject,
    sessions: sessions.length,
    grounds,
    open: Effect.succeed<ReplayContext>({
      archive,
      grounds,
      history,
      subject,
      window,
      sessions,
      only,
      onlyPiece,
      squads,
      plans,
    }),
  };
});
