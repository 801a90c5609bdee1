// What each agent of a session was doing at each instant.

import { groupBy } from "../../base/collections.ts";
import { MAX_SILENCE_MS } from "../../domain/stay/ledger.ts";
import type { Observation, Observed } from "../../harness/observation.ts";
import type { Lane, TimeKind } from "../documents/examination.ts";
import { roundUsd } from "../postmortem/spend.ts";
import { isOf, type Moment, type Trace } from "../postmortem/trace.ts";

/** `idle` is a wait for the next prompt, and `silent` a gap in which nothing shows that the agent ran. */
export type Activity = TimeKind | "idle" | "silent";
export type ActivitySpan = [from: number, to: number, activity: Activity, stay: string, turn: string];
type Stretch = readonly [from: number, to: number];

export const TOO_MANY_REQUESTS = 429;
const LIMIT = /(?:usage|rate|session|weekly)[ _-]?limit|hit your limit|too many requests|quota/i;
export const isLimit = ({ status, error = "" }: Observed<"request-failed">): boolean =>
  status === TOO_MANY_REQUESTS || LIMIT.test(error);
/** Escouade's own tools that wait for other agents. */
const WAITS_FOR_PEERS = /wait_for_(?:agent|team|squad|plan)/;
/** The harness records these facts whenever it likes, so their times say nothing of the agent. */
const isAside = (fact: Observation): boolean =>
  fact.type === "units-spent" ||
  fact.type === "subagent-started" ||
  (fact.type === "request-made" && fact.sums !== undefined);

/** The facts at which the ledger takes an agent to be at work. */
const SIGNS_OF_WORK = new Set([
  "turn-started",
  "request-made",
  "tool-called",
  "tool-ended",
  "call-timed",
  "turn-ended",
]);
const WORK = new Set<Activity>(["model", "tools", "subagents", "unknown"]);

export const isWork = (activity: Activity): boolean => WORK.has(activity);

export const kindOf = (activity: Activity): TimeKind =>
  activity === "idle" ? "person" : activity === "silent" ? "unknown" : activity;

/** One agent's state between two of its facts. */
class Doing {
  #isInTurn = false;
  #isLimited = false;
  readonly #calls = new Map<string, TimeKind | "shell">();

  /** `next` is the fact that ends the wait, and `hasHelpers` says that a sub-agent was at work meanwhile. */
  kindUntil(next: Observation, hasHelpers: boolean): Activity {
    if (!this.#isInTurn) {
      const origin = next.type === "turn-started" ? next.origin : undefined;
      if (hasHelpers) return "subagents";
      if (this.#isLimited) return "limit";
      if (origin === "notice" || next.type === "work-ended") return "tools";
      if (origin === "peer" || next.type === "message-received") return "peer";
      // Work that follows the end of a turn with no prompt was asked for by a hook.
      return next.type === "request-made" ? "model" : "idle";
    }
    // A turn with no end was cut off at its last fact.
    if (next.type === "turn-started" && next.origin === "person") return this.#isLimited ? "limit" : "idle";
    const open = new Set(this.#calls.values());
    const waited = (["person", "subagents", "peer"] as const).find((kind) => open.has(kind));
    if (waited) return waited;
    if (open.size > 0) return hasHelpers && !open.has("shell") ? "subagents" : "tools";
    return this.#isLimited ? "limit" : "model";
  }

  enter(fact: Observation): void {
    switch (fact.type) {
      case "turn-started":
      case "turn-ended":
        this.#isInTurn = fact.type === "turn-started";
        this.#isLimited &&= fact.type === "turn-ended";
        return this.#calls.clear();
      case "request-made":
        [this.#isInTurn, this.#isLimited] = [true, false];
        return;
      case "request-failed":
        this.#isLimited = isLimit(fact);
        return;
      case "tool-called": {
        const kind = fact.fingerprint ? "shell" : WAITS_FOR_PEERS.test(fact.tool) ? "peer" : "tools";
        this.#isInTurn = true;
        return void this.#calls.set(fact.key, this.#calls.get(fact.key) ?? kind);
      }
      case "subagent-launched":
        return void this.#calls.set(fact.key, "subagents");
      case "question-asked":
        return void (fact.call && this.#calls.set(fact.call, "person"));
      case "work-started":
        return void (fact.background && this.#calls.delete(fact.key));
      case "tool-ended":
      case "question-answered":
        return void this.#calls.delete(fact.key);
      default:
    }
  }
}

/** A turn that opens on a compaction is a person's `/compact`, though a harness may record no prompt for it. */
function asCaused(fact: Observation, next: Observation | undefined): Observation {
  const isAsked = next?.type === "context-compacted" && next.trigger !== "auto";
  return isAsked && fact.type === "turn-started" && fact.origin === "notice" ? { ...fact, origin: "person" } : fact;
}

/** Whether the silence before a sign of work was a wait for permission: an edit or a refusal takes no time to run. */
function endsWait(moments: readonly Moment[], index: number): boolean {
  const fact = moments[index]?.fact;
  const next = moments[index + 1]?.fact;
  if (fact?.type !== "tool-ended") return fact?.type === "call-timed";
  return fact.outcome === "denied" || next?.type === "file-written";
}

/** `busy` is when the agent's sub-agents were at work, in order and never overlapping. */
function spansOf(moments: readonly Moment[], busy: readonly Stretch[], isBlind: boolean): ActivitySpan[] {
  const spans: ActivitySpan[] = [];
  const doing = new Doing();
  let now: number | undefined;
  let stay = "";
  let turn = "";
  let nextSign = -1;
  let nextBusy = 0;
  let isAsking = false;
  const advance = (to: number, seen: Activity): void => {
    if (now === undefined || to <= now) return;
    const last = spans.at(-1);
    const activity = isBlind && seen === "model" ? "unknown" : seen;
    if (last?.[2] === activity && last[3] === stay && last[4] === turn) last[1] = to;
    else spans.push([now, to, activity, stay, turn]);
    now = to;
  };
  const isSign = ({ fact }: Moment): boolean => fact.at !== null && SIGNS_OF_WORK.has(fact.type);
  /** As in the ledger, the agent has only the end of a long gap: a few minutes, or as long as a call is known to have run. */
  const advanceAlone = (to: number, activity: Activity): void => {
    const sign = moments[nextSign]?.fact;
    const resumedAt = (sign?.at ?? to) - Math.max(MAX_SILENCE_MS, sign?.type === "call-timed" ? sign.ranMs : 0);
    if (isWork(activity))
      advance(Math.min(to, resumedAt), isAsking || endsWait(moments, nextSign) ? "person" : "silent");
    advance(to, activity);
  };
  for (const [index, moment] of moments.entries()) {
    const fact = asCaused(moment.fact, moments[index + 1]?.fact);
    const { at } = fact;
    if (nextSign < index)
      for (nextSign = index; moments[nextSign] && !isSign(moments[nextSign] as Moment); ) nextSign++;
    // A fact's time can step backwards, but `now` never does.
    if (at !== null && now !== undefined && at > now) {
      const answered = at - (fact.type === "permission-answered" ? (fact.waitedMs ?? 0) : 0);
      const alone = doing.kindUntil(fact, false);
      for (let helped = busy[nextBusy]; helped && helped[0] < answered; helped = busy[++nextBusy]) {
        advanceAlone(helped[0], alone);
        advance(Math.min(helped[1], answered), doing.kindUntil(fact, true));
        if (helped[1] > answered) break;
      }
      advanceAlone(answered, alone);
      advance(at, "person");
    }
    if (at !== null) now ??= at;
    ({ stay, turn } = moment);
    isAsking = fact.type === "permission-asked";
    doing.enter(fact);
  }
  // A sub-agent in the background can outlast its parent's last word.
  for (const [from, to] of spans.length > 0 ? busy.slice(nextBusy) : []) {
    advance(from, "silent");
    advance(to, "subagents");
  }
  return spans;
}

function unionOf(spans: readonly ActivitySpan[]): Stretch[] {
  const stretches: [number, number][] = [];
  for (const [from, to] of spans.toSorted(([one], [other]) => one - other)) {
    const last = stretches.at(-1);
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else stretches.push([from, to]);
  }
  return stretches;
}

interface Timeline {
  readonly agent: string | undefined;
  readonly moments: readonly Moment[];
  readonly spans: readonly ActivitySpan[];
}

/** The session's own agent comes first. */
export function timelinesOf(trace: Trace): Timeline[] {
  const counted = trace.moments.filter(({ fact, stay }) => stay !== "" && !isAside(fact));
  const threads = groupBy(counted, ({ fact }) => fact.agent);
  // Without the times of the tool calls, the model's time cannot be told from theirs.
  const isBlind =
    counted.some(({ fact: { type, at } }) => (type === "tool-called" || type === "request-made") && at === null) ||
    !counted.some(isOf("request-made"));
  // Between two turns a sub-agent waits for nobody: it has ended.
  const isShown = ([, , activity]: ActivitySpan): boolean => isWork(activity) || activity === "limit";
  const helpers = [...threads].flatMap(([agent, moments]) =>
    agent === undefined ? [] : { agent, moments, spans: spansOf(moments, [], isBlind).filter(isShown) },
  );
  const moments = threads.get(undefined) ?? [];
  const busy = unionOf(helpers.flatMap(({ spans }) => spans));
  return [{ agent: undefined, moments, spans: spansOf(moments, busy, isBlind) }, ...helpers];
}

function shownSpans(spans: readonly ActivitySpan[]): Lane["spans"] {
  const shown: [number, number, TimeKind, string][] = [];
  for (const [from, to, activity, stay] of spans) {
    const last = shown.at(-1);
    const kind = kindOf(activity);
    if (last?.[1] === from && last[2] === kind && last[3] === stay) last[1] = to;
    else shown.push([from, to, kind, stay]);
  }
  return shown;
}

export function lanesOf(trace: Trace): Lane[] {
  const { session } = trace;
  return timelinesOf(trace).map(({ agent, moments, spans }) => ({
    id: agent === undefined ? session : `${session}/${agent}`,
    session,
    parent: agent === undefined ? null : session,
    role: agent === undefined ? null : (moments[0]?.role ?? "sub-agent"),
    spans: shownSpans(spans),
    spend: moments.filter(isOf("request-made")).flatMap(({ fact }) => {
      const usd = trace.costOf(fact)?.usd;
      return fact.at === null || usd === undefined ? [] : [[fact.at, roundUsd(usd)] as const];
    }),
  }));
}
