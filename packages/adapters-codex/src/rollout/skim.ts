// Most of a rollout's bytes are instructions, reasoning and tool output. This recognises such lines by the exact way
// that Codex begins them, and takes only what counts. Any other line is parsed whole: that only costs time.
import {
  asTime,
  isLongCall,
  type JsonObject,
  type Operation,
  operationsOfCall,
  parseObject,
} from "@escouade/engine/adapter";
import { commandText, SHELL } from "../tools.ts";
import { EVENTS, ITEMS, RECORDS, RESPONSE_ITEMS } from "./records.ts";
import type { State } from "./state.ts";

const HEAD_BYTES = 360;
const TAIL_BYTES = 80;
const CLOSING_BRACE = 0x7d;

const ENVELOPE = /^\{"timestamp":"([\w:.+-]+)",(?:"ordinal":\d+,)?"type":"(\w+)","payload":\{(?:"type":"(\w+)",)?/;
const ID = '(?:"id":"[\\w-]+",)?';
const ROLE = new RegExp(`${ID}"role":"(\\w+)"`, "y");
const SCRIPT = new RegExp(`${ID}"status":"completed","call_id":"([\\w-]+)","name":"exec","input":"`, "y");
const SUCCESS =
  "(Script completed)|(?:Chunk ID: \\w+\\\\n)?(?:Wall time: [\\w. ]+\\\\n)?(?:Process exited with code|Exit code:) 0\\\\n";
const OUTPUT = new RegExp(
  `${ID}"call_id":"([\\w-]+)","output":((?:\\[\\{"type":"input_text","text":)?"(?:${SUCCESS}))?`,
  "y",
);
const ITEM = /"thread_id":"[\w-]+","turn_id":"[\w-]+","item":\{"type":"(\w+)"/y;
const TIMES = /\},"started_at_ms":(\d+),"completed_at_ms":(\d+)\}\}$/;

// A quote inside a string is escaped, so the marks with quotes are never found in text.
const NEXT_RECORD = Buffer.from('{"timestamp":"');
const SKILL_FILE = Buffer.from("SKILL.md");
const INJECTED = Buffer.from("<s");
const COMPLETED = Buffer.from(',"status":"completed",');
const ESCAPE = Buffer.from("\\u00");
/** What is read of a command's item. Codex writes them all before its status. */
const COMMAND_KEYS = ["id", "command", "parsed_cmd", "source"];

/** An escape can spell any letter. */
const mayHold = (line: Buffer, text: Buffer): boolean => line.includes(text) || line.includes(ESCAPE);

/** A check needs no output, since all that counts is whether it failed. */
const needsOutput = (operations: readonly Operation[] = []): boolean =>
  operations.some(({ operation }) => operation !== "check");

type Skimmed = JsonObject | null | undefined;

function matchAt(pattern: RegExp, envelope: RegExpExecArray): RegExpExecArray | null {
  pattern.lastIndex = envelope[0].length;
  return pattern.exec(envelope.input);
}

export function skim(buffer: Uint8Array, start: number, end: number, state: State): Skimmed {
  const bytes = buffer as Buffer;
  if (state.thread === "" || bytes[end - 1] !== CLOSING_BRACE) return undefined;
  const envelope = ENVELOPE.exec(bytes.toString("latin1", start, Math.min(end, start + HEAD_BYTES)));
  if (!envelope) return undefined;
  const type = envelope[2] ?? "";
  if (state.copy && type !== "response_item") return undefined;
  const line = bytes.subarray(start, end);
  const payload = state.copy ? null : payloadOf(line, envelope, state);
  // After a crash, the next record can follow half of this one on the same line.
  if (payload === undefined || line.includes(NEXT_RECORD, 1)) return undefined;
  return payload && { timestamp: envelope[1], type, payload };
}

function payloadOf(line: Buffer, envelope: RegExpExecArray, state: State): Skimmed {
  const type = envelope[2] ?? "";
  const kind = envelope[3] ?? "";
  if (type === "response_item") return RESPONSE_ITEMS.get(kind) === null ? null : responseItemOf(line, envelope, state);
  if (kind === "item_completed") return itemOf(line, envelope, state);
  if (type === "compacted") return {};
  return (type === "event_msg" ? EVENTS.get(kind) : RECORDS.get(type)) === null ? null : undefined;
}

function responseItemOf(line: Buffer, envelope: RegExpExecArray, state: State): Skimmed {
  const type = envelope[3];
  if (type === "message") {
    const role = matchAt(ROLE, envelope)?.[1];
    return role === undefined || (role === "user" && mayHold(line, INJECTED)) ? undefined : null;
  }
  if (type === "custom_tool_call") {
    const id = matchAt(SCRIPT, envelope)?.[1];
    return id === undefined || mayHold(line, SKILL_FILE) ? undefined : { type, call_id: id, name: "exec" };
  }
  const output =
    type === "function_call_output" || type === "custom_tool_call_output" ? matchAt(OUTPUT, envelope) : null;
  if (!output) return undefined;
  const call = state.calls.find(({ id }) => id === output[1]);
  if (!call) return null;
  if (needsOutput(call.operations) || isLongCall(call.at, asTime(envelope[1]) ?? null)) return undefined;
  return output[2] === undefined ? undefined : { type, call_id: output[1], output: output[3] ?? "Exit code: 0" };
}

function itemOf(line: Buffer, envelope: RegExpExecArray, state: State): Skimmed {
  const found = matchAt(ITEM, envelope);
  const type = found?.[1] ?? "";
  if (ITEMS.get(type) === null) return null;
  if (type === "AgentMessage") return state.turn?.isMarked && !state.inheritsTotal ? null : undefined;
  if (!found || type !== "CommandExecution") return undefined;
  // For most commands that worked, all that counts comes before the output.
  const cut = line.indexOf(COMPLETED);
  const times = cut < 0 ? null : TIMES.exec(line.toString("latin1", line.length - TAIL_BYTES));
  const from = envelope[0].length + found[0].indexOf("{");
  const item = times && parseObject(`${line.toString("utf8", from, cut)}}`);
  if (!times || !item || !COMMAND_KEYS.every((key) => key in item)) return undefined;
  const started_at_ms = asTime(Number(times[1]));
  const completed_at_ms = asTime(Number(times[2]));
  if (!started_at_ms || !completed_at_ms || isLongCall(started_at_ms, completed_at_ms)) return undefined;
  if (needsOutput(operationsOfCall(SHELL, {}, commandText(item.command)))) return undefined;
  return { type: "item_completed", item, started_at_ms, completed_at_ms };
}
