// What a plugin is handed in OpenCode 1: a hook's `{ input, output }`, or a bus event's `{ type, properties }`.

import type { DefinitionFolder, HookCall, Host, JsonObject, Observation, Reporter } from "@escouade/engine/adapter";
import { asksQuestion, asObject, asObjects, asText, asTime, excerpt } from "@escouade/engine/adapter";
import { type Config, configSeenFrom } from "./config/config.ts";
import { commandMatcher, isRecognisable } from "./config/templates.ts";
import { definitionsSeenFrom, isDefinedIn } from "./definitions.ts";
import { readHook2, rootOf } from "./hooks-2.ts";
import type { Place } from "./records/place.ts";
import { argumentsOf, isPlanning, turnFacts } from "./records/prompt.ts";
import { compactionFacts, completionOf, endFacts, isSummary } from "./records/reply.ts";
import { sessionOf, sessionSeen, sessionTitled } from "./records/session.ts";
import { callFacts, callOf, resultFacts, stopsTurn } from "./records/tool.ts";
import { hasUsage, request } from "./records/usage.ts";

const ID_CLOCK = /^msg_([\da-f]{9})[\da-f]{3}[\da-zA-Z]{14}$/;
const CLOCK_PERIOD = 2 ** 36;
const CLOCK_SLACK_MS = 20;

interface HookContext {
  readonly session: string;
  readonly at: number;
  /** The folders of commands and skills that the hook can see. */
  definitions(): readonly DefinitionFolder[];
  config(cwd?: string): Config;
}

type Handler = (body: JsonObject, context: HookContext) => Observation[];

/** A fork announces its copies like new messages. Their ids hold the clock's low bits, and are later than their times. */
function isCopy(messageId: string, time: number | undefined): boolean {
  const clock = ID_CLOCK.exec(messageId)?.[1];
  if (clock === undefined || time === undefined) return false;
  const lead = (Number.parseInt(clock, 16) - (time % CLOCK_PERIOD) + CLOCK_PERIOD) % CLOCK_PERIOD;
  return lead > CLOCK_SLACK_MS && lead < CLOCK_PERIOD / 2;
}

const isRecognisedInPrompt = (name: string, folders: readonly DefinitionFolder[], { commands }: Config): boolean =>
  isDefinedIn(folders, name) || commands.some((command) => command.name === name && isRecognisable(command));

const onSession: Handler = (body, { session: id, at }) => {
  const info = asObject(body.info);
  if (!info) return [];
  const session = sessionOf(id, info);
  const title = sessionTitled({ ...session, updated: session.updated ?? at });
  return title ? [sessionSeen(session), title] : [sessionSeen(session)];
};

// `command.execute.before` names a command, but shares no id with the prompt that follows it. So a command whose file
// is in sight is recognised in its prompt, and any other is reported when it ends.
const onPrompt: Handler = (body, { at, definitions, config }) => {
  const message = asObject(body.message);
  const key = asText(message?.id);
  if (key === undefined) return [];
  const folders = definitions();
  const configured = config();
  const match = commandMatcher(folders, configured.commands);
  const place = { key, at: asTime(asObject(message?.time)?.created) ?? at, line: 0 };
  const facts = turnFacts(asObjects(body.parts), place, match).filter(
    (fact) => fact.type !== "command-invoked" || isRecognisedInPrompt(fact.name, folders, configured),
  );
  return facts.length > 0 && isPlanning(message) ? [...facts, { type: "planning-started", ...place }] : facts;
};

const onCommandEnd: Handler = (body, { at, definitions, config }) => {
  const name = excerpt(asText(body.name));
  const message = asText(body.messageID);
  if (name === undefined || message === undefined || isRecognisedInPrompt(name, definitions(), config())) return [];
  const place = { key: `${message}:command`, at, line: 0 };
  return [
    { type: "command-invoked", ...place, name, args: argumentsOf(asText(body.arguments)), by: "person" },
    { type: "turn-ended", ...place, outcome: "done" },
  ];
};

const onMessage: Handler = (body, { session, at, config }) => {
  const message = asObject(body.info);
  const key = asText(message?.id);
  const created = asTime(asObject(message?.time)?.created);
  if (message?.role !== "assistant" || key === undefined || isCopy(key, created)) return [];
  const place = { key, at: created ?? at, line: 0 };
  const cwd = asText(asObject(message.path)?.cwd);
  const portOf = (provider: string) => config(cwd).loopbackPorts.get(provider);
  const facts: Observation[] = hasUsage(message) ? [request(message, message, place, portOf)] : [];
  const completed = completionOf(message);
  // A prompt's payload has no folder, but the reply that opens straight after it does.
  if (completed === undefined)
    return facts.length === 0 && cwd ? [{ type: "session-seen", ...place, key: session, cwd }] : facts;
  const end = { ...place, at: completed };
  return [...facts, ...(isSummary(message) ? compactionFacts(message, end) : []), ...endFacts(message, end)];
};

function partFacts(part: JsonObject, place: Place): Observation[] {
  const call = callOf(part);
  if (!call) {
    const end = part.type === "text" && !part.synthetic ? asTime(asObject(part.time)?.end) : undefined;
    const asks = end !== undefined && !isCopy(place.key, end) && asksQuestion(asText(part.text) ?? "");
    return asks ? [{ type: "question-asked", ...place, key: asText(part.id) ?? place.key, at: end }] : [];
  }
  if (isCopy(place.key, call.start)) return [];
  const facts = [...callFacts(call, place), ...resultFacts(call, place, undefined)];
  return stopsTurn(call) ? [...facts, { type: "turn-ended", ...place, outcome: "interrupted" }] : facts;
}

const MUST_FOLLOW_REQUEST = new Set([
  "command-invoked",
  "file-written",
  "operation-done",
  "subagent-launched",
  "question-asked",
  "turn-ended",
]);

const onPart: Handler = (body, { at }) => {
  const part = asObject(body.part);
  const key = asText(part?.messageID);
  if (!part || key === undefined) return [];
  const place = { key, at: asTime(body.time) ?? at, line: 0 };
  const facts = partFacts(part, place);
  const call = callOf(part);
  // A typed subtask calls its tool without asking a model.
  const isSubtask = call?.tool === "task" && call.input.command !== undefined;
  const needsRequest = facts.some(({ type }) => MUST_FOLLOW_REQUEST.has(type));
  // Usage comes after the tools have run. The request takes its place now, in the step that made it, and grows later.
  return needsRequest && !isSubtask ? [request({}, {}, { ...place, at: facts[0]?.at ?? place.at }), ...facts] : facts;
};

const onStatus: Handler = (body, { session, at }) => {
  const status = asObject(body.status);
  if (status?.type !== "retry") return [];
  const key = `${session}:retry:${asTime(status.next) ?? at}`;
  return [{ type: "request-failed", key, at, line: 0, error: excerpt(asText(status.message)) }];
};

/** The reply names the question, not the call. A refusal shows in the call's own part. */
const onPermission: Handler = (body, { at }) => {
  const key = asText(body.requestID) ?? asText(body.permissionID);
  const reply = body.reply ?? body.response;
  const granted = reply === "once" || reply === "always";
  return key !== undefined && granted ? [{ type: "permission-answered", key, at, line: 0, granted }] : [];
};

const onPermissionAsked: Handler = (body, { session, at }) => {
  const key = asText(body.id) ?? `${session}:${at}`;
  const tool = excerpt(asText(body.permission));
  return [{ type: "permission-asked", key, at, line: 0, tool }];
};

const HANDLERS = new Map<string | undefined, Handler>([
  ["session.created", onSession],
  ["session.updated", onSession],
  ["session.deleted", (_, { session, at }) => [{ type: "session-ended", key: `${session}:${at}`, at, line: 0 }]],
  ["session.status", onStatus],
  ["chat.message", onPrompt],
  ["command.executed", onCommandEnd],
  ["message.updated", onMessage],
  ["message.part.updated", onPart],
  ["permission.asked", onPermissionAsked],
  ["permission.replied", onPermission],
]);

/** A plugin runs inside OpenCode, so its hook starts in the session's folder unless the plugin names another. */
export const folderOf = (payload: JsonObject): string => asText(payload.directory) ?? process.cwd();

function readHook1({ payload, event, at }: HookCall, report: Reporter, host: Host): void {
  const handler = HANDLERS.get(asText(payload.type) ?? event);
  const body = asObject(payload.properties) ?? asObject(payload.output);
  if (!handler || !body) return;
  const record = asObject(body.info) ?? asObject(body.part) ?? asObject(body.message);
  const session = asText(body.sessionID) ?? asText(record?.sessionID) ?? asText(record?.id);
  if (session === undefined) return;
  const definitions = () => definitionsSeenFrom(host, folderOf(payload));
  const config = (cwd = folderOf(payload)) => configSeenFrom(host, cwd);
  for (const fact of handler(body, { session, at, definitions, config })) report.observe(session, fact);
}

export function readHook(call: HookCall, report: Reporter, host: Host): void {
  const root = rootOf(call.payload);
  if (root === undefined) readHook1(call, report, host);
  else readHook2(call, root, report, host);
}
