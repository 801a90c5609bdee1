// One turn can be seen through several channels. The better channel wins, and a lesser one only fills its gaps.

import { groupBy, sortedBy } from "../../base/collections.ts";
import type { Channel } from "../../harness/kit/contract.ts";
import type { Observation, Observed } from "../../harness/observation.ts";
import { firstTime, isAboutSession, isOwn, isTimedEnd, isTyped, lastTime } from "./facts.ts";
import { isFollowUp } from "./follow-ups.ts";
import { callKindOf, withoutRefusedCalls } from "./refusals.ts";
import { isModelUse } from "./turn-models.ts";
import { isUnprompted, type Turn, turnsOf } from "./turns.ts";

/** Two channels' times for one prompt are no further apart than this, even where one knows only the minute. */
const SAME_PROMPT_MS = 120_000;
const MINUTE_MS = 60_000;

/** The channel of each turn, by the key of its start. */
type TurnChannels = ReadonlyMap<string, Channel>;

const isRequest = ({ type }: Observation): boolean => type === "request-made";

/** Merges two channels' facts. The result may still hold two facts with one key. */
export function overlay(
  better: readonly Observation[],
  lesser: readonly Observation[],
  channels: TurnChannels,
): Observation[] {
  const lesserOwn = lesser.filter(isOwn);
  const own = withUnpromptedResults(better.filter(isOwn), lesserOwn);
  const turns = turnsOf(own);
  const lesserTurns = turnsOf(lesserOwn);
  const pairs = pair(turns, lesserTurns, channels);
  const paired = new Set(pairs.values());
  // Within the time that the better channel covers, a turn that it lacks is more likely misread than missed.
  // Work that shows no prompt could belong to any turn, so it is left out too.
  const unpaired = lesserTurns.filter((turn) => !paired.has(turn) && (turn.start !== null || turns.length === 0));
  const before = unpaired.filter(({ facts }) => lastTime(facts) < firstTime(own));
  const after = unpaired.filter((turn) => !before.includes(turn) && firstTime(turn.facts) > lastTime(own));

  const agents = new Set(better.filter((fact) => fact.type !== "subagent-started").map(({ agent }) => agent));
  const requests = new Set(better.filter(isRequest).map(({ key }) => key));
  const isWanted = (fact: Observation): boolean =>
    isAboutSession(fact) || fact.type === "subagent-started" || (fact.agent !== undefined && !agents.has(fact.agent));
  return [
    ...before.flatMap(({ facts }) => facts),
    ...turns.flatMap((turn) => filled(turn, pairs.get(turn))),
    ...after.flatMap(({ facts }) => facts),
    ...better.filter((fact) => !isOwn(fact)),
    ...lesser.filter((fact) => isWanted(fact) || (isRequest(fact) && requests.has(fact.key))),
  ];
}

/** Merges two stores of one session. They may word a prompt differently, so the lesser adds only later turns. */
export function underPrimary(primary: readonly Observation[], lesser: readonly Observation[]): Observation[] {
  const own = primary.filter(isOwn);
  if (own.length === 0) return overlay(primary, lesser, new Map());
  const byPrompt = groupBy(turnsOf(own), ({ start }) => start?.prompt);
  const end = lastTime(own);
  const isLater = (at: number | null): boolean => at !== null && Number.isFinite(end) && at > end;
  const kept = turnsOf(lesser.filter(isOwn)).filter(
    ({ start }) => start && (isLater(start.at) || byPrompt.get(start.prompt)?.pop()),
  );
  const facts = [...lesser.filter((fact) => !isOwn(fact)), ...kept.flatMap((turn) => turn.facts)];
  return overlay(primary, facts, new Map());
}

/** Pairs turns by id where the channels share one, else by the prompt, else by the time that a stream's turn took. */
function pair(turns: readonly Turn[], lesserTurns: readonly Turn[], channels: TurnChannels): Map<Turn, Turn> {
  const pairs = new Map<Turn, Turn>();
  const indexes = new Map(
    turns.flatMap(({ start }, index) => [start?.key, start?.id].map((id) => [id, index] as const)).reverse(),
  );
  const isStreamed = ({ start }: Turn): boolean => channels.get(start?.key ?? "") === "acp";
  const sameTime = (from: number, lesser: Turn): number =>
    turns.findIndex(
      (turn, index) =>
        index >= from && (isStreamed(lesser) ? holds(lesser, turn) : isStreamed(turn) && holds(turn, lesser)),
    );
  let next = 0;
  let paired: number | undefined;
  for (const [rank, lesser] of lesserTurns.entries()) {
    if (!lesser.start) continue;
    const { key, id = key } = lesser.start;
    const follows = isFollowUp(lesser.start) && paired === rank - 1;
    const index =
      indexes.get(key) ??
      indexes.get(id) ??
      (follows ? next : (samePrompt(turns, next, lesser.start) ?? sameTime(next, lesser)));
    const turn = turns[index];
    if (!turn || pairs.has(turn)) continue;
    pairs.set(turn, lesser);
    next = index + 1;
    paired = rank;
  }
  return pairs;
}

/** The index of the turn with this prompt that is nearest in time. Order decides only where a time is missing. */
function samePrompt(
  turns: readonly Turn[],
  from: number,
  { prompt, at }: Observed<"turn-started">,
): number | undefined {
  const alike = turns.flatMap(({ start }, index) =>
    index >= from && prompt !== undefined && start?.prompt === prompt ? { index, gap: gapBetween(start.at, at) } : [],
  );
  const near = alike.filter(({ gap }) => gap !== null && gap <= SAME_PROMPT_MS);
  const [nearest] = sortedBy(near, ({ gap, index }) => [gap ?? 0, index]);
  return (nearest ?? alike.find(({ gap }) => gap === null))?.index;
}

/** A stream sees a prompt before the harness does and its end after, however the harness then words that prompt. */
function holds(streamed: Turn, other: Turn): boolean {
  const sentAt = streamed.start?.at ?? null;
  const at = other.start?.at ?? null;
  if (sentAt === null || at === null || isUnprompted(other)) return false;
  return at >= sentAt && at <= (streamed.facts.findLast(isTimedEnd)?.at ?? sentAt + SAME_PROMPT_MS);
}

/** A time on the minute may have lost its seconds, so it stands for all of that minute. */
function gapBetween(a: number | null, b: number | null): number | null {
  if (a === null || b === null) return null;
  const early = Math.min(a, b);
  const late = Math.max(a, b);
  return Math.max(0, late - early - (early % MINUTE_MS === 0 ? MINUTE_MS - 1 : 0));
}

/** The turn's facts, with the lesser channel's typed commands if it has none. */
function withCommands({ start, facts }: Turn, lesser: Turn): readonly Observation[] {
  if (!start || facts.some(isTyped)) return facts;
  // A hook may name the command only when it ends, but it was typed with the prompt.
  const commands = lesser.facts
    .filter(isTyped)
    .map((fact, index) => ({ ...fact, key: index === 0 ? start.key : fact.key, at: start.at }));
  return [start, ...commands, ...facts.slice(1)];
}

/** A transcript can lag behind the hooks in mid-turn, and a brake must count every door. */
function doorsAhead({ facts }: Turn, lesser: Turn): Observation[] {
  if (facts.some(({ type }) => type === "turn-ended")) return [];
  const isDoor = (fact: Observation): boolean => fact.type === "command-invoked" && !isTyped(fact);
  const inBetter = withoutRefusedCalls(facts, lesser.facts).filter(isDoor);
  const inLesser = lesser.facts.filter(isDoor);
  const isBehind = inBetter.every((door, index) => callKindOf(door) === callKindOf(inLesser[index] ?? door));
  return isBehind ? inLesser.slice(inBetter.length) : [];
}

const operationsIn = (facts: readonly Observation[]) =>
  groupBy(
    facts.filter((fact) => fact.type === "operation-done"),
    ({ operation }) => operation,
  );

/** A transcript with no results cannot say how a check ended, or which pull request was opened. */
function withResults(facts: readonly Observation[], lesser: readonly Observation[]): readonly Observation[] {
  if (facts.some(({ type }) => type === "tool-ended")) return facts;
  const inLesser = operationsIn(lesser);
  return facts.map((fact) => {
    const fuller = fact.type === "operation-done" ? inLesser.get(fact.operation)?.shift() : undefined;
    return fuller ? { ...fuller, key: fact.key, at: fact.at, line: fact.line } : fact;
  });
}

/** Hooks that show no prompt pair with no turn. Their results fit only where both channels saw as many of a kind. */
function withUnpromptedResults(facts: readonly Observation[], lesser: readonly Observation[]): readonly Observation[] {
  if (lesser.some(({ type }) => type === "turn-started")) return facts;
  const inBetter = operationsIn(facts);
  const fitting = [...operationsIn(lesser)].filter(([kind, all]) => inBetter.get(kind)?.length === all.length);
  return withResults(
    facts,
    fitting.flatMap(([, all]) => all),
  );
}

/** A compaction that a person asks for comes between turns, so an end that follows it is not the turn's. */
function endFrom({ facts }: Turn, lesser: Turn): Observation | undefined {
  if (facts.some(isTimedEnd)) return undefined;
  const cut = lesser.facts.findIndex((fact) => fact.type === "context-compacted" && fact.trigger === "manual");
  const isEnd = ({ type }: Observation): boolean => type === "turn-ended";
  const timed = lesser.facts.slice(0, Math.max(0, cut)).findLast(isTimedEnd) ?? lesser.facts.findLast(isTimedEnd);
  return timed ?? (facts.some(isEnd) ? undefined : lesser.facts.findLast(isEnd));
}

function startFrom(start: Observed<"turn-started">, lesser: Observed<"turn-started"> | null): Observation {
  const { type, key, at, line, prompt } = start;
  return lesser && isFollowUp(lesser) ? { type, key, at, line, prompt, origin: "notice" } : start;
}

/** Fills a turn's missing commands, requests, models, end and times from the lesser channel. */
function filled(turn: Turn, lesser: Turn | undefined): readonly Observation[] {
  if (!lesser) return turn.facts;
  const end = endFrom(turn, lesser);
  const startsAt = turn.start?.at ?? null;
  const hasTimes = turn.facts.some(({ at }) => at !== null && at !== startsAt);
  const facts = [
    ...withoutRefusedCalls(withResults(withCommands(turn, lesser), lesser.facts), lesser.facts),
    ...doorsAhead(turn, lesser),
  ]
    .filter(({ type }) => !end || type !== "turn-ended")
    .map((fact) => (fact.type === "turn-started" ? startFrom(fact, lesser.start) : fact))
    .map((fact) => (!hasTimes && fact.key === turn.start?.key ? { ...fact, at: lesser.start?.at ?? fact.at } : fact));
  const closing = facts.findLastIndex(({ type }) => type !== "turn-ended" && type !== "question-asked") + 1;
  const requests = facts.some(isRequest) ? [] : lesser.facts.filter(isRequest);
  const models = lesser.facts.filter(isModelUse);
  return [...facts.slice(0, closing), ...models, ...requests, ...facts.slice(closing), ...(end ? [end] : [])];
}
