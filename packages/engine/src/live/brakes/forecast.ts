// The project's history as replay would fold it, had the attempt gone ahead.

import { Effect } from "effect";
import { MemoryCache } from "../../base/cache.ts";
import { sortedBy } from "../../base/collections.ts";
import { NO_TOKENS } from "../../domain/money/tokens.ts";
import type { PlacedTrack, Run } from "../../domain/run/run.ts";
import { lastTime } from "../../domain/session/facts.ts";
import { sessionIdOf } from "../../domain/session/legs.ts";
import { withoutLastPrompt } from "../../domain/session/refusals.ts";
import { described, mergeSession, type Session } from "../../domain/session/session.ts";
import { trackSessions } from "../../domain/stay/track.ts";
import { ALWAYS } from "../../domain/stay/window.ts";
import { type FoldRules, foldInputsFor, placedTracksOf, placeIn, sessionsOf } from "../../history/sessions/fold.ts";
import { type Family, locationOfFolder } from "../../history/sessions/session-index.ts";
import { scopeAround } from "../../store/project/scope.ts";
import type { BrakeAttempt, BrakedMove } from "../brake-state/attempt.ts";
import { dayAround } from "../brake-state/day.ts";
import type { RunQuery } from "../follow/checkpoint.ts";
import { currentRuns, runFolds } from "../follow/current-runs.ts";
import { type FollowedFamily, followFamily } from "../follow/followed-family.ts";
import { type BrakedHistory, nearPast, wholePast } from "./horizon.ts";

export interface Forecast {
  /** The sessions that the day's cap covers. */
  readonly today: readonly PlacedTrack[];
  /** The current runs of the session's own project. */
  readonly runs: readonly Run[];
  readonly session: PlacedTrack;
  /** The session without the attempt. */
  before(): PlacedTrack | undefined;
}

/** A harness may have stored the attempt already, or an earlier hook may have reported it. */
function withoutMoves(session: Session, moves: readonly BrakedMove[]): Session {
  const prompt = moves.find(({ type }) => type === "turn-started");
  const facts = prompt
    ? withoutLastPrompt(session.facts, prompt.key)
    : session.facts.filter((fact) => !moves.some(({ type, key }) => fact.type === type && fact.key === key));
  return { ...session, facts };
}

/** A launch that follows a sub-agent's end comes from a new request, which the harness may not have stored yet. */
function withMoves(session: Session, moves: readonly BrakedMove[]): Session {
  const { facts } = session;
  const launch = moves.find(({ type }) => type === "subagent-launched");
  const last = launch && facts.findLast(({ type, agent }) => type === "subagent-launched" && agent === undefined);
  const hasEnded = (since: number): boolean =>
    facts.some(({ type, agent, at }) => type === "turn-ended" && agent !== undefined && (at ?? 0) > since);
  if (!launch || !last?.at || !hasEnded(last.at)) return { ...session, facts: [...facts, ...moves] };
  const { key, at } = launch;
  const request = { type: "request-made", key, at, line: 0, model: null, tokens: NO_TOKENS, costUsd: 0 } as const;
  return { ...session, facts: [...facts, request, ...moves] };
}

/** The asker's family, with and without the attempt. The asker comes first. */
const tracksOf = Effect.fnUntraced(function* (
  { harness, session: id, moves }: BrakeAttempt,
  family: Family,
  rules: FoldRules,
  isNewcomer: boolean,
) {
  // A prompt from a session that has only worked elsewhere follows a move, and opens a leg that has spent nothing.
  const hasMoved = isNewcomer && moves.some(({ type }) => type === "turn-started");
  const sessions = (yield* sessionsOf(family)).filter(({ facts }) => !hasMoved || !described(facts, "cwd"));
  const ids = new Set(family.filter((entry) => sessionIdOf(entry) === id).map((entry) => entry.id));
  // Of a session that was moved, the latest leg under these brakes is the one that asks.
  const leg = sortedBy(
    sessions.filter((one) => ids.has(one.id)),
    (one) => [Number(rules.scope(placeIn(family, one).project)), lastTime(one.facts)],
  ).at(-1);
  // Some harnesses give a sub-agent's hooks its own id.
  const asker =
    leg ?? sessions.find(({ facts }) => facts.some(({ agent }) => agent === id)) ?? mergeSession(harness, id, []);

  const prices = yield* rules.prices.list;
  const trackedAs = (own: Session): PlacedTrack[] =>
    trackSessions([own, ...sessions.filter((one) => one !== asker)], {
      prices,
      window: ALWAYS,
      workflowsOf: (one) => rules.workflowsOf(placeIn(family, one).project),
    }).map((track) => ({ ...track, ...placeIn(family, track) }));
  const own = ids.has(asker.id) ? moves : [];
  const bare = withoutMoves(asker, own);
  return { after: trackedAs(withMoves(bare, own)), before: () => trackedAs(bare)[0] };
});

/** At its first prompt, the journal may know nothing of a session. */
const newcomerOf = Effect.fnUntraced(function* ({ harness, session: id, cwd }: BrakeAttempt) {
  const { project, checkout } = yield* locationOfFolder(cwd);
  const family: Family = [{ harness, id, revision: "", cwd, repository: null, lastAt: null, project, checkout }];
  return family;
});

const inputsIn = ({ families, far }: BrakedHistory, { project }: BrakeAttempt, own: Family = []) =>
  foldInputsFor([...families.map(({ members }) => members), far?.places ?? [], own], scopeAround(project));

const queryOf = (
  project: string | null,
  rules: FoldRules,
  others: readonly FollowedFamily[],
  asked: FollowedFamily[],
  now: number,
): RunQuery => ({
  project,
  rules: { ...rules, scope: (one) => one === project },
  families: [...others.filter(({ members }) => members.some((entry) => entry.project === project)), ...asked],
  asked: new Set(asked),
  now,
});

/** Gathers all of a forecast but its runs, and the ways to fold those. */
const prepare = Effect.fnUntraced(function* (past: BrakedHistory, attempt: BrakeAttempt) {
  const { harness, session: id, at: now } = attempt;
  const known = past.families.find(({ members }) =>
    members.some((entry) => entry.harness === harness && entry.id === id),
  );
  const own = known ?? followFamily(yield* newcomerOf(attempt));
  const others = past.families.filter((one) => one !== own);
  const inputs = yield* inputsIn(past, attempt, own.members);

  const { after, before } = yield* tracksOf(attempt, own.members, inputs, !known);
  const session = after[0] as PlacedTrack;
  const { project } = session;
  const folds = yield* runFolds(
    queryOf(project, inputs, others, [own], now),
    new MemoryCache(),
    new Map(),
    (sessions) => [
      ...sessions.filter((one) => one.harness !== harness || !own.members.some((entry) => entry.id === one.id)),
      ...after.filter((one) => one.project === project),
    ],
  );

  const { since } = dayAround(now);
  const active = attempt.brakes.day === undefined ? [] : others.filter(({ lastAt }) => lastAt >= since);
  const tracks = yield* Effect.forEach(active, ({ members }) => placedTracksOf(members, inputs, ALWAYS));
  const today = [...tracks.flat(), ...after.filter((one) => inputs.scope(one.project))];
  return { ...folds, project, forecastWith: (runs: readonly Run[]): Forecast => ({ today, runs, session, before }) };
});

const renewCheckpoint = Effect.fnUntraced(function* (attempt: BrakeAttempt) {
  const { past, drawHorizon } = yield* wholePast(attempt);
  const { project, renew } = yield* prepare(past, attempt);
  drawHorizon(project, yield* renew);
});

/** `upkeep` spares later decisions work, and can wait until this one is out. */
export const forecastOf = Effect.fnUntraced(function* (attempt: BrakeAttempt) {
  const near = yield* nearPast(attempt);
  if (near) {
    const { project, fromCheckpoint, isOld, forecastWith } = yield* prepare(near.past, attempt);
    const current = project === near.past.far?.project ? yield* fromCheckpoint(near.past.far) : undefined;
    if (current)
      return {
        forecast: forecastWith(current.runs),
        upkeep: isOld || near.isOld ? renewCheckpoint(attempt) : Effect.void,
      };
  }
  const { past, drawHorizon } = yield* wholePast(attempt);
  const { project, fromCheckpoint, fromScratch, renew, isOld, forecastWith } = yield* prepare(past, attempt);
  const held = yield* fromCheckpoint();
  const { runs, checkpoint } = held ?? (yield* fromScratch);
  const latest = held && isOld ? renew : Effect.succeed(checkpoint);
  return { forecast: forecastWith(runs), upkeep: Effect.map(latest, (one) => drawHorizon(project, one)) };
});

/** Settles a project's past, with no session asking. */
export const checkpointPast = Effect.fnUntraced(function* (project: string, at: number) {
  const attempt: BrakeAttempt = { project, brakes: {}, harness: "", session: "", cwd: project, at, moves: [] };
  const { past, drawHorizon } = yield* wholePast(attempt);
  const query = queryOf(project, yield* inputsIn(past, attempt), past.families, [], at);
  drawHorizon(project, (yield* currentRuns(query, new MemoryCache(), new Map())).checkpoint);
});
