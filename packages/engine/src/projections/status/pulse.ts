// A pulse is what a session's last facts say that its agent is doing. It is plain JSON, and reads no clock.

import { isAboutSession, isSignal, lastTime } from "../../domain/session/facts.ts";
import type { SessionReadings } from "../../domain/session/family.ts";
import { foldersOfTurns } from "../../domain/session/legs.ts";
import type { Session } from "../../domain/session/session.ts";
import { isModelUse } from "../../domain/session/turn-models.ts";
import { awaitsPrompt, endingOf, isUnprompted, type Turn, turnsOf } from "../../domain/session/turns.ts";
import type { Observation } from "../../harness/observation.ts";
import { TOO_MANY_REQUESTS } from "../why/lanes.ts";
import { withHooksAhead } from "./lag.ts";
import { runningSubagents } from "./subagents.ts";

const MAX_FILES = 100;

type Activity = "starting" | "working" | "permission" | "question" | "usage limit" | "idle" | "failed" | "done";

export interface Pulse {
  readonly id: string;
  /** The ids under which its sub-agents are stored as sessions of their own. */
  readonly subsessions: readonly string[];
  /** The folder that the session had been moved to by its last turn. */
  readonly movedTo: string | null;
  readonly activity: Activity;
  /** When the activity began. */
  readonly since: number | null;
  readonly lastSeenAt: number | null;
  readonly lastRequestAt: number | null;
  /** When a person last gave the agent a prompt. */
  readonly promptedAt: number | null;
  /** The tool that is running or waits for permission, with the program if it is a shell. */
  readonly tool: string | null;
  /** The roles of the sub-agents that are running. */
  readonly subagents: readonly string[];
  readonly model: string | null;
  /** The files that were written last, oldest first. */
  readonly files: readonly string[];
}

const known = (time: number): number | null => (Number.isFinite(time) ? time : null);
const isAfter = (fact: Observation, time: number | null): boolean => time === null || (fact.at ?? time) >= time;

/** `members` are the readings of the session's family, with the tool calls and signals that a merge leaves out. */
export function pulseOf(session: Session, members: readonly SessionReadings[], lastAt: number | null): Pulse {
  const agents = new Set(session.facts.map(({ agent }) => agent));
  const family = members.filter(({ id }) => id === session.id || agents.has(id));
  const raw = rawFactsOf(session.id, family);
  const own = session.facts.filter(({ agent }) => agent === undefined);
  const turns = withHooksAhead(turnsOf(own), members.find(({ id }) => id === session.id)?.readings ?? []);
  const turn = turns.at(-1);
  const startedAt = turn?.facts[0]?.at ?? null;
  const results = new Map(raw.flatMap((fact) => (fact.type === "tool-ended" ? [[fact.key, fact.at]] : [])));
  const calls = raw.filter((fact) => fact.type === "tool-called");
  const endedAt = turn?.facts.findLast(({ type }) => type === "turn-ended")?.at ?? Number.POSITIVE_INFINITY;
  // A hook can show a call that came after the last end that the transcript has.
  const goesOn = calls.some(({ key, at, agent }) => agent === undefined && !results.has(key) && (at ?? 0) > endedAt);
  const isOpen = turn !== undefined && (goesOn || endingOf(turn) === "open");
  const closing = raw.findLast((fact) => fact.type === "session-ended" && fact.agent === undefined);
  const subagents = runningSubagents(session.facts, results, isOpen ? turn : undefined, closing?.at ?? null);
  const call =
    isOpen || subagents.length > 0
      ? calls.findLast((fact) => !results.has(fact.key) && isAfter(fact, startedAt))
      : undefined;

  const question = isOpen ? pendingQuestion(turn, results) : undefined;
  const asked = pendingPermission(raw, startedAt);
  // A harness may ask a question by way of its request for permission.
  const isQuestion = question && calls.some(({ key, tool }) => key === question.key && tool === asked?.tool);
  const permission = isQuestion ? undefined : asked;
  const resting = restingOf(turns);
  const isBusy = subagents.length > 0 && resting.activity === "idle";
  const { activity, since }: Pick<Pulse, "activity" | "since"> =
    closing && isAfter(closing, startedAt)
      ? { activity: "done", since: closing.at }
      : permission && (isOpen || permission.agent !== undefined)
        ? { activity: "permission", since: permission.at }
        : isOpen
          ? busyIn(turn, question)
          : isBusy
            ? { activity: "working", since: startedAt }
            : resting;

  const request = own.findLast((fact) => fact.type === "request-made");
  const written = session.facts.flatMap((fact) => (fact.type === "file-written" ? fact.path : []));
  const isActive = activity === "working" || activity === "permission";
  const tool = call && [call.tool, call.program].filter(Boolean).join(": ");
  return {
    id: session.id,
    subsessions: family.map(({ id }) => id).filter((id) => id !== session.id),
    movedTo: foldersOfTurns(turns).at(-1) ?? null,
    activity,
    since: since ?? lastAt,
    lastSeenAt: known(Math.max(lastAt ?? Number.NEGATIVE_INFINITY, lastTime(raw))),
    lastRequestAt: request?.at ?? null,
    promptedAt: turns.findLast(({ start }) => start?.origin === "person")?.start?.at ?? null,
    tool: isActive ? (tool ?? permission?.tool ?? null) : null,
    subagents: activity === "done" ? [] : subagents,
    model: request?.model ?? raw.filter(isModelUse).findLast(({ agent }) => agent === undefined)?.model ?? null,
    files: [...new Set(written.reverse())].slice(0, MAX_FILES).reverse(),
  };
}

/** Sorts by time, so that the order in which the channels were read makes no difference. */
function rawFactsOf(id: string, family: readonly SessionReadings[]): Observation[] {
  return family
    .flatMap((member) => {
      const all = member.readings.flatMap(({ observations }) => observations).filter((fact) => !isAboutSession(fact));
      return member.id === id ? all : all.map((fact) => ({ ...fact, agent: fact.agent ?? member.id }));
    })
    .sort((a, b) => (a.at ?? 0) - (b.at ?? 0));
}

function pendingPermission(raw: readonly Observation[], turnAt: number | null) {
  const lastWork = new Map<string | undefined, number>();
  // The call that is asked about may be written down just after the question, and its request with it.
  for (const fact of raw)
    if (!isSignal(fact) && fact.type !== "tool-called" && fact.type !== "request-made")
      lastWork.set(fact.agent, fact.at ?? 0);
  // A rule can answer within the same millisecond.
  const answered = new Set(raw.flatMap(({ type, key }) => (type === "permission-answered" ? key : [])));
  return raw
    .filter((fact) => fact.type === "permission-asked")
    .filter(({ key }) => !answered.has(key))
    .findLast((fact) => isAfter(fact, turnAt) && isAfter(fact, lastWork.get(fact.agent) ?? null));
}

function isLimited({ facts }: Turn): Observation | undefined {
  const last = facts.findLast(({ type }) => type === "request-made" || type === "request-failed");
  return last?.type === "request-failed" && last.status === TOO_MANY_REQUESTS ? last : undefined;
}

function pendingQuestion({ facts }: Turn, results: ReadonlyMap<string, unknown>): Observation | undefined {
  const index = facts.findLastIndex((fact) => fact.type === "question-asked" && fact.call !== undefined);
  const question = facts[index];
  // A question that was declined gets no answer, and the agent goes on.
  const isOver = ({ type }: Observation): boolean => type === "question-answered" || type === "request-made";
  return question && !results.has(question.key) && !facts.slice(index + 1).some(isOver) ? question : undefined;
}

function busyIn(turn: Turn, question: Observation | undefined): Pick<Pulse, "activity" | "since"> {
  const limit = isLimited(turn);
  if (limit) return { activity: "usage limit", since: limit.at };
  return question
    ? { activity: "question", since: question.at }
    : { activity: "working", since: turn.facts[0]?.at ?? null };
}

function restingOf(turns: readonly Turn[]): Pick<Pulse, "activity" | "since"> {
  // A notice that comes between a question and its answer does not cancel the question.
  const turn = turns.findLast((one) => !isUnprompted(one) || awaitsPrompt(one));
  const last = turns.at(-1);
  if (!last) return { activity: "starting", since: null };
  const since = known(lastTime(last.facts.filter(({ type }) => type === "turn-ended")));
  if (endingOf(last) === "failed") return { activity: isLimited(last) ? "usage limit" : "failed", since };
  return { activity: turn && endingOf(turn) === "done" && awaitsPrompt(turn) ? "question" : "idle", since };
}
