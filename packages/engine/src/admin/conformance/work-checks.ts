// The facts that pieces of work rest on. An adapter may leave them out, but those that it gives must be in place.

import { groupBy } from "../../base/collections.ts";
import type { Observation } from "../../harness/observation.ts";

const WORK_FACTS = new Set(["operation-done", "call-timed", "planning-started", "planning-ended"]);

export const isOfWork = (fact: Observation): boolean =>
  fact.type === "turn-started" ? fact.cues !== undefined : WORK_FACTS.has(fact.type);

const keysOf = (facts: readonly Observation[], matches: (fact: Observation) => boolean): Set<string> =>
  new Set(facts.filter(matches).map(({ key }) => key));

/** A command's arguments cannot always be told from its template, so its turn may have no cues. */
function misplacedCues(facts: readonly Observation[]): string[] {
  const turns = facts.filter((fact) => fact.type === "turn-started");
  const commands = keysOf(facts, ({ type }) => type === "command-invoked");
  const isReported = turns.some(({ cues }) => cues !== undefined);
  return turns.flatMap(({ origin, cues, key, line }) => {
    if (origin !== "person") return cues ? `line ${line}: a turn that no person started has cues` : [];
    return isReported && !cues && !commands.has(key)
      ? `line ${line}: a person's turn has no cues, though others have`
      : [];
  });
}

function strayOperations(facts: readonly Observation[]): string[] {
  const calls = keysOf(facts, ({ type }) => type === "tool-called");
  const denied = keysOf(facts, (fact) => fact.type === "tool-ended" && fact.outcome === "denied");
  return facts.flatMap(({ type, key, line }) => {
    if (type !== "operation-done") return [];
    const call = key.replace(/\/\d+$/, "");
    if (call === key || !calls.has(call)) return `line ${line}: an operation's key is not that of a call, with a rank`;
    return denied.has(call) ? `line ${line}: a call that was denied has an operation` : [];
  });
}

/** Checks the order of one agent's facts. */
function outOfOrder(facts: readonly Observation[]): string[] {
  let turn: { readonly key: string; hasRequest: boolean } | undefined;
  return facts.flatMap(({ type, key, line, agent }, index) => {
    if (type === "turn-started") turn = { key, hasRequest: false };
    if (type === "request-made" && turn) turn.hasRequest = true;
    const next = facts[index + 1];
    if (type === "call-timed" && (next?.type !== "tool-ended" || next.key !== key))
      return `line ${line}: \`call-timed\` does not come just before its \`tool-ended\``;
    if (type !== "planning-started" && type !== "planning-ended") return [];
    if (agent !== undefined) return `line ${line}: a sub-agent has no plan mode`;
    return turn?.key === key && turn.hasRequest ? `line ${line}: a prompt's mode comes after its first request` : [];
  });
}

/** Checks all that one channel reported. Hooks may give a call's start and its end different keys. */
export function misplacedWork(reported: readonly [session: string, Observation][], sharesKeys: boolean): string[] {
  const facts = reported.map(([, fact]) => fact);
  const agents = groupBy(reported, ([session, { agent }]) => `${session} ${agent}`).values();
  return [
    ...misplacedCues(facts),
    ...(sharesKeys ? strayOperations(facts) : []),
    ...[...agents].flatMap((own) => outOfOrder(own.map(([, fact]) => fact))),
  ];
}
