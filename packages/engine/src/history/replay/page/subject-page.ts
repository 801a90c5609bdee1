// All that the page shows of one subject: its post-mortem, its lanes, and its squads' messages and charters.

import { Effect } from "effect";
import { isInside, type Window } from "../../../domain/stay/window.ts";
import type { Lane } from "../../../projections/documents/examination.ts";
import type { Postmortem } from "../../../projections/documents/postmortem.ts";
import type { WorkTurnView } from "../../../projections/documents/work.ts";
import type { Moment, Trace } from "../../../projections/postmortem/trace.ts";
import { pieceNamer, sessionNamer } from "../../../projections/postmortem/work-words.ts";
import type { SubjectPage } from "../../../projections/ui/document.ts";
import { identityOf } from "../../../projections/ui/project.ts";
import { weeksOf } from "../../../projections/ui/weeks.ts";
import { workflowPages } from "../../../projections/ui/workflows.ts";
import { amongPeers } from "../../../projections/why/inquire.ts";
import { lanesOf } from "../../../projections/why/lanes.ts";
import { overlapOf } from "../../../projections/why/overlap.ts";
import { tracesOf } from "../../sessions/traces.ts";
import type { ReplayContext, ReplaySubject } from "../request.ts";
import { marksOf, squadRecordsOf } from "./squad-records.ts";

export function subjectOf(subject: ReplaySubject, postmortem: Postmortem): SubjectPage["subject"] {
  const { work, sessions, runs, squads, plans } = postmortem;
  if (subject.kind === "project") return { kind: "project", ...identityOf(subject.project) };
  if (!("id" in subject)) {
    const [squad, other] = subject.kind === "folder" ? squads : [];
    if (squad && !other) return { kind: "squad", id: squad.id, name: squad.name };
    return { kind: "everything", id: "everything", name: other ? "Squads" : "All projects" };
  }
  const { kind, id } = subject;
  const pieces = work.filter((piece) => piece.id === id).map((piece) => ({ id, name: pieceNamer(postmortem)(piece) }));
  const session = kind === "session" ? sessions[0] : undefined;
  const name = session
    ? sessionNamer(postmortem)(session)
    : [...pieces, ...runs, ...squads, ...plans].find((one) => one.id === id)?.name;
  return { kind, id, name: name ?? id };
}

/** A trace in which only the requests of some moments have a cost. */
function costingOnly(trace: Trace, isCounted: (moment: Moment) => boolean): Trace {
  const counted = new Set<unknown>(trace.moments.filter(isCounted).map(({ fact }) => fact));
  return { ...trace, costOf: (request) => (counted.has(request) ? trace.costOf(request) : undefined) };
}

/** The lanes of only what was done in some stays, and within a window. */
function lanesWithin(trace: Trace, stays: ReadonlySet<string>, window: Window, isAmongPeers: boolean): Lane[] {
  const lanes = lanesOf(costingOnly(trace, ({ fact, stay }) => stays.has(stay) && isInside(window, fact.at)));
  return lanes.map((lane) => ({
    ...lane,
    spans: (isAmongPeers ? amongPeers(lane.spans) : lane.spans).flatMap(([start, end, kind, stay]) => {
      const from = Math.max(start, window.since);
      const to = Math.min(end, window.until);
      return stays.has(stay) && from < to ? [[from, to, kind, stay] as const] : [];
    }),
  }));
}

/** The wait between two turns that follow each other is the piece's too. */
function timesOf(turns: readonly WorkTurnView[], { moments }: Trace): [number, number][] {
  const order = new Map([...new Set(moments.map(({ turn }) => turn))].map((id, rank) => [id, rank]));
  const times: [number, number][] = [];
  for (const [index, { id, at, endedAt }] of turns.entries()) {
    const last = times.at(-1);
    if (at === null || endedAt === null) continue;
    if (last && order.get(turns[index - 1]?.id ?? "") === (order.get(id) ?? 0) - 1) last[1] = endedAt;
    else times.push([at, endedAt]);
  }
  return times;
}

export function lanesIn(
  postmortem: Postmortem,
  all: readonly Trace[],
  window: Window,
  kind: ReplaySubject["kind"],
): SubjectPage["lanes"] {
  const { sessions, runs, squads, plans } = postmortem;
  const traces = new Map(all.map((one) => [`${one.harness} ${one.session}`, one]));
  const namesIn = (agents: readonly { readonly name: string; readonly sessions: readonly string[] }[]) =>
    agents.flatMap(({ name, sessions: own }) => own.map((id) => [id, name] as const));
  const ours = new Map([
    ...namesIn(squads.flatMap(({ source, roster }) => (source === "journal" ? roster : []))),
    ...namesIn(
      plans.flatMap(({ waves }) => waves.flatMap(({ agents }) => agents.map((one) => ({ ...one, name: one.id })))),
    ),
  ]);
  const names = new Map([...namesIn(squads.flatMap(({ roster }) => roster)), ...ours]);
  const called = sessionNamer(postmortem);
  const isPiece = kind === "work";
  // Waiting after a run's last work is not part of it.
  const end = (kind === "run" ? runs[0]?.endedAt : null) ?? window.until;
  return sessions.flatMap((session) => {
    const { id, harness, stays } = session;
    const trace = traces.get(`${harness} ${id}`);
    if (!trace) return [];
    const turns = isPiece ? (postmortem.turns ?? []).filter((turn) => turn.session === id) : undefined;
    // A stay can hold several pieces of work, so a piece is charged only its own turns.
    const turnIds = new Set(turns?.map((turn) => turn.id));
    const costed = turns ? costingOnly(trace, ({ turn }) => turn === "" || turnIds.has(turn)) : trace;
    const whole = lanesWithin(costed, new Set(stays.map((stay) => stay.id)), window, ours.has(id));
    const times = turns && timesOf(turns, trace);
    const lanes = whole
      .map((lane) => (times ? { ...lane, spans: overlapOf(lane.spans, times) } : lane))
      .filter(({ parent, spans, spend }) => parent === null || spans.length + spend.length > 0);
    return lanes.map((lane) => ({
      ...lane,
      spans: lane.spans.flatMap(([from, to, ...rest]) =>
        from < end ? [[from, Math.min(to, end), ...rest] as const] : [],
      ),
      label: lane.role ?? names.get(id) ?? (isPiece ? session.title : called(session)) ?? id,
      harness,
    }));
  });
}

/** `postmortem` is the subject's, also grouped by day. */
export const subjectPageOf = Effect.fnUntraced(function* (found: ReplayContext, postmortem: Postmortem) {
  const { sessions, squads, plans } = postmortem;
  const subject = subjectOf(found.subject, postmortem);
  const isWhole = subject.kind === "project" || subject.kind === "everything";
  const [first] = subject.kind === "everything" ? [] : [...squads, ...plans, ...sessions];
  const project = found.subject.kind === "project" ? found.subject.project : first?.project;
  const page: SubjectPage = {
    subject,
    project: project === undefined ? null : identityOf(project),
    postmortem: isWhole ? { ...postmortem, turns: [] } : postmortem,
    lanes: isWhole
      ? []
      : lanesIn(postmortem, yield* tracesOf(found.inputs, sessions), found.window, found.subject.kind),
    marks: yield* marksOf(found),
    workflows: workflowPages(postmortem, found.inputs.workflowsOf),
    papers: isWhole ? [] : yield* squadRecordsOf(found),
    weeks: weeksOf(postmortem),
  };
  return page;
});
