// The requests that add up to one figure of a post-mortem.

import { groupBy, sortedBy } from "../../base/collections.ts";
import type { Request } from "../../domain/money/rates.ts";
import { isInside, type Window } from "../../domain/stay/window.ts";
import { CAUSES, type ReworkCause } from "../../domain/work/vocabulary.ts";
import type { Explanation, PricedLine } from "../documents/answers.ts";
import type { Finding } from "../documents/finding.ts";
import type { Postmortem, SessionView, StayView } from "../documents/postmortem.ts";
import { isSaving } from "../postmortem/findings.ts";
import { sumOfKnown } from "../postmortem/orchestrated.ts";
import type { PostmortemInputs } from "../postmortem/project-postmortem.ts";
import { isOneRun } from "../postmortem/session-summary.ts";
import { roundUsd } from "../postmortem/spend.ts";
import { isOf, type Moment, type Trace } from "../postmortem/trace.ts";
import { PieceIndex } from "../postmortem/turn-costs.ts";
import { examine } from "./examine.ts";
import { type Incident, momentsOf } from "./incident.ts";
import { incidentsIn } from "./piece-incidents.ts";
import { ExaminedPostmortem } from "./subject.ts";
import type { Traces } from "./traces.ts";

/** Sums that are rounded apart can differ by this much. */
const ROUNDING_USD = 1e-6;

/** The requests of one session that are in a figure. */
interface SessionPick {
  readonly session: SessionView;
  pick(trace: Trace, window: Window, traces: Traces): Moment<Request>[];
}

interface Figure extends Pick<Explanation, "kind" | "name" | "costUsd"> {
  readonly portions: readonly SessionPick[];
}

interface Origin extends Pick<PostmortemInputs, "sessions" | "onlyPiece"> {
  readonly subject: { readonly kind: string };
  readonly history: Pick<PostmortemInputs, "pieces">;
}

const requestsIn = (moments: readonly Moment[]): Moment<Request>[] => moments.filter(isOf("request-made"));

/** A sum over a whole session belongs to no stay, so this row stands in for one. */
const REMAINDER = { id: "", rework: false };
type Row = Pick<StayView, "id" | "rework">;

/** Picks the requests of some stays as the post-mortem counted them. With `causes`, only rework of those causes. */
function stayPicker(postmortem: Postmortem, { history, sessions, onlyPiece }: Origin) {
  const pieces = new PieceIndex(history.pieces);
  const tracks = new Map(sessions.map((track) => [`${track.harness} ${track.id}`, track]));
  return (stays: readonly Row[], causes?: readonly ReworkCause[]): SessionPick[] => {
    const rows = new Map(stays.map((stay) => [stay.id, stay]));
    return postmortem.sessions.flatMap((session): SessionPick | [] => {
      const track = tracks.get(`${session.harness} ${session.id}`);
      if (!track || !(rows.has(REMAINDER.id) || session.stays.some(({ id }) => rows.has(id)))) return [];
      const ranks = new Map(track.turns.map(({ id }, index) => [id, index]));
      const isCounted = ({ stay, turn }: Moment): boolean => {
        const view = rows.get(stay);
        const turnIndex = ranks.get(turn);
        if (!view || (onlyPiece && pieces.pieceOf(track, { turnIndex }) !== onlyPiece)) return false;
        const verdict = causes && pieces.verdictOn({ session: track, view: view as StayView }, turnIndex);
        return !causes || causes.some((cause) => cause === verdict);
      };
      return {
        session,
        pick: ({ moments }, window) =>
          requestsIn(moments).filter((one) => isInside(window, one.fact.at) && isCounted(one)),
      };
    });
  };
}

/** The sessions are examined again, since a finding keeps only a few of its lines. */
function inIncidents(findings: readonly Finding[], postmortem: Postmortem, origin: Origin): SessionPick[] {
  const ids = new Set(findings.flatMap(({ sessions }) => sessions));
  const causes = new Set(findings.map(({ kind, cause }) => `${kind} ${cause}`));
  const sessions = postmortem.sessions.filter(({ id }) => ids.has(id));
  let bySession: Map<string, Incident[]> | undefined;
  const find = (window: Window, traces: Traces): Map<string, Incident[]> => {
    const examinations = sessions.flatMap((session) => traces(session) ?? []).map((trace) => examine(trace, window));
    const inquiry = { examinations, window, names: new Map(), isOfPiece: !!origin.onlyPiece };
    const incidents = incidentsIn(new ExaminedPostmortem(postmortem, inquiry));
    return groupBy(
      incidents.filter(({ kind, cause }) => causes.has(`${kind} ${cause}`)),
      ({ session }) => session,
    );
  };
  return sessions.map((session) => ({
    session,
    pick: (trace, window, traces) =>
      requestsIn(momentsOf((bySession ??= find(window, traces)).get(session.id) ?? [], trace)),
  }));
}

/** The stays that a finding about a run was paid in. */
function staysOf(one: Finding, { runs }: Postmortem, byId: ReadonlyMap<string, StayView>): StayView[] {
  if (!one.costUsd) return [];
  const inRun = runs.find(({ id }) => id === one.run)?.stays.flatMap((id) => byId.get(id) ?? []) ?? [];
  const onward = inRun.slice(inRun.findIndex(({ id }) => id === one.stay));
  switch (one.kind) {
    case "return-over-max": {
      const next = onward.findIndex((stay, index) => index > 0 && stay.return);
      return onward.slice(0, next < 0 ? undefined : next).filter((stay) => stay.return || stay.rework);
    }
    case "loop-over-max":
      return onward;
    case "worse-than-usual":
      return inRun;
    default:
      return [];
  }
}

/** The stays in the order that the terminal numbers them, which it does for one run or one session. */
function numberedIn(postmortem: Postmortem, subject: string): readonly string[] {
  const { runs, sessions } = postmortem;
  if (isOneRun(postmortem) && subject !== "session") return runs[0]?.stays ?? [];
  return sessions.length === 1 ? (sessions[0]?.stays.map(({ id }) => id) ?? []) : [];
}

/** Gives the figure of that name, or else a sentence that says which figures there are. */
export function figureNamed(name: string, postmortem: Postmortem, origin: Origin): Figure | string {
  const { sessions, totals, steps, causes, findings } = postmortem;
  const inStays = stayPicker(postmortem, origin);
  const subject = origin.subject.kind;
  const stays = sessions.flatMap((session) => session.stays);
  const byId = new Map(stays.map((stay) => [stay.id, stay]));
  const ofStays = (kind: Figure["kind"], own: readonly StayView[], called = name): Figure => ({
    kind,
    name: called,
    costUsd: own.length === 0 ? 0 : sumOfKnown(own),
    portions: inStays(own),
  });
  const inStep = (step: string | null): StayView[] => stays.filter((stay) => stay.step === step);
  const all = subject === "run" ? stays : [...stays, REMAINDER];
  if (name === "cost") return { kind: name, name, costUsd: totals.costUsd, portions: inStays(all) };
  if (name === "rework") return { kind: name, name, costUsd: totals.reworkUsd, portions: inStays(stays, CAUSES) };
  if (name === "outside") return ofStays(name, inStep(null));
  if (steps.some(({ step }) => step === name)) return ofStays("step", inStep(name));
  const cause = CAUSES.find((one) => one === name);
  if (cause) {
    const { costUsd = totals.reworkUsd === null ? null : 0 } = causes.find((one) => one.cause === cause) ?? {};
    return { kind: "rework", name, costUsd, portions: inStays(stays, [cause]) };
  }
  const found = findings.filter(({ kind }) => kind === name);
  if (found[0]) {
    const portions = isSaving(found[0].kind)
      ? inIncidents(found, postmortem, origin)
      : found.flatMap((one) => inStays(staysOf(one, postmortem, byId)));
    return { kind: "finding", name, costUsd: sumOfKnown(found), portions };
  }
  const numbered = numberedIn(postmortem, subject);
  const stay = byId.get(name) ?? byId.get(/^\d+$/.test(name) ? (numbered[Number(name) - 1] ?? "") : "");
  if (stay) return ofStays("stay", [stay], stay.id);
  const parts = [...causes.map((one) => one.cause), "outside", ...steps.map(({ step }) => step)];
  const names = new Set(["cost", "rework", ...parts, ...findings.map(({ kind }) => kind)]);
  const numbers = numbered.length > 0 ? ` or its number, from 1 to ${numbered.length}` : "";
  return `There is no figure "${name}" here. Give ${[...names].join(", ")}, or a stay's id${numbers}.`;
}

export function explain({ kind, name, costUsd, portions }: Figure, traces: Traces, window: Window): Explanation {
  const lines = portions.flatMap(({ session, pick }) => {
    const trace = traces(session);
    if (!trace) return [];
    return pick(trace, window, traces).map(({ fact, stay, role }): PricedLine => {
      const { file, line, at } = trace.evidence(fact, "");
      const price = trace.costOf(fact);
      return {
        file,
        line,
        at,
        session: session.id,
        stay: stay || null,
        subagent: role ?? null,
        model: fact.model,
        tokens: fact.tokens,
        costUsd: price?.usd ?? null,
        isEstimate: price?.isEstimate ?? false,
      };
    });
  });
  const difference = costUsd === null ? 0 : costUsd - (sumOfKnown(lines) ?? 0);
  return {
    kind,
    name,
    costUsd,
    lines: sortedBy(lines, ({ at }) => [at ?? 0]),
    differenceUsd: Math.abs(difference) < ROUNDING_USD ? 0 : roundUsd(difference),
  };
}
