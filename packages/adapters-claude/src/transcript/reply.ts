// Which lines make one reply. Anthropic gives each reply its own id, but a relay may give one id to them all.
import { asText, type JsonObject } from "@escouade/engine/adapter";
import type { Line, Reply, Request } from "./state.ts";

/** The latest reply is remembered for this many agents of one file. */
const MAX_AGENTS = 50;
const CLOUD_ID = /^msg_(?:bdrk|vrtx)_01[\da-zA-Z]{22}$/;
const MESSAGE_ID = /^msg_01[\da-zA-Z]{22}$/;
const REQUEST_ID = /^req_01[\da-zA-Z]{22}$/;
/** An id that is shorter than this was never meant to be unique. */
const LONG_ID = 20;

type Marks = Pick<Reply, "id" | "requestId" | "stop">;

export const latestReply = ({ state, agent }: Line): Reply | undefined =>
  state.replies.findLast((reply) => reply.agent === agent);

const promptSize = ({ tokens }: Request): number => tokens.input + tokens.cacheRead + tokens.cacheWrite;

/** Notes a `user` line, which may stand between two replies or between two lines of one. */
export function noteInput(kind: NonNullable<Reply["since"]>, line: Line): void {
  const reply = latestReply(line);
  if (reply && reply.since !== "prompt") reply.since = kind;
}

/** Results can come between a reply's calls. The next request holds those results, so its prompt has another size. */
function goesOn(last: Reply, { id, requestId, stop }: Marks, request: Request): boolean {
  if (id !== last.id || (requestId && last.requestId && requestId !== last.requestId)) return false;
  if (last.since === undefined) return true;
  const before = promptSize(last.request);
  const now = promptSize(request);
  if (before > 0 && now > 0 && before !== now) return false;
  if (last.stop === undefined) return last.since === "other" || id.length >= LONG_ID;
  return last.since === "other" && stop === last.stop && request.tokens.output === last.request.tokens.output;
}

/** A copy keeps a line's uuid and its time, so either tells apart the replies that share an id. */
function keyOf({ id, requestId = "" }: Marks, last: Reply | undefined, { at, key }: Line): string {
  const isAnthropics = CLOUD_ID.test(id) || (MESSAGE_ID.test(id) && REQUEST_ID.test(requestId));
  if (isAnthropics && last?.id !== id) return id;
  if (last?.id === id && last.request.at === at && id.length >= LONG_ID) return last.request.key;
  return id.length >= LONG_ID && at !== null ? `${id}:${at}` : key;
}

/** The reply that a line begins or goes on with. `request` is that line's usage. */
export function replyOf(record: JsonObject, message: JsonObject, request: Request, line: Line): Reply {
  const { state, agent } = line;
  const requestId = asText(record.requestId);
  const marks = { id: asText(message.id) ?? requestId ?? line.key, requestId, stop: asText(message.stop_reason) };
  const last = latestReply(line);
  if (last && goesOn(last, marks, request)) return Object.assign(last, { stop: marks.stop, since: undefined });
  const reply: Reply = { ...marks, agent, request: { ...request, key: keyOf(marks, last, line) }, size: -1 };
  state.replies = [...state.replies.filter((one) => one !== last).slice(1 - MAX_AGENTS), reply];
  return reply;
}
