// Ties each sub-agent's work to the call that launched it, by the best evidence that the harness left.
import type { Observation, Observed } from "../events/observation.ts";
import { firstTime, isAboutSession } from "../merge/facts.ts";
import { addTo, groupBy, sortedBy } from "../merge/order.ts";

export interface Delegation {
  readonly role: string | null;
  /** The type of the fact that launched it. A plain tool call can start many sub-agents, and names none. */
  readonly launchedBy: Observation["type"] | null;
  readonly facts: readonly Observation[];
}

export interface Delegations {
  readonly byCall: ReadonlyMap<string, readonly Delegation[]>;
  /** The call that first launched a sub-agent, by its id or its name. */
  readonly callOf: ReadonlyMap<string, string>;
  /** Work that no known call launched, oldest first: the harness's own, or a skill run in a forked context. */
  readonly unlaunched: readonly Delegation[];
}

type Launch = Observed<"subagent-launched">;

export function delegationsOf(facts: readonly Observation[]): Delegations {
  const calls = new Map<string, Observation>();
  const links = new Map<string, string[]>();
  const byTask = new Map<string, Launch[]>();
  for (const fact of facts) {
    if (fact.type === "subagent-launched" || (fact.type === "tool-called" && !calls.has(fact.key)))
      calls.set(fact.key, fact);
    if (fact.type === "subagent-linked") addTo(links, fact.child, fact.key);
    if (fact.type === "subagent-launched" && fact.task) addTo(byTask, fact.task, fact);
  }

  const own = facts.filter((fact) => fact.agent !== undefined && !isAboutSession(fact));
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
  const byCall = new Map<string, Delegation[]>();
  const callOf = new Map<string, string>();
  const unlaunched: Delegation[] = [];
  for (const { agent, thread, about, launches } of threads) {
    const byPrompt = launches.length === 0 && byTask.get(about?.task ?? "")?.find((launch) => !taken.has(launch));
    if (byPrompt) {
      taken.add(byPrompt);
      launches.push(byPrompt);
    }
    const [first] = launches;
    if (!first) {
      unlaunched.push({ role: about?.role ?? null, launchedBy: null, facts: thread });
      continue;
    }
    for (const name of [agent, about?.name ?? agent]) callOf.set(name, first.key);
    // A sub-agent that is resumed works for whichever call woke it last.
    let time = Number.NEGATIVE_INFINITY;
    const launchOf = (fact: Observation): Observation => {
      time = fact.at ?? time;
      return launches.length === 1 ? first : (launches.findLast(({ at }) => at !== null && at <= time) ?? first);
    };
    for (const [launch, part] of groupBy(thread, launchOf)) {
      const role = (launch.type === "subagent-launched" ? launch.role : undefined) ?? about?.role ?? null;
      addTo(byCall, launch.key, { role, launchedBy: launch.type, facts: part });
    }
  }
  return { byCall, callOf, unlaunched };
}
