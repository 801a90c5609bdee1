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
  if (sessions.length < 2) return sessions;
  const launchers = launchersOf(sessions);
  const groups = groupBy(members, ({ id }) => rootOf(id, launchers));
  return withoutCopies(
    sessions.flatMap((session) => {
      const group = groups.get(session.id) ?? [];
      if (group.length < 2) return group.map(() => session);
      const readings = group.flatMap((member) => (member.id === session.id ? member.readings : asSubagent(member)));
      return [mergeSession(harness, session.id, readings)];
    }),
  );
}

/** For each member, the real session that counts its work: itself, unless it is a sub-agent. */
export function rootsAmong(harness: string, members: readonly SessionReadings[]): Map<string, string> {
  const launchers = launchersOf(members.map(({ id, readings }) => mergeSession(harness, id, readings)));
  return new Map(members.map(({ id }) => [id, rootOf(id, launchers)]));
}

function rootOf(id: string, launchers: ReadonlyMap<string, string>): string {
  const launcher = launchers.get(id);
  return launcher === undefined ? id : rootOf(launcher, launchers);
}

/** For each session that is a sub-agent, the session that launched it. */
function launchersOf(family: readonly Session[]): Map<string, string> {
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
  for (const session of sessions) {
    const found = session.facts.flatMap((fact) => (fact.type === "subagent-started" && fact.task) || []);
    for (const fact of session.facts) {
      if (fact.type !== "subagent-launched" || !fact.apart || !fact.task) continue;
      const index = found.indexOf(fact.task);
      if (index >= 0) found.splice(index, 1);
      else byTask.get(fact.task)?.some((child) => !isElsewhere(child, session) && adopt(child.id, session.id));
    }
  }
  return launchers;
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
