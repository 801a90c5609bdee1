// What was true of sessions and runs at an instant.

import type { Run } from "../../domain/run/run.ts";
import type { AgentAt, RunAt } from "../documents/answers.ts";
import type { Lane } from "../documents/examination.ts";
import type { Postmortem, SessionView } from "../documents/postmortem.ts";
import type { Trace } from "../postmortem/trace.ts";
import { amongPeers } from "./inquire.ts";
import { lanesOf } from "./lanes.ts";
import { returnsIn } from "./returns.ts";
import type { Traces } from "./traces.ts";

/** Local hours, minutes, seconds and milliseconds. */
export type TimeOfDay = readonly [number, number, number, number];
export type Period = readonly [from: number, to: number];

/** The last instant of the period that has this time of day, or else that time on the period's first day. */
export function onDayOf([from, to]: Period, time: TimeOfDay): number {
  const on = (instant: number, daysBack: number): number => {
    const date = new Date(instant);
    return new Date(date.getFullYear(), date.getMonth(), date.getDate() - daysBack, ...time).getTime();
  };
  return [on(to, 0), on(to, 1)].find((instant) => instant >= from && instant <= to) ?? on(from, 0);
}

const kindAt = (spans: Lane["spans"], instant: number) =>
  spans.find(([from, to]) => from <= instant && instant < to)?.[2];

function toolsAt({ moments }: Trace, instant: number): string[] {
  const open = new Map<string, string>();
  for (const { fact } of moments) {
    if (fact.agent !== undefined || fact.at === null || fact.at > instant) continue;
    if (fact.type === "tool-called") open.set(fact.key, fact.program ?? fact.tool);
    else if (fact.type === "tool-ended") open.delete(fact.key);
    else if (fact.type === "turn-started" || fact.type === "turn-ended") open.clear();
  }
  return [...new Set(open.values())];
}

export interface Scene {
  readonly instant: number;
  /** The post-mortem of all that had happened by the instant. */
  readonly soFar: Postmortem;
  readonly runs: readonly Run[];
  readonly traces: Traces;
  /** By session, the name of each agent that Escouade ran in a squad or a plan. */
  readonly names: ReadonlyMap<string, string>;
}

/** `session` must be one of the sessions of `soFar`. */
export function agentAt(session: SessionView, { instant, runs, traces, names }: Scene): AgentAt {
  const stay = session.stays.at(-1);
  const trace = traces(session);
  const name = names.get(session.id) ?? null;
  const [own, ...helpers] = trace ? lanesOf(trace) : [];
  const spans = own?.spans ?? [];
  const kind = kindAt(name === null ? spans : amongPeers(spans), instant);
  const visits = runs.find(({ id }) => id === stay?.run)?.stays.filter(({ step }) => step.name === stay?.step) ?? [];
  return {
    session: session.id,
    harness: session.harness,
    name,
    run: stay?.run ?? null,
    stay: stay?.id ?? null,
    step: stay?.step ?? null,
    nth: visits.findIndex((visit) => visit.stay.id === stay?.id) + 1 || null,
    doing: kind ?? (instant >= (spans.at(-1)?.[1] ?? session.endedAt ?? instant) ? "ended" : "unknown"),
    tools: trace && kind === "tools" ? toolsAt(trace, instant) : [],
    subagents: helpers.flatMap((lane) => (kindAt(lane.spans, instant) ? (lane.role ?? []) : [])),
    costUsd: session.costUsd,
  };
}

/** Empty if the run had not begun. */
export function runAt(run: Run, { instant, soFar }: Scene): RunAt[] {
  const stays = run.stays.filter(({ stay }) => stay.at !== null && stay.at <= instant);
  const last = stays.at(-1);
  const view = soFar.runs.find(({ id }) => id === run.id);
  if (!last || !view) return [];
  const lap = stays.findLastIndex(({ passage }) => passage.kind === "lap");
  const declared = last.graph.workflow.transitions.flatMap(({ from, to, back }) => {
    const max = back ? (last.graph.declaredReturn(from, to)?.max ?? null) : null;
    return max === null ? [] : { from, to, count: 0, max };
  });
  const taken = returnsIn(stays.slice(Math.max(0, lap))).filter(
    ({ arrival, evidence }) => (evidence.at ?? arrival.stay.endedAt ?? instant) <= instant,
  );
  const ways = new Map(
    [...declared, ...taken].map(({ from, to, count, max }) => [`${from}\n${to}`, { from, to, count, max }]),
  );
  return [{ id: run.id, name: view.name, step: last.step.name, returns: [...ways.values()], costUsd: view.costUsd }];
}
