// Hook payloads. Each field is picked by name, so that `user_email`, which they all carry, is never kept.
import {
  asAmount,
  asCount,
  asksQuestion,
  asObjects,
  asText,
  callTimed,
  excerpt,
  fingerprint,
  type HookCall,
  type Host,
  type JsonObject,
  jsonText,
  type Observation,
  type Observed,
  operationsDone,
  parseObject,
  type Reporter,
  TokenCounts,
} from "@escouade/engine/adapter";
import { matcherFor, typedTurn } from "./commands.ts";
import { modelOfHook, modelUsed } from "./models.ts";
import {
  type Call,
  callFacts,
  editOf,
  isQuestion,
  isReader,
  launch,
  objectIn,
  operationsOf,
  operationsRefused,
  type Place,
  skillFacts,
  unwrapped,
  writesOf,
} from "./tools.ts";

/** A thought's `generation_id` is its turn's, followed by the request's rank and a few letters. */
const REQUEST_SUFFIX = /-\d+-[a-z\d]{4}$/;

const isImagePath = (path: string): boolean => /\.(?:png|jpe?g|gif|webp)$/i.test(path);

const outcomeOf = ({ status }: JsonObject): Observed<"turn-ended">["outcome"] =>
  status === "aborted" ? "interrupted" : status === "error" ? "failed" : "done";

/** A call's id can have a line break in it. */
const callId = (value: unknown): string | undefined => asText(value)?.replace(/\s/g, " ");

export function folderOf(payload: JsonObject): string | undefined {
  const roots = payload.workspace_roots;
  const root = asText(Array.isArray(roots) ? roots[0] : undefined) ?? asText(payload.cwd);
  // The editor gives a Windows folder as the path of a URL.
  return root?.replace(/^\/(?=[A-Za-z]:\/)/, "");
}

function sessionSeen(place: Place, payload: JsonObject): Observed<"session-seen"> {
  return { type: "session-seen", ...place, cwd: folderOf(payload), version: excerpt(asText(payload.cursor_version)) };
}

/** A whole turn's tokens, as one request. */
function usage(place: Place, payload: JsonObject): Observation[] {
  if ((payload.input_tokens ?? null) === null || (payload.output_tokens ?? null) === null) return [];
  const counts = new TokenCounts();
  const prompt = counts.count(payload.input_tokens);
  const output = counts.count(payload.output_tokens);
  const cacheRead = counts.count(payload.cache_read_tokens);
  const cacheWrite = counts.count(payload.cache_write_tokens);
  const tokens = { input: Math.max(0, prompt - cacheRead - cacheWrite), output, cacheRead, cacheWrite };
  const { unreadable } = counts;
  return [
    { type: "request-made", ...place, model: null, ...modelOfHook(payload), tokens, unreadable, wholeTurn: true },
  ];
}

export function callIn(payload: JsonObject, at: Place["at"]): { call: Call; place: Place } | undefined {
  const id = callId(payload.tool_use_id);
  const tool = asText(payload.tool_name);
  if (id === undefined || tool === undefined) return undefined;
  const call = unwrapped({ tool, input: objectIn(payload.tool_input) });
  // An edit first reads its file, under its own id.
  return { call, place: { key: isReader(call.tool) ? `${id} read` : id, at, line: 0 } };
}

function toolFacts(event: string, turn: Place, payload: JsonObject): Observation[] {
  const found = callIn(payload, turn.at);
  if (!found) return [];
  const { call, place } = found;
  const { tool } = call;
  if (event === "preToolUse") return callFacts(place, call);

  // Other tools can spend their time waiting for a person.
  const timed = tool === "Shell" || tool.startsWith("MCP:") ? callTimed(asAmount(payload.duration), place) : [];
  const operations = operationsOf(call);
  if (event === "postToolUseFailure") {
    const error = asText(payload.error_message);
    // An edit's first read fails for every new file, and nothing has gone wrong.
    if (isReader(tool) && error?.startsWith("File not found")) return [];
    if (payload.failure_type === "permission_denied")
      return [{ type: "tool-ended", ...place, outcome: "denied" }, ...operationsRefused(call, place)];
    const done = operationsDone(operations, { ...place, failed: true, output: error });
    return [...timed, { type: "tool-ended", ...place, outcome: "failed", error: excerpt(error) }, ...done];
  }
  const text = asText(payload.tool_output) ?? "";
  const result = tool === "Shell" ? parseObject(text) : undefined;
  const failed = Boolean(result?.exitCode);
  const facts: Observation[] = [
    ...timed,
    { type: "tool-ended", ...place, outcome: failed ? "failed" : "ok" },
    ...operationsDone(operations, { ...place, failed, output: asText(result?.output ?? result?.stdout) ?? text }),
  ];
  if (isQuestion(tool)) facts.push({ type: "question-answered", ...place });
  // Other writes come with `afterFileEdit`, which has the replaced text too.
  if (tool === "Delete") for (const write of writesOf(call)) facts.push({ type: "file-written", ...place, ...write });
  return [...facts, ...skillFacts(place, call)];
}

function factsOf(event: string | undefined, session: string, { payload, at }: HookCall, host: Host): Observation[] {
  const generation = asText(payload.generation_id);
  const turn: Place = { key: generation ?? `${session}:${at}`, at, line: 0 };
  const subagent = callId(payload.subagent_id);
  // A sub-agent's hooks come under its own id. Nothing in them tells it from a chat that runs with `-p`.
  const maybeSeen = (): Observation => ({ ...sessionSeen({ ...turn, key: session }, payload), unconfirmed: true });
  switch (event) {
    case "sessionStart":
      return [sessionSeen({ ...turn, key: session }, payload)];
    case "sessionEnd":
      return [{ type: "session-ended", ...turn, key: `${session}:${at}` }];
    case "beforeSubmitPrompt": {
      const seen = sessionSeen({ ...turn, key: session }, payload);
      const hasImage = asObjects(payload.attachments).some(({ file_path }) => isImagePath(asText(file_path) ?? ""));
      const prompt = { query: asText(payload.prompt)?.trim() ?? "", attached: [], hasImage };
      return [seen, ...typedTurn(turn, prompt, matcherFor(host, seen.cwd))];
    }
    case "afterAgentThought": {
      const key = turn.key.replace(REQUEST_SUFFIX, "");
      return [...modelUsed({ ...turn, key }, modelOfHook(payload)), maybeSeen()];
    }
    case "preToolUse":
      return [...toolFacts(event, turn, payload), maybeSeen()];
    case "postToolUse":
    case "postToolUseFailure":
      return toolFacts(event, turn, payload);
    case "afterFileEdit": {
      const key = `${turn.key}:${fingerprint(jsonText([payload.file_path, payload.edits]))}`;
      return editOf(payload).map((write) => ({ type: "file-written", ...turn, key, ...write }));
    }
    case "subagentStart":
      return subagent ? [launch({ ...turn, key: subagent }, asText(payload.subagent_type), asText(payload.task))] : [];
    case "subagentStop":
      return subagent ? [{ type: "work-ended", ...turn, key: subagent, outcome: outcomeOf(payload) }] : [];
    case "preCompact": {
      const trigger = payload.trigger === "manual" || payload.trigger === "auto" ? payload.trigger : undefined;
      const tokensBefore = asCount(payload.context_tokens);
      return [{ type: "context-compacted", ...turn, key: `${session}:${at}`, trigger, tokensBefore }];
    }
    case "afterAgentResponse": {
      // `stop` repeats these tokens under the same key. Reported only there, they would look like work after the question.
      const facts = generation ? usage(turn, payload) : [];
      return asksQuestion(asText(payload.text) ?? "") ? [...facts, { type: "question-asked", ...turn }] : facts;
    }
    case "stop": {
      const followUp = asCount(payload.loop_count) ? true : undefined;
      // An interruption stops twice, `aborted` and then `error`. They share a key, so the first counts.
      return [...usage(turn, payload), { type: "turn-ended", ...turn, outcome: outcomeOf(payload), followUp }];
    }
    default:
      return [];
  }
}

export const eventOf = ({ payload, event }: HookCall): string | undefined => asText(payload.hook_event_name) ?? event;

export const sessionOf = (payload: JsonObject): string | undefined =>
  asText(payload.conversation_id) ?? asText(payload.session_id);

export function readHook(call: HookCall, report: Reporter, host: Host): void {
  const { payload } = call;
  const event = eventOf(call);
  const parent = event?.startsWith("subagent") ? asText(payload.parent_conversation_id) : undefined;
  const session = parent ?? sessionOf(payload);
  if (session === undefined) return;
  for (const fact of factsOf(event, session, call, host)) report.observe(session, fact);
}
