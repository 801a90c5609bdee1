// Where an agent went round in circles within one turn.

import { addTo } from "../../base/collections.ts";
import { isCheck } from "../../harness/kit/operations.ts";
import { total } from "../postmortem/amounts.ts";
import { type Moment, shownPath } from "../postmortem/trace.ts";
import { callsOf, LOOKS, makersOf, nameOf, programsOf, type ToolCall, wasteOf } from "./calls.ts";
import { needsCheck } from "./edits-and-checks.ts";
import { type Incident, placeOf, type Thread } from "./incident.ts";

const FAILURES = 3;
/** A check that fails, is mended and fails again is ordinary work, up to a point. */
const REWRITES = { reported: 5, fair: 2 };
const MAX_EVIDENCE = 10;

/** Failures count within one stay of one turn. Across stays they are returns, and across turns a person asked again. */
const scopeOf = ({ stay, turn }: Moment): string => `${stay} ${turn}`;

const msBetween = ({ fact: first }: Moment, { fact: last }: Moment): number | undefined =>
  first.at === null || last.at === null ? undefined : Math.max(0, last.at - first.at);

/** Waiting for CI or a server is meant to fail until it is ready. */
const isPolling = (call: ToolCall): boolean =>
  call.operations.includes("read-ci") || programsOf(call).includes("sleep");

/** Finds a command that failed again and again, with nothing done in between that could have mended it. */
export function failingCommands(thread: Thread): Incident[] {
  const { trace, moments } = thread;
  const streaks: ToolCall[][] = [];
  const open = new Map<string, ToolCall[]>();
  let seen = 0;
  for (const call of callsOf(thread)) {
    for (; seen < call.index; seen++) if (moments[seen]?.fact.type === "file-written") open.clear();
    const { fingerprint } = call.start;
    const { outcome } = call.end.fact;
    if (fingerprint === undefined || outcome === "denied" || isPolling(call)) continue;
    const key = `${scopeOf(call.end)} ${fingerprint}`;
    if (outcome === "failed") {
      addTo(open, key, call);
      if (open.get(key)?.length === FAILURES) streaks.push(open.get(key) ?? []);
    } else if (programsOf(call).every((program) => LOOKS.test(program))) open.delete(key);
    else open.clear();
  }
  return streaks.flatMap(([first, ...again]): Incident | [] =>
    first
      ? {
          kind: "command-failing",
          cause: nameOf(first),
          ...placeOf(trace, first.end),
          evidence: [first, ...again.slice(0, MAX_EVIDENCE - 1)].map(({ end: { fact } }) =>
            trace.evidence(fact, fact.error ?? "It failed."),
          ),
          size: again.length + 1,
          savedUsd: total(again.map((call) => wasteOf(thread, call))),
          lostMs: msBetween(first.end, (again.at(-1) ?? first).end),
          paid: makersOf(thread, again),
        }
      : [],
  );
}

/** A file that was changed again after each of several checks that failed in a row. */
export function rewrittenFiles(thread: Thread): Incident[] {
  const { trace, agent, moments } = thread;
  const checks = new Map<number, string>();
  for (const call of callsOf(thread)) if (programsOf(call).some(isCheck)) checks.set(call.index, call.end.fact.outcome);
  type Try = { readonly moment: Moment; readonly index: number; readonly failures: number; readonly path: string };
  const streaks: Try[][] = [];
  const open = new Map<string, Try[]>();
  let failures = 0;
  for (const [index, moment] of moments.entries()) {
    const outcome = checks.get(index);
    if (outcome === "ok") open.clear();
    if (outcome === "failed") failures++;
    if (moment.fact.type !== "file-written") continue;
    const path = shownPath(trace, moment.fact.path);
    const key = `${scopeOf(moment)} ${path}`;
    if (open.get(key)?.at(-1)?.failures === failures || !needsCheck(trace, path)) continue;
    addTo(open, key, { moment, index, failures, path });
    if (open.get(key)?.length === REWRITES.reported) streaks.push(open.get(key) ?? []);
  }
  // Files that were changed together make one incident.
  let counted = -1;
  return streaks.flatMap((tries): Incident | [] => {
    const first = tries[0];
    const from = tries[REWRITES.fair - 1];
    const last = tries.at(-1);
    if (!first || !from || !last || from.index < counted) return [];
    counted = last.index;
    const costs = moments
      .slice(from.index, last.index)
      .map(({ fact }) => (fact.type === "request-made" ? trace.costOf(fact)?.usd : null));
    return {
      kind: "file-rewritten",
      cause: first.path,
      ...placeOf(trace, first.moment),
      evidence: tries
        .slice(0, MAX_EVIDENCE)
        .map(({ moment }) => trace.evidence(moment.fact, `It wrote ${first.path}.`)),
      size: tries.length,
      savedUsd: total(costs),
      lostMs: msBetween(from.moment, last.moment),
      paid: { agent, stretches: [[from.index, last.index]] },
    };
  });
}
