// Reads a chat. An edit can change any part of it, so the whole file is parsed, and only changed turns are reported.
import {
  asAmount,
  asObject,
  asText,
  asTime,
  excerpt,
  fingerprint,
  type Json,
  type JsonObject,
  jsonText,
  type Observation,
  type Overhear,
  type Piece,
  Report,
} from "@escouade/engine/adapter";
import { callsOf } from "./calls.ts";
import { loadChat } from "./chat-file.ts";
import { type LoggedRequest, loggedRequests } from "./debug-log.ts";
import { chatIdOfPath, foldersOfChat } from "./folders.ts";
import { requestsInChat, requestsInLog } from "./tokens.ts";
import { editedFiles, factsOfCalls } from "./tools.ts";
import { type Turn, turnsOf } from "./turn.ts";
import { closingOf, openingOf, promptIn, replyIn } from "./turn-facts.ts";

/** A turn's end is worked out from two clocks, which can differ by this much. */
const SLACK_MS = 2000;

/** What was reported of a turn. */
interface Mark {
  readonly key: string;
  readonly facts: string;
  readonly isOver: boolean;
  /** Where its tokens came from. Requests stay counted once reported, so another source would count them again. */
  readonly source: "log" | "chat" | undefined;
}

interface Position {
  readonly marks: readonly Mark[];
  readonly hadLosses: boolean;
}

/** The logged requests of each turn. Those between turns are of a turn that was undone, and has left the file. */
function byTurn(turns: readonly Turn[], logged: readonly LoggedRequest[]): LoggedRequest[][] {
  const lists = turns.map((): LoggedRequest[] => []);
  let index = -1;
  for (const request of logged) {
    while (index + 1 < turns.length && (turns[index + 1]?.at ?? 0) <= request.sentAt) index++;
    const { at = null, endedAt = null } = turns[index] ?? {};
    if (at !== null && (endedAt === null || request.sentAt <= endedAt + SLACK_MS)) lists[index]?.push(request);
  }
  return lists;
}

/** Each turn's own credits, else the rise in the chat's running total. */
function creditsOf(turns: readonly Turn[]): number[] {
  let spent = 0;
  return turns.map(({ request }) => {
    const rise = Math.max(0, (asAmount(request.sessionCopilotCredits) ?? 0) - spent);
    const credits = asAmount(request.copilotCredits) ?? Math.round(rise * 1e9) / 1e9;
    spent += credits;
    return credits;
  });
}

/** Where each turn worked. In a workspace of several folders, only its edits tell. */
function foldersOf(turns: readonly Turn[], folders: readonly string[]): (string | undefined)[] {
  let [current] = folders;
  return turns.map((turn) => {
    const [file = ""] = editedFiles(turn);
    current = folders.find((folder) => file.startsWith(folder) && /[\\/]/.test(file.charAt(folder.length))) ?? current;
    return current;
  });
}

/** `logged` is undefined for a chat with no log. */
function workOf(turn: Turn, logged: readonly LoggedRequest[] | undefined, before: Mark | undefined, cwd?: string) {
  const calls = callsOf(turn);
  const isOver = turn.outcome !== undefined;
  const count = logged?.length ?? 0;
  // A log's only request has the key of the chat's figure, and replaces it.
  const isLogged = before?.source === "log" || count > (before?.source === "chat" ? 1 : 0) || (!isOver && !!logged);
  const fromLog = logged && count > 0 ? requestsInLog(turn, logged, calls) : [];
  const requests = isLogged ? fromLog : requestsInChat(turn);
  // Until a turn is over, its calls have no arguments, and a sub-agent's may have no launch.
  const facts = isOver
    ? [...requests, ...factsOfCalls(turn, calls, cwd)].sort((a, b) => (a.at ?? 0) - (b.at ?? 0))
    : requests.filter(({ agent }) => agent === undefined);
  const source: Mark["source"] = requests.length === 0 ? before?.source : isLogged ? "log" : "chat";
  return { facts, source, isLogGone: before?.source === "log" && count === 0 };
}

function factsOfChat(chat: JsonObject, session: string, turns: readonly Turn[], cwd?: string): Observation[] {
  const at = asTime(chat.creationDate) ?? turns[0]?.at ?? null;
  const version = asText(asObject(turns[0]?.request.agent)?.extensionVersion);
  const seen: Observation = { type: "session-seen", key: session, at, line: 0, cwd, version };
  const title = excerpt(asText(chat.customTitle) ?? asText(chat.computedTitle));
  if (title === undefined) return [seen];
  // One field holds both a model's title and a person's.
  const key = `${session}:${fingerprint(title)}`;
  return [seen, { type: "session-titled", key, at: null, line: 0, title, by: "harness" }];
}

export function* readChat(path: string, position: Json | null, overhear?: Overhear): Iterable<Piece> {
  const saved = position as Position | null;
  const { chat = {}, losses } = loadChat(path);
  const session = asText(chat.sessionId) ?? chatIdOfPath(path);
  const turns = turnsOf(chat, session);
  const folders = foldersOfChat(path);
  const logged = turns.length > 0 ? loggedRequests(path) : undefined;
  const logs = logged && byTurn(turns, logged);
  const credits = creditsOf(turns);
  const places = foldersOf(turns, folders);
  const marks = new Map(saved?.marks.map((mark) => [mark.key, mark]));

  const read = turns.map((turn, index) => {
    const { key, at, line } = turn;
    const before = marks.get(key);
    const folder = places[index];
    const work = workOf(turn, logs?.[index], before, folder);
    const hasMoved = folder !== (places[index - 1] ?? folders[0]);
    const facts: Observation[] = [
      ...openingOf(turn),
      ...(hasMoved ? [{ type: "place-changed" as const, key, at, line, folder, moved: true as const }] : []),
      ...work.facts,
      ...closingOf(turn, credits[index] ?? 0, work.facts.at(-1)?.at ?? at),
    ];
    const mark = { key, facts: fingerprint(jsonText(facts)), isOver: turn.outcome !== undefined, source: work.source };
    const isNew = mark.facts !== before?.facts && !(work.isLogGone && before?.isOver);
    if (isNew) marks.set(key, mark);
    overhear?.({ session, line, by: "person", text: promptIn(turn) });
    overhear?.({ session, line, by: "agent", text: replyIn(turn) });
    return { facts, isNew, isRevised: isNew && before?.isOver === true };
  });

  // Facts that were added to a finished turn would come after its end, and losses would be counted again.
  const isRestart = saved !== null && (saved.hadLosses || read.some(({ isRevised }) => isRevised));
  const report = new Report();
  if (isRestart) report.restart();
  // The editor saves a chat as soon as it is opened, with nothing in it.
  const facts = [
    ...(turns.length > 0 ? factsOfChat(chat, session, turns, folders[0]) : []),
    ...read.flatMap((turn) => (turn.isNew || isRestart ? turn.facts : [])),
  ];
  for (const fact of facts) report.observe(session, fact);
  yield { ...report.piece({ marks: [...marks.values()], hadLosses: losses.length > 0 } satisfies Position), losses };
}
