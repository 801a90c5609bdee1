// Most of a transcript's bytes are tool output and request logs, and most of its keys are of no use here. This
// recognises the commonest lines by the exact way that Claude Code writes their two ends, and takes only what counts.
// A line written in any other way, or with a key that is not listed, is parsed whole: that only costs time.
import { isLongCall, type JsonObject, mayDeclarePhase, parseObject } from "@escouade/engine/adapter";
import { CLOSING_BRACE, closingQuote, isOneObject } from "./json-bytes.ts";
import type { OpenCall, State } from "./state.ts";
import { needsDetails } from "./tools.ts";

const HEAD_BYTES = 480;
const RESULT_TAIL_BYTES = 640;
const REPLY_TAIL_BYTES = 1500;

const ID = '"([\\w.:-]+)"';
/** A path in ASCII and with no escape, so that it needs no decoding. */
const PATH = '"([ !#-[\\]-~]+)"';
const PLAIN = '(?:"[^"\\\\]*"|\\d+|true|false|null)';
/** Any number of these keys, which the reader never looks at once it knows the session's folder. */
const ignored = (keys: string): string => `(?:,"(?:${keys})":${PLAIN})*`;

const CHAINED = `^\\{"parentUuid":${PLAIN},"isSidechain":(?:false${ignored("promptId")}|true${ignored("promptId")},"agentId":${ID}),`;
const CLOSING = `${ignored("effort|perTurnEffort|madeBy|session_id|userType|entrypoint|cwd")},"sessionId":${ID}${ignored("version|gitBranch|slug")}\\}$`;

const LOG = /^\{"type":"(?:api-request[\w-]*|file-history-[\w-]+|last-prompt)",/;
const ATTACHMENT = new RegExp(`${CHAINED}"attachment":\\{"type":"(?!queued_command")\\w+"`);
const CALL_START = new RegExp(
  `^\\{"type":"call-started"${ignored("sessionId|agentId")},"timestamp":${ID},"toolUseId":${ID},`,
);
const NEXT_RECORD = Buffer.from('{"parentUuid":');

const RESULT = new RegExp(
  `${CHAINED}"type":"user","message":\\{"role":"user","content":\\[\\{"tool_use_id":${ID},"type":"tool_result","content":"`,
);
const AFTER_OUTPUT = new RegExp(`^"(?:,"is_error":false)?\\}\\]\\},"uuid":${ID},"timestamp":${ID},"toolUseResult":`);
const WRITTEN = new RegExp(`^\\{(?:"type":"\\w+",)?"filePath":${PATH},"(?:content|oldString)":`);
const AFTER_DETAILS = ',"sourceToolAssistantUUID":';
const RESULT_TAIL = new RegExp(
  `${ignored("sourceToolAssistantUUID|toolResultScreened")}(?:,"permissionDecision":\\{"decision":"accept","source":"config"${ignored("reasonType")}\\})?${CLOSING}`,
  "y",
);

const REPLY = new RegExp(
  `${CHAINED}"message":\\{"id":${ID},"type":"message","role":"assistant","model":${ID},"content":\\[`,
);
const REQUEST_ID = /,"requestId":"([^"]*)"/;
const AFTER_CONTENT = '],"stop_reason":';
const REPLY_TAIL = new RegExp(
  [
    '\\],"stop_reason":(?:null|"(\\w+)"),"stop_sequence":null,"usage":\\{',
    '"input_tokens":(\\d+),"cache_creation_input_tokens":(\\d+),"cache_read_input_tokens":(\\d+),"output_tokens":(\\d+),',
    '(?:"output_tokens_details":\\{"thinking_tokens":\\d+\\},)?',
    '"server_tool_use":\\{"web_search_requests":0,"web_fetch_requests":\\d+\\},"service_tier":"\\w*",',
    '"cache_creation":\\{"ephemeral_1h_input_tokens":(\\d+),"ephemeral_5m_input_tokens":\\d+\\},',
    `"inference_geo":"(?:|global|not_available)","iterations":\\[\\],"speed":"standard"${ignored("fallback_credit")}\\}${ignored("stop_details")}\\}`,
    ignored(
      "apiBlockIndex|request(?:Id|Ref|edModel)|promptCacheRequested|attribution\\w+|toolInputStreamMs|thinking\\w+",
    ),
    `,"type":"assistant","uuid":${ID},"timestamp":${ID}${CLOSING}`,
  ].join(""),
  "y",
);

/** The blocks whose bulk holds no fact: thoughts, searches, and what is written to a file. */
const BULKY_BLOCK = new RegExp(
  `\\{"type":"(?:thinking",|tool_use","id":${ID},"name":"(?:(Read|Grep|Glob)"|(Write|Edit)","input":\\{(?:"replace_all":\\w+,)?"file_path":${PATH}))`,
  "y",
);

export function skim(line: Uint8Array, start: number, end: number, state: State): JsonObject | null | undefined {
  const bytes = line as Buffer;
  if (!state.located || state.undecided || bytes[end - 1] !== CLOSING_BRACE) return undefined;
  const head = bytes.toString("latin1", start, Math.min(end, start + HEAD_BYTES));
  const reply = REPLY.exec(head);
  if (reply) return skimReply(bytes, start + reply[0].length, end, reply, state);
  const result = RESULT.exec(head);
  if (result) return skimResult(bytes, start + result[0].length, end, result, state);

  const callStart = CALL_START.exec(head);
  if (!callStart && !LOG.test(head) && !ATTACHMENT.test(head)) return undefined;
  // After a crash, the next record can follow half of this one on the same line.
  if (bytes.subarray(start + 1, end).includes(NEXT_RECORD)) return undefined;
  return callStart && { type: "call-started", timestamp: callStart[1], toolUseId: callStart[2] };
}

/** Matches the end of a line, from a mark on. */
function tailOf(bytes: Buffer, from: number, end: number, mark: string, pattern: RegExp): RegExpExecArray | null {
  const tail = bytes.toString("latin1", from, end);
  pattern.lastIndex = tail.indexOf(mark);
  return pattern.lastIndex < 0 ? null : pattern.exec(tail);
}

function skimReply(
  bytes: Buffer,
  from: number,
  end: number,
  head: RegExpExecArray,
  state: State,
): JsonObject | undefined {
  const tail = tailOf(bytes, Math.max(from, end - REPLY_TAIL_BYTES), end, AFTER_CONTENT, REPLY_TAIL);
  const isHere = tail?.[9] === state.session && isInPlace(tail[0], state);
  const block = isHere ? blockOf(bytes, from, end - tail[0].length, head) : undefined;
  if (!tail || !block) return undefined;
  const usage = {
    input_tokens: Number(tail[2]),
    cache_creation_input_tokens: Number(tail[3]),
    cache_read_input_tokens: Number(tail[4]),
    output_tokens: Number(tail[5]),
    cache_creation: { ephemeral_1h_input_tokens: Number(tail[6]) },
  };
  const message = { id: head[2], model: head[3], content: [block], stop_reason: tail[1], usage };
  return recordOf("assistant", head[1], tail[7], tail[8], message, undefined, REQUEST_ID.exec(tail[0])?.[1]);
}

/** Whether a reply has the folder and the branch that were reported last. */
const isInPlace = (tail: string, { folder, branch }: State): boolean =>
  tail.includes(`"cwd":"${folder}"`) && tail.includes(`"gitBranch":"${branch || "HEAD"}"`) && branch !== null;

function blockOf(bytes: Buffer, from: number, end: number, head: RegExpExecArray): JsonObject | undefined {
  BULKY_BLOCK.lastIndex = head[0].length;
  const bulky = BULKY_BLOCK.exec(head.input);
  if (!bulky || mayDeclarePhase(bulky[4] ?? "") || !isOneObject(bytes, from, end))
    return parseObject(bytes.toString("utf8", from, end));
  return {
    type: bulky[1] ? "tool_use" : "thinking",
    id: bulky[1],
    name: bulky[2] ?? bulky[3],
    input: { file_path: bulky[4] },
  };
}

type Text = string | undefined;

/** Every skimmed record has one shape, which keeps the code that reads them fast. */
function recordOf(
  type: string,
  agentId: Text,
  uuid: Text,
  timestamp: Text,
  message: JsonObject,
  filePath: Text,
  requestId?: Text,
): JsonObject {
  return {
    type,
    isSidechain: agentId !== undefined,
    agentId,
    uuid,
    timestamp,
    requestId,
    message,
    toolUseResult: { filePath },
  };
}

function skimResult(
  bytes: Buffer,
  from: number,
  end: number,
  head: RegExpExecArray,
  state: State,
): JsonObject | undefined {
  const id = head[2];
  const call = state.calls.find((open) => open.id === id);
  const outputEnd = call && isPlain(call) ? closingQuote(bytes, from, end) : -1;
  if (outputEnd < 0) return undefined;
  const after = bytes.toString("latin1", outputEnd, Math.min(end, outputEnd + (call?.write ? 500 : 140)));
  const middle = AFTER_OUTPUT.exec(after);
  if (!middle || (call && isLongCall(call.at, Date.parse(middle[2] ?? "")))) return undefined;
  const filePath = call?.write && WRITTEN.exec(after.slice(middle[0].length))?.[1];
  if (call?.write && filePath === undefined) return undefined;
  const tail = tailOf(bytes, Math.max(outputEnd, end - RESULT_TAIL_BYTES), end, AFTER_DETAILS, RESULT_TAIL);
  if (tail?.[1] !== state.session) return undefined;
  const message = { content: [{ type: "tool_result", tool_use_id: id }] };
  return recordOf("user", head[1], middle[1], middle[2], message, filePath);
}

/** Whether a call's result can add only that it worked, and for a write, where. */
const isPlain = ({ tool, write, isBackground, operations }: OpenCall): boolean =>
  !isBackground && !operations && (write ? write.phase === undefined : !needsDetails(tool));
