// A session that was moved to another project is cut into legs, so that each project pays for its own turns.

import { getOrCreate, groupBy } from "../../base/collections.ts";
import type { Observation } from "../../harness/observation.ts";
import { firstTime, isAboutSession, isOwn, isSum } from "./facts.ts";
import type { Session } from "./session.ts";
import { isUnprompted, type Turn, turnsOf } from "./turns.ts";

/** The turns that a session had in a project other than its first. */
export interface Leg {
  /** The session's own id. */
  readonly of: string;
  /** The folders of that project that the session was moved to. */
  readonly folders: readonly string[];
}

interface Member {
  readonly id: string;
  readonly leg?: Leg;
}

/** The id under which a harness and the journal know a session, or the session that a leg is part of. */
export const sessionIdOf = ({ id, leg }: Member): string => leg?.of ?? id;

/** The member that holds what a session did after a move to a folder. */
export const memberAt = <One extends Member>(family: readonly One[], id: string, folder: string | null) =>
  family.find(({ leg }) => leg?.of === id && folder !== null && leg.folders.includes(folder)) ??
  family.find((one) => one.id === id);

/** The folder that each turn was moved to by its first request, or null. A notice goes on with the turn before it. */
export function foldersOfTurns(turns: readonly Turn[]): (string | null)[] {
  const folders: (string | null)[] = [];
  let latest: string | null = null;
  for (const turn of turns) {
    let atRequest: string | null | undefined;
    for (const fact of turn.facts) {
      if (fact.type === "place-changed" && fact.moved) latest = fact.folder ?? latest;
      else if (fact.type === "request-made" && atRequest === undefined) atRequest = latest;
    }
    const own = atRequest === undefined ? latest : atRequest;
    folders.push(isUnprompted(turn) ? (folders.at(-1) ?? null) : own);
  }
  return folders;
}

/** One session for each of its members that has turns. No request is in two of them. */
export function legsOf(session: Session, family: readonly Member[]): Session[] {
  if (!family.some(({ leg }) => leg?.of === session.id)) return [session];
  const turns = turnsOf(session.facts.filter(isOwn));
  const folders = foldersOfTurns(turns);
  const owners = new Map<Observation, string>();
  const starts = turns.map(({ facts }, index) => {
    const folder = folders[index] ?? null;
    const id = memberAt(family, session.id, folder)?.id ?? session.id;
    for (const fact of facts) owners.set(fact, id);
    return { id, folder, at: firstTime(facts), facts };
  });
  const firstId = starts[0]?.id ?? session.id;

  // A sub-agent stays where it was launched, however long it runs.
  const byAgent = groupBy(session.facts, ({ agent }) => agent);
  const launchers = new Map<string, string>();
  const launcherOf = (agent: string): string => {
    const since = firstTime(byAgent.get(agent) ?? []);
    return starts.findLast(({ at }) => at <= since)?.id ?? firstId;
  };
  const ownerOf = (fact: Observation): string => {
    const { agent } = fact;
    return agent === undefined ? (owners.get(fact) ?? firstId) : getOrCreate(launchers, agent, () => launcherOf(agent));
  };
  const byLeg = groupBy(
    session.facts.filter((fact) => !isAboutSession(fact)),
    ownerOf,
  );
  if (byLeg.size === 0 || (byLeg.size === 1 && byLeg.has(session.id))) return [session];

  const isCut = byLeg.size > 1;
  // A total of the whole session would be shared out once in each leg.
  const about = session.facts.filter((fact) => isAboutSession(fact) && !(isCut && fact.type === "cost-totalled"));
  const doubts =
    isCut && session.facts.some(isSum)
      ? [`Session ${session.id} moved between projects, and each total of its usage counts where it was written.`]
      : [];
  return Array.from(byLeg, ([id, facts]) => ({
    ...session,
    id,
    facts: [
      ...describedFrom(
        about,
        starts.find((one) => one.id === id && id !== session.id),
        facts,
      ),
      ...facts,
    ],
    doubts: [...session.doubts, ...doubts],
  }));
}

/** What is said of a session, as it holds for a leg: where that begins, and at no time outside it. */
function describedFrom(
  about: readonly Observation[],
  start: { readonly folder: string | null; readonly facts: readonly Observation[] } | undefined,
  facts: readonly Observation[],
): Observation[] {
  const at = facts.find((fact) => fact.at !== null)?.at ?? null;
  const branch = start?.facts.find((fact) => fact.type === "place-changed")?.branch;
  return about.map((fact) => {
    if (fact.type === "session-titled") return { ...fact, at };
    return fact.type === "session-seen" && start ? { ...fact, at, cwd: start.folder ?? fact.cwd, branch } : fact;
  });
}
