// Runs, stays, sub-agents and requests as spans. Only requests carry tokens, so a sum over any spans counts them once.
import { basename } from "node:path";
import { groupBy } from "../../base/collections.ts";
import { sha256Of } from "../../base/text/sha256.ts";
import { UNNAMED } from "../../domain/stay/fold.ts";
import type { Tokens } from "../../harness/observation.ts";
import type { StayRow } from "../../projections/postmortem/rows.ts";
import { isOf, type Moment, type Trace } from "../../projections/postmortem/trace.ts";
import { providerOf } from "./provider.ts";

/** Nothing says that work is over for good, so this much silence is taken as its end. */
const QUIET_MS = 30 * 60_000;

export type Attributes = Readonly<Record<string, string | number | boolean | null | undefined>>;

export interface TraceSpan {
  readonly trace: string;
  readonly id: string;
  readonly parent?: string;
  readonly name: string;
  readonly from: number;
  readonly to: number;
  readonly attributes: Attributes;
  readonly hasFailed?: boolean;
  /** Whether the span may still grow. */
  readonly isOpen?: boolean;
  /** Only a request's span has usage. */
  readonly usage?: { readonly session: string; readonly tokens: Tokens; readonly usd: number | undefined };
}

export const hex = (digits: number, parts: readonly unknown[]): string => sha256Of(parts).slice(0, digits);

export const idOf = (...parts: readonly unknown[]): string => hex(16, parts);

/** Work outside any workflow is in a trace of its session. */
const traceOf = ({ run, inRun, session }: StayRow): string =>
  hex(32, run && inRun ? ["run", run.id] : ["session", session.harness, session.id]);

const isStay = ({ stay, session }: StayRow): boolean => stay !== session.remainder;

/** A sum over a whole session is in no stay, and hangs from the root. */
const placeOf = (row: StayRow): string => (isStay(row) ? idOf(traceOf(row), row.stay.id) : idOf(traceOf(row)));

export function extent(times: readonly (number | null)[], fallback: number): Pick<TraceSpan, "from" | "to"> {
  const known = times.filter((time) => time !== null);
  if (known.length === 0) return { from: fallback, to: fallback };
  return { from: known.reduce((a, b) => Math.min(a, b)), to: known.reduce((a, b) => Math.max(a, b)) };
}

const timesOf = ({ stay }: StayRow): (number | null)[] => [stay.at, stay.endedAt];

export const isRecent = (times: readonly (number | null)[], now: number): boolean =>
  times.some((time) => time !== null && now - time < QUIET_MS);

const mayGrow = (row: StayRow, now: number): boolean =>
  row.stay === row.session.stays.at(-1) && isRecent(timesOf(row), now);

const contextOf = ({ session, view }: StayRow): Attributes => ({
  "gen_ai.conversation.id": session.id,
  "gen_ai.workflow.name": view.workflow,
  "escouade.harness": session.harness,
  "escouade.project": session.project && basename(session.project),
  "escouade.step": view.step,
  "escouade.rework": view.rework,
});

function staySpan(row: StayRow, now: number): TraceSpan {
  const { view, stay, session } = row;
  return {
    trace: traceOf(row),
    id: placeOf(row),
    parent: idOf(traceOf(row)),
    name: view.step ?? "outside",
    ...extent(timesOf(row), session.startedAt ?? now),
    attributes: {
      ...contextOf(row),
      "vcs.ref.head.name": stay.branch,
      "escouade.stay.id": view.id,
      "escouade.outcome": view.outcome,
      "escouade.return.from": view.returned?.from,
      "escouade.return.count": view.returned?.count,
      "escouade.return.max": view.returned?.max,
      "escouade.active_ms": view.activeMs,
    },
    hasFailed: view.outcome === "failed",
    isOpen: mayGrow(row, now),
  };
}

/** The root of each trace, and its stays. */
export function outlineOf(rows: readonly StayRow[], now: number): TraceSpan[] {
  return [...groupBy(rows, traceOf)].flatMap(([trace, own]) => {
    const [first] = own;
    if (!first) return [];
    const times = own.flatMap(timesOf);
    const { workflow, run } = first.view;
    const ofRun = {
      "gen_ai.operation.name": "invoke_workflow",
      "gen_ai.workflow.name": workflow,
      "escouade.run.id": run,
      "escouade.project": contextOf(first)["escouade.project"],
    };
    const root: TraceSpan = {
      trace,
      id: idOf(trace),
      name: first.inRun ? `invoke_workflow ${workflow}` : "session",
      ...extent(times, first.session.startedAt ?? now),
      attributes: first.inRun ? ofRun : contextOf(first),
      isOpen: isRecent(times, now),
    };
    return [root, ...own.filter(isStay).map((row) => staySpan(row, now))];
  });
}

/** What a span says of the turn, in a row, that pays for a moment. */
type OfTurn = (row: StayRow, moment: Moment | undefined) => Attributes;

/** One agent's requests in one stay, under a span of its own if it is a sub-agent. */
function threadOf(trace: Trace, row: StayRow, moments: readonly Moment[], ofTurn: OfTurn, now: number): TraceSpan[] {
  const agent = moments[0]?.fact.agent;
  const role = moments[0]?.role ?? UNNAMED;
  const context = contextOf(row);
  const began = row.stay.at ?? row.session.startedAt ?? now;
  const parent = agent === undefined ? placeOf(row) : idOf(placeOf(row), agent);
  const named = agent === undefined ? {} : { "gen_ai.agent.id": agent, "gen_ai.agent.name": role };
  const requests = moments.flatMap((moment, index): TraceSpan[] => {
    if (!isOf("request-made")(moment)) return [];
    const { key, at, model, tokens, sums } = moment.fact;
    const cost = trace.costOf(moment.fact);
    const to = at ?? began;
    return [
      {
        trace: traceOf(row),
        id: idOf(trace.harness, key),
        parent,
        name: model === null ? "chat" : `chat ${model}`,
        // No harness says when a request was sent. It was not before the agent's previous fact.
        from: sums === undefined ? Math.min(moments[index - 1]?.fact.at ?? to, to) : to,
        to,
        attributes: {
          ...context,
          ...ofTurn(row, moment),
          ...named,
          "gen_ai.operation.name": "chat",
          "gen_ai.provider.name": providerOf(model),
          "gen_ai.request.model": model,
          "escouade.requests": sums || 1,
          "escouade.cost.estimated": cost?.isEstimate,
        },
        usage: { session: idOf(trace.harness, trace.session), tokens, usd: cost?.usd },
      },
    ];
  });
  if (agent === undefined) return requests;
  const times = moments.map(({ fact }) => fact.at);
  const own: TraceSpan = {
    trace: traceOf(row),
    id: parent,
    parent: placeOf(row),
    name: `invoke_agent ${role}`,
    ...extent(times, began),
    attributes: { ...context, ...ofTurn(row, moments[0]), ...named, "gen_ai.operation.name": "invoke_agent" },
    isOpen: isRecent(times, now),
  };
  return [own, ...requests];
}

/** The spans of a session's sub-agents and requests. `rows` are that session's. */
export function detailOf(
  trace: Trace,
  rows: readonly StayRow[],
  work: { ofTurn(row: StayRow, turnIndex: number | undefined): Attributes },
  now: number,
): TraceSpan[] {
  const indexes = new Map(rows[0]?.session.turns.map(({ id }, index) => [id, index]));
  const ofTurn: OfTurn = (row, moment) => work.ofTurn(row, indexes.get(moment?.turn ?? ""));
  const byStay = groupBy(trace.moments, ({ stay }) => stay);
  return rows.flatMap((row) =>
    [...groupBy(byStay.get(row.stay.id) ?? [], ({ fact }) => fact.agent).values()].flatMap((moments) =>
      threadOf(trace, row, moments, ofTurn, now),
    ),
  );
}
