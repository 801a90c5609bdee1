// Some channels show a sub-agent as a session of its own. Only its parent's facts can say that it is not one.

import { groupBy, sortedBy } from "../../base/collections.ts";
import type { Observation } from "../../harness/observation.ts";
import { withoutCopies } from "./copies.ts";
import { firstTime, isAboutSession } from "./facts.ts";
import { hasOriginal } from "./imports.ts";
import type { Reading } from "./readings.ts";
import { described, mergeSession, type Session } from "./session.ts";

export interface SessionReadings {
  readonly id: string;
  readonly readings: readonly Reading[];
}

/** Merges the readings of a family into its real sessions, each with only its own facts. */
export function mergeFamily(harness: string, members: readonly SessionReadings[]): readonly Session[] {
  const sessions = members.flatMap(({ id, readings }) => {
    const session = mergeSession(harness, id, readings);
    // An import that nobody went on with is only a copy.
    return hasOriginal(readings) && session.facts.every(isAboutSession) ? [] : session;
  });
  if (sessions.length < 2) return sessions.filter(isConfirmed);
  const launchers = launchersOf(sessions, members);
  const groups = groupBy(members, ({ id }) => rootOf(id, launchers));
  return withoutCopies(
    sessions.flatMap((session) => {
      const group = groups.get(session.id) ?? [];
      if (group.length < 2) return group.map(() => session).filter(isConfirmed);
      const readings = group.flatMap((member) => (member.id === session.id ? member.readings : asSubagent(member)));
      return [mergeSession(harness, session.id, readings)];
    }),
  );
}

/** A sub-agent's hooks may come under its own id before anything ties it to its parent. */
function isConfirmed({ facts }: Session): boolean {
  const confirms = (fact: Observation): boolean =>
    fact.type === "session-seen" ? !fact.unconfirmed : fact.type === "turn-started" || fact.type === "request-made";
  return facts.some(confirms) || !facts.some(({ type }) => type === "session-seen");
}

/** For each member, the real session that counts its work: itself, unless it is a sub-agent. */
export function rootsAmong(harness: string, members: readonly SessionReadings[]): Map<string, string> {
  const sessions = members.map(({ id, readings }) => mergeSession(harness, id, readings));
  const launchers = launchersOf(sessions, members);
  return new Map(members.map(({ id }) => [id, rootOf(id, launchers)]));
}

function rootOf(id: string, launchers: ReadonlyMap<string, string>): string {
  const launcher = launchers.get(id);
  return launcher === undefined ? id : rootOf(launcher, launchers);
}

/** For each session that is a sub-agent, the session that launched it. */
function launchersOf(family: readonly Session[], members: readonly SessionReadings[]): Map<string, string> {
  const sessions = sortedBy(family, ({ facts, id }) => [firstTime(facts), id]);
  const launchers = new Map<string, string>();
  const ids = new Set(sessions.map(({ id }) => id));
  const adopt = (child: string | undefined, parent: string): boolean => {
    const isFree =
      child !== undefined && ids.has(child) && !launchers.has(child) && rootOf(parent, launchers) !== child;
    if (isFree) launchers.set(child, parent);
    return isFree;
  };
  for (const { id, facts } of sessions) {
    for (const fact of facts) adopt(fact.type === "work-started" ? fact.child : fact.agent, id);
  }

  const byTask = groupBy(sessions, ({ facts }) => described(facts, "task"));
  const isElsewhere = (...both: Session[]): boolean =>
    new Set(both.flatMap(({ facts }) => described(facts, "cwd") ?? [])).size > 1;
  const readings = new Map(members.map((member) => [member.id, member.readings]));
  for (const session of sessions) {
    const found = session.facts.flatMap((fact) => (fact.type === "subagent-started" && fact.task) || []);
    for (const task of tasksLaunchedBy(session, readings.get(session.id) ?? [])) {
      const index = found.indexOf(task);
      if (index >= 0) found.splice(index, 1);
      else byTask.get(task)?.some((child) => !isElsewhere(child, session) && adopt(child.id, session.id));
    }
  }
  return launchers;
}

/** A transcript may get a launch only once the sub-agent has finished. Until then, only a hook has seen it. */
function tasksLaunchedBy({ facts }: Session, readings: readonly Reading[]): string[] {
  const tasksIn = (list: readonly Observation[]): string[] =>
    list.flatMap((fact) => (fact.type === "subagent-launched" && fact.apart && fact.task) || []);
  const tasks = tasksIn(facts);
  const known = new Set(tasks);
  const hooked = readings.flatMap(({ channel, observations }) => (channel === "hook" ? tasksIn(observations) : []));
  return [...tasks, ...hooked.filter((task) => !known.has(task))];
}

function asSubagent({ id, readings }: SessionReadings): Reading[] {
  const moved = (fact: Observation): Observation[] => {
    if (fact.type === "session-seen" && fact.task) {
      return [{ type: "subagent-started", key: id, at: fact.at, line: fact.line, agent: id, task: fact.task }];
    }
    return isAboutSession(fact) ? [] : [{ ...fact, agent: fact.agent ?? id }];
  };
  // A source can hold both sessions, and its readings of the two must not be taken for one.
  return readings.map((reading) => ({
    ...reading,
    source: `${reading.source} (${id})`,
    path: reading.source,
    observations: reading.observations.flatMap(moved),
  }));
}
