// The recent agents of some projects, as they stand now.
import { Clock, Effect } from "effect";
import { sortedBy } from "../../base/collections.ts";
import { type Caller, isOwn } from "../../control/agents/caller.ts";
import type { Scope } from "../../history/sessions/session-index.ts";
import type { Board, Standing } from "../../projections/documents/board.ts";
import type { Status } from "../../projections/documents/status.ts";
import { urgencyOf } from "../../projections/status/standing.ts";
import { Installation } from "../../store/installation.ts";
import { agentsOf, type FollowedAgent } from "./agents.ts";
import { type Candidate, recentCandidates } from "./candidates.ts";
import type { Follower } from "./follower.ts";
import { type SpawnedAgent, spawnedIn, withSpawned } from "./spawned.ts";
import type { VisibleSessions } from "./visible-sessions.ts";

/** On a busy day, only the most urgent agents are listed. */
const LISTED = { least: 20, most: 100 };

/** A session, an agent that Escouade runs and that has no session yet, or both. */
interface Entry {
  readonly candidate: Candidate | undefined;
  readonly spawned: SpawnedAgent | undefined;
  readonly standing: Standing;
}

interface Selection {
  isWanted?(status: Status): boolean;
  /** To a parent, another parent's agents are sessions like any other. */
  readonly caller?: Caller | undefined;
}

const entriesIn = Effect.fnUntraced(function* (
  follower: Follower,
  visible: VisibleSessions,
  scope: Scope,
  least: number,
  caller?: Caller,
) {
  const shown = follower.delegations().filter((delegation) => {
    const { checkout, parent, at } = delegation.opening;
    const project = visible.index.locations.follow(delegation.opening.project, at);
    return scope(project) && visible.index.sees(checkout, project) && (!caller || !parent || isOwn(caller, delegation));
  });
  const spawned = spawnedIn(shown, yield* Clock.currentTimeMillis);
  const bySession = new Map(spawned.map((one) => [`${one.view.harness} ${one.view.session}`, one]));
  const unmatched = new Set(spawned);
  const sessions = (yield* recentCandidates(visible, scope, least, follower.cache)).map((candidate): Entry => {
    const one = bySession.get(`${candidate.entry.harness} ${candidate.pulse.id}`);
    // A person may take up the session of an agent that has settled.
    const isTakenUp = (candidate.pulse.promptedAt ?? 0) > (one?.view.endedAt ?? Number.POSITIVE_INFINITY);
    if (!one || isTakenUp) return { candidate, spawned: undefined, standing: candidate.standing };
    unmatched.delete(one);
    return { candidate, spawned: one, standing: one.standing };
  });
  return [
    ...sessions,
    ...Array.from(unmatched, (one): Entry => ({ candidate: undefined, spawned: one, standing: one.standing })),
  ];
});

/** Lists recent agents. Those that need a person come first. */
export const recentAgents = Effect.fnUntraced(function* (
  follower: Follower,
  visible: VisibleSessions,
  scope: Scope,
  { isWanted = () => true, caller }: Selection = {},
) {
  const all = yield* entriesIn(follower, visible, scope, LISTED.least, caller);
  const wanted = all.filter(({ standing }) => isWanted(standing.status));
  const listed = sortedBy(wanted, ({ standing }) => urgencyOf(standing, null)).slice(0, LISTED.most);
  const placed = yield* agentsOf(
    follower,
    visible,
    listed.flatMap(({ candidate }) => candidate ?? []),
  );
  const bySession = new Map(placed.agents.map((agent) => [`${agent.view.harness} ${agent.view.id}`, agent]));
  const agents = listed.flatMap(({ candidate, spawned }): FollowedAgent[] => {
    const agent = candidate && bySession.get(`${candidate.entry.harness} ${candidate.pulse.id}`);
    if (!spawned) return agent ? [agent] : [];
    const isCallers = caller !== undefined && isOwn(caller, spawned.delegation);
    return [{ visits: [], files: [], ...agent, view: withSpawned(spawned, agent?.view), isOwn: isCallers }];
  });
  return {
    agents: sortedBy(agents, ({ view }) => [...urgencyOf(view, view.startedAt), view.id]),
    warnings: placed.warnings,
    more: wanted.length - listed.length,
  };
});

export const boardOf = Effect.fnUntraced(function* (follower: Follower, visible: VisibleSessions, scope: Scope) {
  const { warnings: atStart = [] } = yield* Installation;
  const { agents, more, warnings } = yield* recentAgents(follower, visible, scope);
  const others = yield* entriesIn(follower, visible, (project) => !scope(project), 0);
  const board: Board = {
    at: yield* Clock.currentTimeMillis,
    agents: agents.map(({ view }) => view),
    more,
    elsewhere: {
      working: others.filter(({ standing }) => standing.status === "working").length,
      needPerson: others.filter(({ standing }) => standing.needsPerson).length,
    },
    warnings: [...new Set([...atStart, ...follower.warnings(), ...warnings, ...visible.index.warnings])],
  };
  return board;
});
