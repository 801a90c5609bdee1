// Hook payloads. Their turn, call and response ids are the rollout's, so the two channels share keys.

import {
  asCount,
  asksQuestion,
  asObject,
  asText,
  excerpt,
  fingerprint,
  type HookCall,
  type Host,
  type JsonObject,
  type Observation,
  operationsDone,
  operationsOfCall,
  parseObject,
  type Reporter,
  shellFacts,
} from "@escouade/engine/adapter";
import { skillsAround } from "./folders.ts";
import { outputText } from "./rollout/output.ts";
import type { Place } from "./rollout/state.ts";
import { turnKey, unpromptedKey } from "./rollout/turns.ts";
import { mentionsIn, skillKey, skillReadBy } from "./skills.ts";
import { requestKey, requestMark, usageOf } from "./tokens.ts";
import { commandText, PATCH, QUESTION, roleOf, SHELL, SPAWN, toolName } from "./tools.ts";
import { factsOfTyped, handOverIn } from "./typed-prompt.ts";
import { distinctWrites } from "./writes.ts";

/** The key of a payload's place is the turn's id. */
type Reader = (payload: JsonObject, place: Place, host: Host) => Observation[];

/**
 * No payload has both a launch's id and its sub-agent's, and the sub-agent's have no prompt. With the role in the
 * prompt's place, the launches of a role are paired in order with the sub-agents of that role.
 */
const pairing = (role: string): string => fingerprint(`role ${role}`);

/** No payload says which skills were loaded, and `$user` may be a variable, so a file on disk must confirm a name. */
function skillsNamedIn(text: string, cwd: string | undefined, place: Place, host: Host): Observation[] {
  let skills: ReadonlySet<string> | undefined;
  return mentionsIn(text)
    .flatMap(({ name, args, opensPrompt, isPicked }) => {
      if (isPicked || (skills ??= skillsAround(host, cwd)).has(name)) return [{ name, args }];
      // A name that opens the prompt may still be a door, whose skill is kept in some other place.
      return opensPrompt ? [{ name }] : [];
    })
    .map((skill, rank) => {
      const key = skillKey(place.key, rank);
      return { type: "command-invoked", ...place, key, ...skill, by: "person", guessed: true };
    });
}

const readPrompt: Reader = (payload, place, host) => {
  const text = asText(payload.prompt) ?? "";
  const prompt = text ? fingerprint(text) : undefined;
  if (place.agent) return [{ type: "turn-started", ...place, origin: "parent", prompt }];
  const start: Observation = { type: "turn-started", ...place, origin: "person", prompt, ...factsOfTyped(text) };
  const facts = [start, ...skillsNamedIn(text, asText(payload.cwd), place, host)];
  // `permission_mode` never says `plan`, so this is all that hooks show of plan mode.
  const handOver = handOverIn(text);
  return handOver ? [...facts, { type: "planning-ended", ...place, ...handOver }] : facts;
};

const readRequest: Reader = (payload, place) => {
  const attempt = `${asText(payload.request_id) ?? `${place.key}:${place.at}`}:${asCount(payload.attempt_number) ?? 1}`;
  const usage = usageOf(payload.token_usage);
  const model = asText(payload.model) ?? null;
  if (usage) {
    const response = asText(payload.response_id);
    const turn = turnKey(place.agent ?? asText(payload.session_id) ?? "", place.key);
    const key = response === undefined ? attempt : requestKey(response, requestMark(turn, usage));
    return [{ type: "request-made", ...place, key, model, ...usage }];
  }
  if (payload.status !== "failed") return [];
  const error = asText(payload.error);
  const message = asText(asObject(parseObject(error ?? "")?.error)?.message) ?? error;
  return [{ type: "request-failed", ...place, key: attempt, error: excerpt(message) }];
};

const readCall: Reader = (payload, turn) => {
  const key = asText(payload.tool_use_id);
  const tool = toolName(asText(payload.tool_name) ?? "");
  if (!key || !tool) return [];
  const place = { ...turn, key };
  const command = tool === SHELL ? commandText(asObject(payload.tool_input)?.command) : undefined;
  const called: Observation = { type: "tool-called", ...place, tool, ...shellFacts(command) };
  return tool === QUESTION ? [called, { type: "question-asked", ...place, call: key }] : [called];
};

const readPermission: Reader = (payload, place) => {
  const tool = excerpt(toolName(asText(payload.tool_name) ?? ""));
  return [{ type: "permission-asked", ...place, key: `${place.key}:${place.at}`, tool }];
};

const readResult: Reader = (payload, turn) => {
  const key = asText(payload.tool_use_id);
  if (!key) return [];
  const place = { ...turn, key };
  const tool = toolName(asText(payload.tool_name) ?? "");
  const response = asText(payload.tool_response) ?? "";
  const input = asObject(payload.tool_input) ?? {};
  const command = tool === SHELL ? commandText(input.command) : undefined;
  const { content, isError } = asObject(payload.tool_response) ?? {};
  const ending = { ...place, failed: isError === true, output: response || outputText(content) };
  const done = operationsDone(operationsOfCall(tool, input, command), ending);
  // A shell's response is its bare output, which does not say how the command ended.
  if (tool === SHELL) {
    const name = skillReadBy(command ?? "");
    const wasRead = name !== undefined && !/^.*SKILL\.md.*No such file/.test(response);
    return wasRead ? [{ type: "command-invoked", ...place, name, by: "agent" }, ...done] : done;
  }
  if (tool === PATCH && /^(?:Exit code: [^0]|apply_patch verification failed)/.test(response))
    return [{ type: "tool-ended", ...place, outcome: "failed" }];
  return [{ type: "tool-ended", ...place, outcome: "ok" }, ...done, ...effectsOf(tool, payload, place)];
};

function effectsOf(tool: string, payload: JsonObject, place: Place): Observation[] {
  const input = asObject(payload.tool_input) ?? {};
  if (tool === QUESTION) return [{ type: "question-answered", ...place }];
  if (tool === PATCH) {
    const writes = distinctWrites(asText(input.command) ?? "", asText(payload.cwd));
    return writes.map((write) => ({ type: "file-written", ...place, key: `${place.key}:${write.path}`, ...write }));
  }
  if (tool !== SPAWN) return [];
  const response = asObject(payload.tool_response) ?? parseObject(asText(payload.tool_response) ?? "");
  if (!response) return [];
  const role = roleOf(input);
  const child = asText(response.agent_id);
  const launch: Observation = { type: "subagent-launched", ...place, role, task: pairing(role) };
  return child ? [launch, { type: "work-started", ...place, child, background: true }] : [launch];
}

const readSubagentStart: Reader = (payload, place) => {
  if (!place.agent) return [];
  const role = roleOf(payload);
  return [
    { type: "subagent-started", ...place, key: place.agent, role, task: pairing(role) },
    { type: "turn-started", ...place, origin: "parent" },
  ];
};

const readStop: Reader = (payload, turn) => {
  // A turn that a hook sent back to work stops more than once.
  const place = payload.stop_hook_active === true ? { ...turn, key: `${turn.key}:${turn.at}` } : turn;
  const end: Observation = { type: "turn-ended", ...place, outcome: "done" };
  return asksQuestion(asText(payload.last_assistant_message) ?? "")
    ? [{ type: "question-asked", ...place }, end]
    : [end];
};

const readCompactionStart: Reader = ({ trigger }, place) =>
  trigger === "manual" ? [{ type: "turn-started", ...place, key: unpromptedKey(place.key), origin: "notice" }] : [];

const readCompaction: Reader = (payload, place) => {
  const trigger = payload.trigger === "manual" || payload.trigger === "auto" ? payload.trigger : undefined;
  const compacted: Observation = { type: "context-compacted", ...place, key: `${place.key}:${place.at}`, trigger };
  return trigger === "manual" ? [compacted, { type: "turn-ended", ...place, outcome: "done" }] : [compacted];
};

const READERS: ReadonlyMap<string, Reader> = new Map([
  ["UserPromptSubmit", readPrompt],
  ["PostModelRequest", readRequest],
  ["PreToolUse", readCall],
  ["PermissionRequest", readPermission],
  ["PostToolUse", readResult],
  ["SubagentStart", readSubagentStart],
  ["SubagentStop", (payload, place, host) => (place.agent ? readStop(payload, place, host) : [])],
  ["PreCompact", readCompactionStart],
  ["PostCompact", readCompaction],
  ["Stop", readStop],
  ["Interrupt", (_, place) => [{ type: "turn-ended", ...place, outcome: "interrupted" }]],
  ["SessionEnd", (_, place) => [{ type: "session-ended", ...place }]],
]);

export const EVENTS = ["SessionStart", ...READERS.keys()];

export const eventOf = ({ payload, event }: HookCall): string => asText(payload.hook_event_name) ?? event ?? "";

export function placeOf({ payload, at }: HookCall, session: string): Place {
  const thread = asText(payload.agent_id) ?? asText(payload.thread_id);
  const agent = thread === session ? undefined : thread;
  return { key: asText(payload.turn_id) ?? `${session}:${at}`, at, line: 0, agent };
}

export function readHook(call: HookCall, report: Reporter, host: Host): void {
  const { payload } = call;
  const session = asText(payload.session_id);
  if (session === undefined) return;
  // The ACP bridge has an agent's title written in a thread of its own, which is kept nowhere.
  if (payload.transcript_path === null && host.env.ESCOUADE_AGENT_ID) return;
  const name = eventOf(call);
  const place = placeOf(call, session);
  if (place.agent === undefined && (name === "SessionStart" || name === "UserPromptSubmit"))
    report.observe(session, { type: "session-seen", ...place, key: session, cwd: asText(payload.cwd) });
  for (const fact of READERS.get(name)?.(payload, place, host) ?? []) report.observe(session, fact);
}
