// Works out all that goes with a session, an agent or a project. Nothing is removed here.

import { Effect } from "effect";
import { spawnedAgentOf } from "../../control/agents/caller.ts";
import { refuse } from "../../control/agents/delegation-error.ts";
import { delegationAggregate } from "../../domain/agent/aggregate.ts";
import { Delegation, drivenWorkOf, isSettled } from "../../domain/agent/delegation.ts";
import type { DelegationEvent } from "../../domain/agent/events.ts";
import { streamOf } from "../../domain/agent/ids.ts";
import { DELEGATION } from "../../domain/agent/kind.ts";
import { fold } from "../../domain/aggregate.ts";
import type { DrivenKindName } from "../../domain/kinds.ts";
import { DRIVEN_KINDS } from "../../domain/kinds.ts";
import type { CatalogEntry } from "../../domain/session/catalog.ts";
import { mergeFamily } from "../../domain/session/family.ts";
import { sessionIdOf } from "../../domain/session/legs.ts";
import { ALWAYS } from "../../domain/stay/window.ts";
import { findTarget, TargetError } from "../../history/replay/target.ts";
import { foldHistory, foldInputsOf } from "../../history/sessions/fold.ts";
import { EVERYWHERE, type Family, openSessionIndex } from "../../history/sessions/session-index.ts";
import { catchUp, listHistory } from "../../store/ingest/catch-up.ts";
import { Installation } from "../../store/installation.ts";
import { Journal } from "../../store/journal/journal.ts";
import { listDriven, streamsOf } from "../../store/journal/kinds.ts";

type Named = Pick<CatalogEntry, "harness" | "id">;

export interface ToDelete {
  /** Null unless a whole project goes. */
  readonly project: string | null;
  /** The id of the agent or the team, if one was named. */
  readonly spawned: string | null;
  readonly title: string | null;
  /** Each session is followed by the sessions of its sub-agents. */
  readonly sessions: readonly Named[];
  readonly stays: readonly string[];
  /** The ids of the squads and the plans, by kind. */
  readonly driven: Readonly<Record<DrivenKindName, readonly string[]>>;
  readonly delegations: readonly { readonly id: string; readonly stream: string }[];
  readonly agents: readonly string[];
  /** Sentences about what stays and still holds a part of the forgotten work. */
  readonly kept: readonly string[];
}

const isIn = (some: readonly Named[], harness: string | null, id: string | null | undefined): boolean =>
  some.some((one) => one.harness === harness && one.id === id);

/** Some of a family's sessions with their sub-agents, and the others, which are forks or were forked from. */
const split = Effect.fnUntraced(function* (family: Family, chosen: readonly Named[]) {
  if (family.length === chosen.length) return { own: family, others: [] };
  const journal = yield* Journal;
  const harness = family[0]?.harness ?? "";
  const members = yield* Effect.forEach(family, ({ id }) =>
    Effect.map(journal.readingsOf(harness, id), (readings) => ({ id, readings })),
  );
  const real = mergeFamily(harness, members);
  const agents = new Set(
    real.filter(({ id }) => isIn(chosen, harness, id)).flatMap(({ facts }) => facts.map(({ agent }) => agent)),
  );
  const isReal = (id: string): boolean => real.some((one) => one.id === id);
  const own = family.filter(({ id }) => isIn(chosen, harness, id) || (agents.has(id) && !isReal(id)));
  return {
    own: own.toSorted((a, b) => Number(isReal(b.id)) - Number(isReal(a.id))),
    others: family.filter((one) => !own.includes(one) && isReal(one.id)),
  };
});

/** Reads every delegation, imported ones included. */
const allDelegations = Effect.gen(function* () {
  const journal = yield* Journal;
  const all = [];
  for (const { stream, opening } of yield* streamsOf(DELEGATION)) {
    const events = (yield* journal.read(stream)) as DelegationEvent[];
    const delegation = fold(delegationAggregate, events) as Delegation;
    const agents = delegation.agents.map(({ spec }) => ({
      ...spec,
      sessions: events.flatMap((event) =>
        event.type === "session-opened" && event.agent === spec.id ? event.session : [],
      ),
    }));
    all.push({
      ...opening,
      stream,
      agents,
      isAtWork: !delegation.agents.every(isSettled) && !(yield* journal.isImported(stream)),
    });
  }
  return all;
});

/** `session` may also be the id of an agent or a team. With none, it is the project around the folder. */
export const findToDelete = Effect.fnUntraced(function* (folder: string, session: string | undefined) {
  if (spawnedAgentOf((yield* Installation).host) !== undefined)
    return yield* refuse("An agent that Escouade runs cannot make it forget. Ask a person.");
  yield* catchUp(yield* listHistory);
  const index = yield* openSessionIndex(folder, "everything");
  const project = session === undefined ? index.here : null;
  const scope = (one: string | null): boolean => project !== null && one === project;
  if (session === "last")
    return yield* refuse("Name the session by its id, since the last one can change at any moment.");
  const delegations = yield* allDelegations;
  const spawned = session !== undefined && streamOf(session) !== undefined ? session : null;
  const isChosen = (one: { id: string; project: string }, agent: string): boolean =>
    scope(one.project) || one.id === spawned || agent === spawned;
  const chosenAgents = delegations.flatMap((one) => one.agents.filter(({ id }) => isChosen(one, id)));
  if (spawned !== null && chosenAgents.length === 0)
    return yield* refuse(`No agent or team has the id ${spawned}. \`escouade agent list --all\` shows them.`);
  const ran = chosenAgents.flatMap(({ harness, sessions }) => sessions.map((id) => ({ harness, id })));

  const target =
    session === undefined || spawned !== null
      ? undefined
      : (yield* findTarget(index, EVERYWHERE, ALWAYS, session, "session")).target;
  const homes = new Set(
    delegations.flatMap((one) => (one.agents.some(({ id }) => isChosen(one, id)) ? one.project : [])),
  );
  const around = spawned === null ? scope : (one: string | null): boolean => one !== null && homes.has(one);
  const tracks =
    target?.kind === "session"
      ? [target.session]
      : (yield* foldHistory(yield* foldInputsOf(index, around), ALWAYS)).sessions.filter(
          ({ harness, id }) => spawned === null || isIn(ran, harness, id),
        );
  const wanted = new Set([...tracks, ...ran].map(({ harness, id }) => `${harness} ${id}`));
  const sessions: Named[] = [];
  const kept: string[] = [];
  for (const members of yield* index.familiesIn(EVERYWHERE)) {
    const asked = members.filter((one) => scope(one.project) || wanted.has(`${one.harness} ${one.id}`));
    if (asked.length === 0) continue;
    // The journal holds a moved session as one, so all its legs go together.
    const ids = new Set(asked.map(sessionIdOf));
    const family = members.filter(({ leg }) => !leg);
    const chosen = family.filter(({ id }) => ids.has(id));
    for (const id of new Set(members.filter((one) => !asked.includes(one)).map(sessionIdOf)))
      if (ids.has(id)) kept.push(`Session ${id} also worked in another project, and is forgotten there too.`);
    const { own, others } = yield* split(family, chosen);
    sessions.push(...own.map(({ harness, id }) => ({ harness, id })));
    kept.push(...others.map(({ id }) => `Session ${id} shares history with it, and keeps its own copy.`));
  }

  const touched = delegations.flatMap((one) => {
    const own = one.agents.filter(
      ({ id: agent, harness, sessions: ids }) => isChosen(one, agent) || ids.some((id) => isIn(sessions, harness, id)),
    );
    const isParent = one.parent !== null && isIn(sessions, one.parent.harness, one.parent.session);
    return own.length > 0 || isParent ? [{ ...one, own, isWhole: own.length === one.agents.length }] : [];
  });
  const hosts = new Set(touched.flatMap(({ own }) => own.flatMap((spec) => drivenWorkOf(spec) ?? [])));
  let busy: string | undefined;
  for (const kind of DRIVEN_KINDS)
    for (const { opening, isOpen } of yield* listDriven(kind))
      if (isOpen && (scope(opening.project) || hosts.has(opening.id))) busy ??= kind.describeOpen(opening);
  for (const { id, isAtWork } of touched) if (isAtWork) busy ??= `${id} is at work. Wait for it or cancel it`;
  if (busy) return yield* refuse(`${busy} first. Nothing was forgotten.`);

  const driven = {} as Record<DrivenKindName, string[]>;
  for (const kind of DRIVEN_KINDS)
    driven[kind.name] = (yield* streamsOf(kind)).flatMap(({ opening: { id, project: own, at } }) =>
      scope(index.locations.follow(own, at)) ? id : [],
    );
  if (sessions.length + Object.values(driven).flat().length + touched.length === 0)
    return yield* new TargetError({
      message: `The journal holds no history of ${project}. \`escouade replay --all --private --by project\` lists the projects.`,
    });
  const naming = [...touched.filter(({ isWhole }) => !isWhole).map(({ id }) => id), ...(project === null ? hosts : [])];
  const toDelete: ToDelete = {
    project,
    spawned,
    title: project === null ? (tracks[0]?.title ?? null) : null,
    sessions,
    stays: tracks.flatMap(({ stays, turns }) => [...stays, ...turns].map(({ id }) => id)),
    driven,
    delegations: touched.filter(({ isWhole }) => isWhole).map(({ id, stream }) => ({ id, stream })),
    agents: touched.flatMap(({ own }) => own.map(({ id }) => id)),
    kept: [...kept, ...naming.map((id) => `The record of ${id} names it, and stays until its project is forgotten.`)],
  };
  return toDelete;
});
