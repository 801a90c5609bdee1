import type { Observation } from "../../harness/observation.ts";
import type { Request } from "../money/rates.ts";
import { tokenCount } from "../money/tokens.ts";

/** Facts about the session as a whole. They are never copied history, and belong to no turn. */
export const isAboutSession = ({ type }: Observation): boolean =>
  type === "session-seen" || type === "session-titled" || type === "cost-totalled";

/** Facts that say only how things stand for the moment. They are no work, so no stay counts them. */
export const isSignal = ({ type }: Observation): boolean => type === "permission-asked" || type === "session-ended";

export const isOwn = (fact: Observation): boolean => fact.agent === undefined && !isAboutSession(fact);

export const isTyped = (fact: Observation): boolean => fact.type === "command-invoked" && fact.by === "person";

export const isModeSwitch = ({ type }: Observation): boolean =>
  type === "planning-started" || type === "planning-ended";

export const isTimedEnd = ({ type, at }: Observation): boolean => type === "turn-ended" && at !== null;

export function firstTime(facts: readonly Observation[]): number {
  return facts.find((fact) => fact.at !== null)?.at ?? Number.POSITIVE_INFINITY;
}

export function lastTime(facts: readonly Observation[]): number {
  return facts.reduce((last, { at }) => Math.max(last, at ?? last), Number.NEGATIVE_INFINITY);
}

/** A request that stands for the sum of several. */
export const isSum = (fact: Observation): boolean => fact.type === "request-made" && fact.sums !== undefined;

/** The request as first seen, with the fuller of two usages. */
export function withFullerUsage(first: Request, other: Request): Request {
  const gain = other.tokens.output - first.tokens.output || tokenCount(other.tokens) - tokenCount(first.tokens);
  // A cost of 0 is an adapter's deliberate figure, so the better channel's 0 is kept.
  const saysMore = (first.costUsd === undefined && !!other.costUsd) || (!!first.unreadable && !other.unreadable);
  const isFuller = gain > 0 || (gain === 0 && saysMore);
  // A sum that grew covers the session up to its later time.
  const at = other.sums === undefined ? first.at : other.at;
  const fuller = isFuller ? { ...other, at, line: first.line, agent: first.agent } : first;
  // Searches may be known only later, or only to one channel.
  const searches = Math.max(first.searches ?? 0, other.searches ?? 0);
  return searches > (fuller.searches ?? 0) ? { ...fuller, searches } : fuller;
}

/** A map whose keys are facts, compared by type and key. */
export class FactMap<Value> {
  readonly #byType = new Map<string, Map<string, Value>>();

  get(fact: Observation): Value | undefined {
    return this.#byType.get(fact.type)?.get(fact.key);
  }

  set(fact: Observation, value: Value): void {
    const byKey = this.#byType.get(fact.type);
    if (byKey) byKey.set(fact.key, value);
    else this.#byType.set(fact.type, new Map([[fact.key, value]]));
  }
}
