// The project's history as replay would fold it, had the attempt gone ahead.

import { Effect } from "effect";
import { MemoryCache } from "../../base/cache.ts";
import { NO_TOKENS } from "../../domain/money/tokens.ts";
import type { PlacedTrack, Run } from "../../domain/run/run.ts";
import { withoutLastPrompt } from "../../domain/session/refusals.ts";
import { mergeSession, type Session } from "../../domain/session/session.ts";
import { trackKin } from "../../domain/stay/track.ts";
import { ALWAYS } from "../../domain/stay/window.ts";
import { foldInputsFor, placedTracksOf, placeIn, type Rules, sessionsOf } from "../../history/sessions/fold.ts";
import type { Family } from "../../history/sessions/session-index.ts";
import { locationOfFolder } from "../../history/sessions/session-index.ts";
import { scopeAround } from "../../store/project/scope.ts";
import type { Attempt, Move } from "../brake-state/attempt.ts";
import { dayAround } from "../brake-state/day.ts";
import { currentRuns, waysToRuns } from "../follow/current-runs.ts";
import { type Kin, kinOf } from "../follow/kin.ts";
import type { Question } from "../follow/settlement.ts";
import { nearPast, type Past, wholePast } from "./horizon.ts";

export interface Prospect {
  /** The sessions that the day's cap covers. */
  readonly today: readonly PlacedTrack[];
  /** The current runs of the session's own project. */
  readonly runs: readonly Run[];
  readonly session: PlacedTrack;
  /** The session without the attempt. */
  before(): PlacedTrack | undefined;
}

/** A harness may have stored the attempt already, or an earlier hook may have reported it. */
function withoutMoves(session: Session, moves: readonly Move[]): Session {
  const prompt = moves.find(({ type }) => type === "turn-started");
  const facts = prompt
    ? withoutLastPrompt(session.facts, prompt.key)
    : session.facts.filter((fact) => !moves.some(({ type, key }) => fact.type === type && fact.key === key));
  return { ...session, facts };
}

/** A launch that follows a sub-agent's end comes from a new request, which the harness may not have stored yet. */
function withMoves(session: Session, moves: readonly Move[]): Session {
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
const tracksOf = Effect.fnUntraced(function* ({ harness, session: id, moves }: Attempt, family: Family, rules: Rules) {
  const kin = yield* sessionsOf(family);
  // Some harnesses give a sub-agent's hooks its own id.
  const asker =
    kin.find((one) => one.id === id) ??
    kin.find(({ facts }) => facts.some(({ agent }) => agent === id)) ??
    mergeSession(harness, id, []);

  const prices = yield* rules.prices.list;
  const trackedAs = (own: Session): PlacedTrack[] =>
    trackKin([own, ...kin.filter((one) => one !== asker)], {
      prices,
      window: ALWAYS,
      workflowsOf: (one) => rules.workflowsOf(placeIn(family, one).project),
    }).map((track) => ({ ...track, ...placeIn(family, track) }));
  const own = asker.id === id ? moves : [];
  const bare = withoutMoves(asker, own);
  return { after: trackedAs(withMoves(bare, own)), before: () => trackedAs(bare)[0] };
});

/** At its first prompt, the journal may know nothing of a session. */
const newcomerOf = Effect.fnUntraced(function* ({ harness, session: id, cwd }: Attempt) {
  const { project, checkout } = yield* locationOfFolder(cwd);
  const family: Family = [{ harness, id, revision: "", cwd, repository: null, lastAt: null, project, checkout }];
  return family;
});

const groundsIn = ({ families, far }: Past, { project }: Attempt, own: Family = []) =>
  foldInputsFor([...families.map(({ members }) => members), far?.places ?? [], own], scopeAround(project));

const questionOf = (
  project: string | null,
  rules: Rules,
  others: readonly Kin[],
  asked: Kin[],
  now: number,
): Question => ({
  project,
  rules: { ...rules, scope: (one) => one === project },
  families: [...others.filter(({ members }) => members.some((entry) => entry.project === project)), ...asked],
  asked: new Set(asked),
  now,
});

/** Gathers all of a prospect but its runs, with the ways to fold those. */
const inquire = Effect.fnUntraced(function* (past: Past, attempt: Attempt) {
  const { harness, session: id, at: now } = attempt;
  const own =
    past.families.find(({ members }) => members.some((entry) => entry.harness === harness && entry.id === id)) ??
    kinOf(yield* newcomerOf(attempt));
  const others = past.families.filter((one) => one !== own);
  const grounds = yield* groundsIn(past, attempt, own.members);

  const { after, before } = yield* tracksOf(attempt, own.members, grounds);
  const session = after[0] as PlacedTrack;
  const { project } = session;
  const ways = yield* waysToRuns(
    questionOf(project, grounds, others, [own], now),
    new MemoryCache(),
    new Map(),
    (sessions) => [
      ...sessions.filter((one) => one.harness !== harness || !own.members.some((entry) => entry.id === one.id)),
      ...after.filter((one) => one.project === project),
    ],
  );

  const { since } = dayAround(now);
  const active = attempt.brakes.day === undefined ? [] : others.filter(({ lastAt }) => lastAt >= since);
  const tracks = yield* Effect.forEach(active, ({ members }) => placedTracksOf(members, grounds, ALWAYS));
  const today = [...tracks.flat(), ...after.filter((one) => grounds.scope(one.project))];
  return { ...ways, project, prospectWith: (runs: readonly Run[]): Prospect => ({ today, runs, session, before }) };
});

const settleAgain = Effect.fnUntraced(function* (attempt: Attempt) {
  const { past, drawHorizon } = yield* wholePast(attempt);
  const { project, renew } = yield* inquire(past, attempt);
  drawHorizon(project, yield* renew);
});

/** `upkeep` spares later decisions work, and can wait until this one is out. */
export const prospectOf = Effect.fnUntraced(function* (attempt: Attempt) {
  const near = yield* nearPast(attempt);
  if (near) {
    const { project, asSettled, isOld, prospectWith } = yield* inquire(near.past, attempt);
    const current = project === near.past.far?.project ? yield* asSettled(near.past.far) : undefined;
    if (current)
      return { prospect: prospectWith(current.runs), upkeep: isOld || near.isOld ? settleAgain(attempt) : Effect.void };
  }
  const { past, drawHorizon } = yield* wholePast(attempt);
  const { project, asSettled, afresh, renew, isOld, prospectWith } = yield* inquire(past, attempt);
  const held = yield* asSettled();
  const { runs, settlement } = held ?? (yield* afresh);
  const latest = held && isOld ? renew : Effect.succeed(settlement);
  return { prospect: prospectWith(runs), upkeep: Effect.map(latest, (one) => drawHorizon(project, one)) };
});

/** Settles a project's past, with no session asking. */
export const settlePast = Effect.fnUntraced(function* (project: string, at: number) {
  const attempt: Attempt = { project, brakes: {}, harness: "", session: "", cwd: project, at, moves: [] };
  const { past, drawHorizon } = yield* wholePast(attempt);
  const question = questionOf(project, yield* groundsIn(past, attempt), past.families, [], at);
  drawHorizon(project, (yield* currentRuns(question, new MemoryCache(), new Map())).settlement);
});
