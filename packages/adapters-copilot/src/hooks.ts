// Hook payloads: the CLI's own, those that it gives to hooks written for Claude Code, and VS Code's.
import {
  asObject,
  asText,
  asTime,
  excerpt,
  fingerprint,
  type HookCall,
  isWakeUp,
  type Json,
  jsonText,
  type Observation,
  operationsDone,
  operationsOfCall,
  promptFacts,
  type Reporter,
} from "@escouade/engine/adapter";
import {
  argumentsOf,
  exitCodeIn,
  factsOfApproval,
  factsOfCall,
  isQuestion,
  type Place,
  shellOf,
  skillFacts,
  titleOf,
} from "./calls.ts";
import { factsOfPrompt } from "./editor/typed-prompt.ts";
import { promptOf, skillExpandedIn } from "./typed-skill.ts";
import { factsOfWrites, writesOf } from "./writes.ts";

const OWN_TOOL_NAMES: ReadonlyMap<string, string> = new Map([
  ["Agent", "task"],
  ["Task", "task"],
  ["AskUserQuestion", "ask_user"],
  ["Bash", "bash"],
  ["Edit", "edit"],
  ["Read", "view"],
  ["Skill", "skill"],
  ["Write", "create"],
]);

/** In VS Code, a sub-agent may send the id of the call that launched it as its session. */
const CALL_ID = /^(?:toolu|call)_/;

export interface Hook {
  /** Takes a name in camel case, and finds it in snake case too. */
  field(name: string): Json | undefined;
  /** The event's name, in lower case. */
  readonly event: string;
  readonly isFromEditor: boolean;
  readonly session: string;
  /** The session's or sub-agent's id. */
  readonly owner: string;
  readonly place: Place;
}

const fieldIn = (object: unknown, name: string): Json | undefined =>
  asObject(object)?.[name] ?? asObject(object)?.[name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)];

function sessionStart({ field, place }: Hook): Observation[] {
  return place.agent === undefined ? [{ type: "session-seen", ...place, cwd: asText(field("cwd")) }] : [];
}

export const isNotice = (text = ""): boolean => text.startsWith("<system_notification>") || isWakeUp(text);

function prompt(hook: Hook): Observation[] {
  const { field, place } = hook;
  const text = asText(field("prompt")) ?? "";
  if (place.agent !== undefined) {
    const role = excerpt(asText(field("agentType")));
    return [
      { type: "subagent-started", ...place, key: place.agent, role, task: fingerprint(text) },
      { type: "turn-started", ...place, origin: "parent", prompt: fingerprint(text) },
    ];
  }
  const skill = skillExpandedIn(text);
  if (hook.isFromEditor && !skill && !isNotice(text)) return [...sessionStart(hook), ...factsOfPrompt({ text }, place)];
  const origin = isNotice(text) ? "notice" : "person";
  const facts = sessionStart(hook);
  const kind = origin === "person" ? promptFacts(skill?.args ?? text) : {};
  facts.push({ type: "turn-started", ...place, origin, prompt: skill ? promptOf(skill) : fingerprint(text), ...kind });
  if (skill)
    facts.push({ type: "command-invoked", ...place, name: skill.name, args: excerpt(skill.args), by: "person" });
  return facts;
}

/** Calls have no id. Parallel ones share their time, and repeated ones their arguments, so the key takes both. */
export function callOf({ field, owner, place }: Hook) {
  const name = asText(field("toolName"));
  if (name === undefined) return undefined;
  const tool = OWN_TOOL_NAMES.get(name) ?? name;
  const args = argumentsOf(field("toolArgs") ?? field("toolInput"));
  const mark = fingerprint(tool + jsonText(args));
  // A question has to find its answer, which comes at another time.
  return { tool, args, place: { ...place, key: `${isQuestion(tool) ? owner : place.key}:${mark}` } };
}

function beforeTool(hook: Hook): Observation[] {
  const call = callOf(hook);
  if (!call) return [];
  const facts = factsOfCall(call.tool, call.args, call.place);
  if (isQuestion(call.tool)) facts.push({ type: "question-asked", ...call.place, call: call.place.key });
  return facts;
}

function afterTool(hook: Hook): Observation[] {
  const call = callOf(hook);
  if (!call || (fieldIn(hook.field("toolResult"), "resultType") ?? "success") !== "success") return [];
  const { tool, args, place } = call;
  const output = asText(fieldIn(hook.field("toolResult"), "textResultForLlm") ?? hook.field("toolResponse")) ?? "";
  if (isQuestion(tool))
    return [{ type: "question-answered", ...place }, ...factsOfApproval(tool, output, titleOf(tool, args), place)];
  const operations = operationsOfCall(tool, args, shellOf(tool, args));
  return [
    ...operationsDone(operations, { ...place, failed: Boolean(exitCodeIn(output)), output }),
    ...skillFacts(tool, args, place),
    ...factsOfWrites(writesOf(tool, args, asText(hook.field("cwd"))), place),
  ];
}

/** `permissionRequest` also fires for a tool that is allowed already, so only this shows a wait. */
function notification({ field, place }: Hook): Observation[] {
  return field("notificationType") === "permission_prompt" ? [{ type: "permission-asked", ...place }] : [];
}

function sessionEnd({ place }: Hook): Observation[] {
  return place.agent === undefined ? [{ type: "session-ended", ...place }] : [];
}

const stop = ({ place }: Hook): Observation[] => [{ type: "turn-ended", ...place, outcome: "done" }];

function error({ field, place }: Hook): Observation[] {
  if (field("errorContext") !== "model_call") return [];
  return [{ type: "request-failed", ...place, error: excerpt(asText(asObject(field("error"))?.message)) }];
}

function compaction({ field, place }: Hook): Observation[] {
  return [{ type: "context-compacted", ...place, trigger: field("trigger") === "manual" ? "manual" : "auto" }];
}

/** Readers by the event's name in lower case. `subagentStart` and `subagentStop` add nothing to a sub-agent's hooks. */
const READERS: ReadonlyMap<string, (hook: Hook) => Observation[]> = new Map([
  ["sessionstart", sessionStart],
  ["userpromptsubmitted", prompt],
  ["userpromptsubmit", prompt],
  ["pretooluse", beforeTool],
  ["posttooluse", afterTool],
  ["agentstop", stop],
  ["stop", stop],
  ["erroroccurred", error],
  ["precompact", compaction],
  ["notification", notification],
  ["sessionend", sessionEnd],
]);

/** The CLI names a prompt's or a call's event only to hooks written for Claude Code, and gives no call an id. */
function isFromEditor(field: Hook["field"], event = ""): boolean {
  if (field("hookEventName") === undefined) return false;
  const isInEditorFolder = /copilot-chat[\\/]/i.test(asText(field("transcriptPath")) ?? "");
  return /^[a-z]/.test(event) || isInEditorFolder || field("toolUseId") !== undefined;
}

export function hookOf({ payload, event, at: calledAt }: HookCall): Hook | undefined {
  const field = (name: string): Json | undefined => fieldIn(payload, name);
  const id = asText(field("sessionId"));
  if (id === undefined) return undefined;
  const agent = asText(field("agentId"));
  const at = asTime(payload.timestamp) ?? calledAt;
  const owner = agent ?? id;
  return {
    field,
    event: (asText(field("hookEventName")) ?? event ?? "").toLowerCase(),
    isFromEditor: isFromEditor(field, event),
    // A nested sub-agent names only its own parent, which the engine knows as a sub-agent of the session.
    session: agent === id ? (asText(field("parentAgentId")) ?? id) : id,
    owner,
    place: { key: `${owner}:${at}`, at, line: 0, agent },
  };
}

export function readHook(call: HookCall, report: Reporter): void {
  const hook = hookOf(call);
  if (!hook || (hook.isFromEditor && CALL_ID.test(hook.session))) return;
  for (const fact of READERS.get(hook.event)?.(hook) ?? []) report.observe(hook.session, fact);
}
