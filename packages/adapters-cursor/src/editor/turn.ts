// The facts in one turn's messages, which the editor calls bubbles.
import {
  absolutePath,
  asksQuestion,
  asObject,
  asObjects,
  asText,
  asTime,
  excerpt,
  isBilled,
  type JsonObject,
  type Observation,
  operationsDone,
  TokenCounts,
} from "@escouade/engine/adapter";
import { type Matcher, typedTurn } from "../commands.ts";
import { modelNamed, modelUsed } from "../models.ts";
import { callFacts, isQuestion, operationsOf, operationsRefused, type Place, skillFacts, writesOf } from "../tools.ts";
import { type ToolCall, toolCallIn } from "./tool-call.ts";

export const PERSON = 1;

export interface Message {
  readonly key: string;
  /** Its rank in the chat, from 1. */
  readonly line: number;
  readonly record: JsonObject;
}

export interface TurnContext {
  readonly cwd: string | undefined;
  readonly match: Matcher;
  readonly isSubagent: boolean;
}

const startOf = ({ key, line, record }: Message): Place => ({ key, line, at: asTime(record.createdAt) ?? null });

function endOf(message: Message): Place {
  const { completedAtMs, createdAt, timingInfo } = message.record;
  return { ...startOf(message), at: asTime(completedAtMs ?? createdAt ?? asObject(timingInfo)?.clientEndTime) ?? null };
}

export const textOf = ({ record }: Message): string => asText(record.text)?.trim() ?? "";

const modelOf = ({ record }: Message) => modelNamed(asObject(record.modelInfo)?.modelName);

function promptedBy(message: Message, { match, isSubagent }: TurnContext): Observation[] {
  const { requestId, images, context, isSimulatedMsg } = message.record;
  const place = startOf(message);
  const { cursorCommands, selectedImages } = asObject(context) ?? {};
  const prompt = {
    query: textOf(message),
    attached: asObjects(cursorCommands).flatMap(({ name }) => asText(name)?.replace(/\.md$/, "") ?? []),
    hasImage: asObjects(images).length + asObjects(selectedImages).length > 0,
    isSimulated: isSimulatedMsg === true,
  };
  const facts: Observation[] = isSubagent
    ? [{ type: "turn-started", ...place, origin: "parent" }]
    : typedTurn(place, prompt, match);
  return facts.map((fact) => (fact.type === "turn-started" ? { ...fact, id: asText(requestId), primary: true } : fact));
}

function resultOf(call: ToolCall, place: Place, cwd: string | undefined): Observation[] {
  const { outcome, output, error } = call;
  if (outcome === undefined) return [];
  const ended: Observation = { type: "tool-ended", ...place, outcome, error: excerpt(error) };
  if (outcome === "denied") return [ended, ...operationsRefused(call, place)];
  const done = operationsDone(operationsOf(call), { ...place, failed: outcome === "failed", output });
  if (outcome === "failed") return [ended, ...done];
  const writes = writesOf(call).map((write, index): Observation => {
    const path = absolutePath(write.path, cwd);
    return { type: "file-written", ...place, key: `${place.key}:${index}`, ...write, path };
  });
  const answers: Observation[] = isQuestion(call.tool) ? [{ type: "question-answered", ...place }] : [];
  return [ended, ...done, ...writes, ...answers, ...skillFacts(place, call)];
}

/** Old builds put a turn's tokens on its last message, and do not say how many came from the cache. */
function usageIn(message: Message): Observation[] {
  const { inputTokens, outputTokens } = asObject(message.record.tokenCount) ?? {};
  const counts = new TokenCounts();
  const tokens = { input: counts.count(inputTokens), output: counts.count(outputTokens), cacheRead: 0, cacheWrite: 0 };
  const usage = { tokens, unreadable: counts.unreadable };
  if (!isBilled(usage)) return [];
  return [{ type: "request-made", ...endOf(message), model: null, ...modelOf(message), ...usage, wholeTurn: true }];
}

/** `opening` is the first message of the turn. */
export function factsOf(message: Message, opening: Message, context: TurnContext): Observation[] {
  const model = modelUsed({ ...startOf(message), key: opening.key }, modelOf(message));
  if (message.record.type === PERSON) return [...promptedBy(message, context), ...model];
  const call = toolCallIn(message.record);
  const work = call ? [...callFacts(startOf(message), call), ...resultOf(call, endOf(message), context.cwd)] : [];
  return [...model, ...work, ...usageIn(message)];
}

/** The end of a turn that is over. After a tool call the agent always has more to say, unless it waits for an answer. */
export function endingOf(messages: readonly Message[]): Observation[] {
  const [first] = messages;
  const last = messages.findLast((one) => textOf(one) || one.record.errorDetails || toolCallIn(one.record)) ?? first;
  if (!first || !last) return [];
  const startedAt = startOf(first).at ?? Number.POSITIVE_INFINITY;
  const endedAt = messages.reduce((latest, one) => Math.max(latest, endOf(one).at ?? 0), 0);
  // Some builds give all of a turn's messages one time, which says nothing of how long it took.
  const place = { ...startOf(last), at: endedAt > startedAt ? endedAt : null };
  const error = asObject(last.record.errorDetails);
  if (error)
    return [
      { type: "request-failed", ...place, error: excerpt(asText(error.message)) },
      { type: "turn-ended", ...place, outcome: "failed" },
    ];
  const tool = toolCallIn(last.record)?.tool;
  const isHandedOver = last.record.type !== PERSON && (tool === undefined || tool === "CreatePlan" || isQuestion(tool));
  const ended: Observation = { type: "turn-ended", ...place, outcome: isHandedOver ? "done" : "interrupted" };
  const isAsking = isHandedOver && tool === undefined && asksQuestion(textOf(last));
  return isAsking ? [{ type: "question-asked", ...place }, ended] : [ended];
}
