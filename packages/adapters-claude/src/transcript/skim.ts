// Most of a transcript's bytes are tool output and request logs, which hold no fact. This recognises such lines by
// the exact way Claude Code writes their two ends. A line written in any other way is parsed, so it only costs time.
import { type JsonObject, parseObject } from "@escouade/engine/adapter";
import type { State } from "./state.ts";
import { needsDetails } from "./tools.ts";

const HEAD_BYTES = 360;
const TAIL_BYTES = 700;
/** Below this, parsing a result is as quick as skimming it. */
const MIN_RESULT_BYTES = 1800;

const ID = "[\\w-]+";
const CHAINED = `^\\{"parentUuid":(?:null|"${ID}"),"isSidechain":(?:false,(?:"promptId":"${ID}",)?|true,(?:"promptId":"${ID}",)?"agentId":"(${ID})",)`;
const LOG = /^\{"type":"(?:api-request[\w-]*|file-history-[\w-]+|last-prompt|queue-operation|progress)",/;
const ATTACHMENT = new RegExp(`${CHAINED}"attachment":\\{"type":"(?!queued_command")\\w+"`);
const RESULT = new RegExp(
  `${CHAINED}"type":"user","message":\\{"role":"user","content":\\[\\{"tool_use_id":"(${ID})","type":"tool_result","content":"`,
);
const AFTER_OUTPUT = new RegExp(
  `^"(?:,"is_error":false)?\\}\\]\\},"uuid":"(${ID})","timestamp":"([\\w:.-]+)","toolUseResult":`,
);
const AFTER_DETAILS = ',"sourceToolAssistantUUID":"';
const NEXT_RECORD = Buffer.from('{"parentUuid":');

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const CLOSING_BRACE = 0x7d;

export function skim(line: Uint8Array, start: number, end: number, state: State): JsonObject | null | undefined {
  const bytes = line as Buffer;
  if (!state.located || bytes[end - 1] !== CLOSING_BRACE) return undefined;
  const head = bytes.toString("latin1", start, Math.min(end, start + HEAD_BYTES));
  if (LOG.test(head) || ATTACHMENT.test(head)) {
    // After a crash, the next record can follow half of this one on the same line.
    return bytes.subarray(start + 1, end).includes(NEXT_RECORD) ? undefined : null;
  }
  const result = end - start < MIN_RESULT_BYTES ? null : RESULT.exec(head);
  if (!result) return undefined;
  const [{ length }, agentId, id] = result;
  const call = state.calls.find((open) => open.id === id);
  if (!call || needsDetails(call.tool)) return undefined;

  const outputEnd = closingQuote(bytes, start + length, end);
  const middle =
    outputEnd < 0 ? null : AFTER_OUTPUT.exec(bytes.toString("latin1", outputEnd, Math.min(end, outputEnd + 160)));
  if (!middle) return undefined;
  const tail = bytes.toString("utf8", Math.max(outputEnd, end - TAIL_BYTES), end);
  const detailsEnd = tail.lastIndexOf(AFTER_DETAILS);
  const rest = detailsEnd < 0 ? undefined : parseObject(`{${tail.slice(detailsEnd + 1)}`);
  if (rest?.sessionId !== state.session) return undefined;
  return Object.assign(rest, {
    type: "user",
    isSidechain: agentId !== undefined,
    agentId,
    uuid: middle[1],
    timestamp: middle[2],
    message: { content: [{ type: "tool_result", tool_use_id: id }] },
  });
}

/** Where the JSON string that starts at `from` ends, or -1. */
function closingQuote(bytes: Buffer, from: number, end: number): number {
  for (let index = from; index < end; index++) {
    const byte = bytes[index];
    if (byte === QUOTE) return index;
    if (byte === BACKSLASH) index++;
  }
  return -1;
}
