// Ties each sub-agent's work to the call that launched it, by the best evidence that the harness left.

import { addTo, groupBy, sortedBy } from "../../base/collections.ts";
import type { Observation, Observed } from "../../harness/observation.ts";
import { firstTime, isAboutSession } from "../session/facts.ts";

export interface SubagentWork {
  readonly role: string | null;
  readonly isLaunched: boolean;
  readonly facts: readonly Observation[];
}

export interface SubagentIndex {
  readonly byCall: ReadonlyMap<string, readonly SubagentWork[]>;
  /** The call that first launched a sub-agent, by its id or its name. */
  readonly callOf: ReadonlyMap<string, string>;
  /** Work that no known call launched, oldest first: the harness's own, or a skill run in a forked context. */
  readonly unlaunched: readonly SubagentWork[];
  /** The calls that started a sub-agent of which nothing was recorded. */
  readonly unseen: ReadonlySet<string>;
}

type Launch = Observed<"subagent-launched">;

export function subagentsOf(facts: readonly Observation[]): SubagentIndex {
  const calls = new Map<string, Observation>();
  const links = new Map<string, string[]>();
  const byTask = new Map<string, Launch[]>();
  const own: Observation[] = [];
  for (const fact of facts) {
    if (fact.agent !== undefined && !isAboutSession(fact)) own.push(fact);
    if (fact.type === "subagent-launched") {
      calls.set(fact.key, fact);
      if (fact.task) addTo(byTask, fact.task, fact);
    } else if (fact.type === "work-started") {
      if (!calls.has(fact.key)) calls.set(fact.key, fact);
      if (fact.child) addTo(links, fact.child, fact.key);
    }
  }

  const threads = sortedBy(
    groupBy(own, ({ agent }) => agent ?? ""),
    ([agent, thread]) => [firstTime(thread), agent],
  ).map(([agent, thread]) => {
    const about = thread.find((fact) => fact.type === "subagent-started");
    const linked = [agent, about?.name, about?.group].flatMap((name) => links.get(name ?? "") ?? []);
    const launches = [...new Set([about?.call ?? "", ...linked])].flatMap((key) => calls.get(key) ?? []);
    return { agent, thread, about, launches: sortedBy(launches, ({ at }) => [at ?? 0]) };
  });

  const taken = new Set(threads.flatMap(({ launches }) => launches));
  const byCall = new Map<string, SubagentWork[]>();
  const callOf = new Map<string, string>();
  const unlaunched: SubagentWork[] = [];
  for (const { agent, thread, about, launches } of threads) {
    const byPrompt = launches.length === 0 && byTask.get(about?.task ?? "")?.find((launch) => !taken.has(launch));
    if (byPrompt) {
      taken.add(byPrompt);
      launches.push(byPrompt);
    }
    const [first] = launches;
    if (!first) {
      unlaunched.push({ role: about?.role ?? null, isLaunched: false, facts: thread });
      continue;
    }
    for (const name of [agent, about?.name ?? agent]) callOf.set(name, first.key);
    // A resumed sub-agent works for whichever call woke it last.
    let time = Number.NEGATIVE_INFINITY;
    const launchOf = (fact: Observation): Observation => {
      time = fact.at ?? time;
      return launches.length === 1 ? first : (launches.findLast(({ at }) => at !== null && at <= time) ?? first);
    };
    for (const [launch, part] of groupBy(thread, launchOf)) {
      const role = (launch.type === "subagent-launched" ? launch.role : undefined) ?? about?.role ?? null;
      addTo(byCall, launch.key, { role, isLaunched: true, facts: part });
    }
  }
  const isUnseen = (call: string): boolean => calls.get(call)?.type === "subagent-launched" && !byCall.has(call);
  return { byCall, callOf, unlaunched, unseen: new Set([...links.values()].flat().filter(isUnseen)) };
}
