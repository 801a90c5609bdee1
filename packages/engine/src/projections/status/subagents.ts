import { lastTime } from "../../domain/session/facts.ts";
import { endingOf, type Turn, turnsOf } from "../../domain/session/turns.ts";
import { UNNAMED } from "../../domain/stay/fold.ts";
import { subagentsOf } from "../../domain/stay/subagents.ts";
import type { Observation } from "../../harness/observation.ts";

/** A sub-agent that has been silent this much longer than its session died with a killed harness, and gets no end. */
const OUTLIVED_MS = 15 * 60_000;

/** Gives their roles. `results` says when each call came back, and `closedAt` is the harness's last exit. */
export function runningSubagents(
  facts: readonly Observation[],
  results: ReadonlyMap<string, number | null>,
  open: Turn | undefined,
  closedAt: number | null,
): string[] {
  const { byCall } = subagentsOf(facts);
  const launches = new Map(facts.flatMap((fact) => (fact.type === "subagent-launched" ? [[fact.key, fact]] : [])));
  const ended = new Set(facts.flatMap((fact) => (fact.type === "work-ended" ? fact.key : [])));
  const left = new Map(
    facts.flatMap((fact) => (fact.type === "work-started" && fact.background ? [[fact.key, fact]] : [])),
  );
  const awaited = new Set(
    open?.facts.flatMap(({ type, key }) => (type === "subagent-launched" && !results.has(key) ? key : [])),
  );
  const goneUntil = Math.max(closedAt ?? Number.NEGATIVE_INFINITY, lastTime(facts) - OUTLIVED_MS);

  const goesOn = (call: string, own: readonly Observation[]): boolean => {
    if (awaited.has(call)) return true;
    const start = left.get(call);
    if (start) return lastTime([start, ...own]) > goneUntil;
    // Once any other call has come back, its sub-agent still runs only if it has written something since.
    return lastTime(own) > Math.max(goneUntil, results.get(call) ?? Number.POSITIVE_INFINITY);
  };
  return [...new Set([...byCall.keys(), ...launches.keys()])].flatMap((call) => {
    if (ended.has(call)) return [];
    // A sub-agent may write nothing until its first reply.
    const delegations = byCall.get(call) ?? [{ role: launches.get(call)?.role, facts: [] }];
    return delegations.flatMap(({ role, facts: own }) => {
      const last = turnsOf(own).at(-1);
      return goesOn(call, own) && (!last || endingOf(last) === "open") ? [role ?? UNNAMED] : [];
    });
  });
}
