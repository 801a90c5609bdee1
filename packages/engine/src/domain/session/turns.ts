import type { Observation, Observed } from "../../harness/observation.ts";
import { isAboutSession } from "./facts.ts";

export type TurnEnding = "open" | Observed<"turn-ended">["outcome"];

export interface Turn {
  /** Null when the records begin in mid-turn. */
  readonly start: Observed<"turn-started"> | null;
  /** The turn's facts, beginning with `start`. */
  readonly facts: readonly Observation[];
}

const isWork = ({ type }: Observation): boolean =>
  type === "request-made" || type === "command-invoked" || type === "file-written" || type === "subagent-launched";

/** Cuts one agent's facts at each prompt. */
export function turnsOf(facts: readonly Observation[]): Turn[] {
  const turns: { start: Turn["start"]; facts: Observation[] }[] = [];
  for (const fact of facts) {
    if (fact.type === "turn-started") turns.push({ start: fact, facts: [] });
    else if (turns.length === 0 && isWork(fact)) turns.push({ start: null, facts: [] });
    if (turns.length > 0 && !isAboutSession(fact)) turns[turns.length - 1]?.facts.push(fact);
  }
  return turns;
}

/** A notice or a teammate's message goes on with work that is under way. */
export const isUnprompted = ({ start }: Turn): boolean => start?.origin === "notice" || start?.origin === "peer";

/** A hook can send an agent back to work, so only an end that no work follows counts. */
export function endingOf({ facts }: Turn): TurnEnding {
  const last = facts.findLast((fact) => fact.type === "turn-ended" || isWork(fact));
  return last?.type === "turn-ended" ? last.outcome : "open";
}

/** Whether the turn leaves the next prompt to pick up from it: it was cut short, or it ended on a question. */
export function awaitsPrompt(turn: Turn): boolean {
  const ending = endingOf(turn);
  if (ending === "interrupted" || ending === "failed") return true;
  const { facts } = turn;
  const index = facts.findLastIndex(({ type }) => type === "question-asked");
  const question = facts[index];
  if (question?.type !== "question-asked") return false;
  const after = facts.slice(index + 1);
  if (question.call === undefined) return !after.some(isWork);
  return !after.some((fact) => fact.type === "question-answered" && fact.key === question.call);
}
