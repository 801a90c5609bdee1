// Reads one chat of the editor, from where the last reading stopped.
import {
  asObject,
  asObjects,
  asText,
  asTime,
  excerpt,
  fingerprint,
  type Host,
  type JsonObject,
  jsonText,
  type Observation,
  type Report,
} from "@escouade/engine/adapter";
import { matcherFor } from "../commands.ts";
import { modelNamed, modelUsed } from "../models.ts";
import type { Store } from "./store.ts";
import { toolCallIn } from "./tool-call.ts";
import { endingOf, factsOf, type Message, PERSON, textOf } from "./turn.ts";
import type { Workspaces } from "./workspaces.ts";

/** How far a chat was read. Every chat has one in the position, so it is kept small. */
export interface Progress {
  /** How many messages will not change again, and a fingerprint of the last one's id. */
  readonly count: number;
  readonly last: string;
  /** The fingerprint of the title. */
  readonly title: string;
  /** The fingerprint of the last reading's facts, so that a turn which stands still is not reported again. */
  readonly reported: string;
  /** Whether a folder has been reported. */
  readonly isPlaced: boolean;
  /** Whether messages may change while the chat's own record does not. */
  readonly isOpen: boolean;
}

export interface Editor {
  readonly store: Store;
  readonly workspaces: Workspaces;
  readonly host: Host;
  readonly report: Report;
}

const short = (text: unknown): string => fingerprint(asText(text) ?? "").slice(0, 8);

/** The oldest builds keep the messages in the chat's own record. */
function headersOf({ fullConversationHeadersOnly: headers, conversation }: JsonObject): readonly JsonObject[] {
  return asObjects(headers).length > 0 ? asObjects(headers) : asObjects(conversation);
}

/** The messages from a rank on. The last ones may be listed before they are saved, and are left for later. */
function messagesFrom(start: number, id: string, headers: readonly JsonObject[], editor: Editor): Message[] {
  let saved = 0;
  const messages = headers.slice(start).map((header, index) => {
    const line = start + index + 1;
    const name = asText(header.bubbleId) ?? String(line);
    const stored = editor.store.message(id, name);
    if (stored === undefined) editor.report.lose("damaged", line);
    if (stored !== null || header.text !== undefined) saved = index + 1;
    return { key: `${id}:${name}`, line, record: { ...header, ...stored } };
  });
  return messages.slice(0, saved);
}

/**
 * A fork copies messages, and may give them new ids. So a message is known by its time, its rank and its prompt,
 * which the fork shares with its original, and counts once.
 */
function withSharedKeys(turn: readonly Message[]): Message[] {
  const prompt = turn[0] && textOf(turn[0]);
  return turn.map((message) => {
    const at = asTime(message.record.createdAt);
    return at === undefined ? message : { ...message, key: `${at}:${message.line}:${short(prompt)}` };
  });
}

function turnsIn(messages: readonly Message[]): Message[][] {
  const turns: Message[][] = [];
  for (const message of messages)
    if (message.record.type === PERSON || turns.length === 0) turns.push([message]);
    else turns.at(-1)?.push(message);
  return turns;
}

/** A chat that is at work is saved as `aborted`, so that word ends no turn. */
function hasFinished({ status, generatingBubbleIds: generating }: JsonObject, turn: readonly Message[]): boolean {
  const isResting = status === undefined || status === "completed" || status === "none";
  const last = turn.at(-1)?.record;
  if (!isResting || (Array.isArray(generating) && generating.length > 0) || last?.type === PERSON) return false;
  return status === "completed" || turn.some((one) => one.record === last && textOf(one) !== "");
}

/** In a turn under way, the last message may still grow, and a call may still get its result. */
function settledIn(turn: readonly Message[]): number {
  const running = turn.findIndex(({ record }) => {
    const call = toolCallIn(record);
    return call !== undefined && call.outcome === undefined;
  });
  return (turn[running]?.line ?? turn.at(-1)?.line ?? 1) - 1;
}

/** The chat names only the model that is selected now, which says nothing of earlier turns. */
function selectedFor(turn: readonly Message[], { modelConfig }: JsonObject): Observation[] {
  const [opening] = turn;
  if (!opening || turn.some(({ record }) => asObject(record.modelInfo)?.modelName)) return [];
  return modelUsed({ key: opening.key, line: opening.line, at: null }, modelNamed(asObject(modelConfig)?.modelName));
}

export function readChat(id: string, chat: JsonObject, before: Progress | undefined, editor: Editor): Progress {
  const { host, report, workspaces } = editor;
  const headers = headersOf(chat);
  // After a rewind the chat is read anew. What was undone stays counted, and what is read twice has the same keys.
  const known = before && short(headers[before.count - 1]?.bubbleId) === before.last ? before.count : 0;
  const lastPrompt = headers.findLastIndex(({ type }, index) => type === PERSON && index < known);
  const messages = messagesFrom(Math.max(0, lastPrompt), id, headers, editor);
  let cwd = workspaces.ofChat(chat);
  for (const { record } of messages) cwd ??= workspaces.ofMessage(record);
  const { parentComposerId, subagentTypeName } = asObject(chat.subagentInfo) ?? {};
  const parent = asText(parentComposerId);
  const context = { cwd, match: matcherFor(host, cwd), isSubagent: parent !== undefined };
  const place = { key: id, at: asTime(chat.createdAt) ?? null, line: 0 };

  const facts: Observation[] = [];
  const first = known === 0 ? messages[0] : undefined;
  if (first || (cwd !== undefined && known > 0 && !before?.isPlaced))
    facts.push({ type: "session-seen", ...place, cwd, task: first && fingerprint(textOf(first)) });
  const turns = parent ? turnsIn(messages) : turnsIn(messages).map(withSharedKeys);
  const isWhole = (messages.at(-1)?.line ?? 0) === headers.length;
  const lastTurn = turns.at(-1);
  const open = lastTurn && !(isWhole && hasFinished(chat, lastTurn)) ? lastTurn : undefined;
  for (const turn of turns) {
    const opening = turn[0] as Message;
    for (const message of turn.filter(({ line }) => line > known)) {
      facts.push(...factsOf(message, opening, context));
      const by = message.record.type === PERSON ? "person" : "agent";
      if (!parent) host.overhear?.({ session: id, line: message.line, by, text: textOf(message) });
    }
    if (turn === lastTurn && opening.line > known) facts.push(...selectedFor(turn, chat));
    if (turn !== open) facts.push(...endingOf(turn));
  }
  const title = lastTurn && excerpt(asText(chat.name));
  if (title && short(title) !== before?.title)
    facts.push({ type: "session-titled", key: `${id}:${short(title)}`, at: null, line: 0, title, by: "harness" });

  const reported = short(jsonText(facts));
  if (reported !== before?.reported) {
    for (const fact of facts) report.observe(id, fact);
    const role = excerpt(asText(subagentTypeName));
    if (parent && first) report.observe(parent, { type: "subagent-started", ...place, agent: id, role });
  }
  const count = Math.max(known, open ? settledIn(open) : (messages.at(-1)?.line ?? 0));
  return {
    count,
    last: short(headers[count - 1]?.bubbleId),
    title: short(title),
    reported,
    isPlaced: cwd !== undefined && lastTurn !== undefined,
    isOpen: open !== undefined || !isWhole,
  };
}
