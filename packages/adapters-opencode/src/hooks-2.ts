// What the plugin sends from OpenCode 2: `{ version, root, directory, data }`, where `root` is the session that a
// sub-agent works for. Prompts, requests and calls get the keys that the history gives them.

import type { HookCall, Host, JsonObject, Observation, Reporter } from "@escouade/engine/adapter";
import { asksQuestion, asObject, asText, asTime, excerpt, fingerprint } from "@escouade/engine/adapter";
import { configSeenFrom } from "./config/config.ts";
import { commandMatcher } from "./config/templates.ts";
import { definitionsSeenFrom } from "./definitions.ts";
import type { Place } from "./records/place.ts";
import { isPlanning, promptText, turnFacts } from "./records/prompt.ts";
import { endFacts } from "./records/reply.ts";
import { errorOf, messageOf, partOf, promptPartsOf, withSkills } from "./records/row.ts";
import { sessionOf, sessionTitled } from "./records/session.ts";
import { callFacts, callOf, resultFacts } from "./records/tool.ts";
import { hasUsage, request } from "./records/usage.ts";

interface HookContext {
  /** Its key is that of the message, or else of the event. */
  readonly place: Place;
  readonly session: string;
  readonly cwd: string | undefined;
  readonly version: string | undefined;
  readonly host: Host;
}

type Handler = (data: JsonObject, context: HookContext) => Observation[];

/** The session of a payload from OpenCode 2. Undefined for one from OpenCode 1. */
export const rootOf = (payload: JsonObject): string | undefined => asText(payload.root);

const onPrompt: Handler = (data, { place, session, cwd, version, host }) => {
  const parts = promptPartsOf({ ...data, files: data.hasImage ? [{ mime: "image/*" }] : [] });
  const match = (text: string) =>
    commandMatcher(definitionsSeenFrom(host, cwd), configSeenFrom(host, cwd).commands)(text);
  const facts = turnFacts(parts, place, match);
  if (place.agent !== undefined) {
    const task = fingerprint(promptText(parts));
    return [
      { type: "subagent-started", ...place, key: place.agent, role: excerpt(asText(data.agent)), task },
      ...facts,
    ];
  }
  const seen: Observation = { type: "session-seen", ...place, key: session, cwd, version };
  const planning: Observation[] = isPlanning(data) ? [{ type: "planning-started", ...place }] : [];
  return [seen, ...withSkills(facts, data, place), ...planning];
};

const startOf = (data: JsonObject, place: Place): Place => ({ ...place, at: asTime(data.started) ?? place.at });

const onTool =
  (status: string): Handler =>
  (data, { place, cwd }) => {
    const { name = null, input = null, started = null } = asObject(data.call) ?? {};
    const item = { ...data, type: "tool", name, state: { ...data, status, input } };
    const call = callOf(partOf({ ...item, time: { created: started, completed: place.at } }, place.key));
    if (!call) return [];
    // Usage comes after the tools have run. The request takes its place now, in the step that made it, and grows later.
    const opening = request(messageOf(data), {}, startOf(data, place));
    return [opening, ...callFacts(call, place), ...resultFacts(call, place, cwd)];
  };

function requestFacts(data: JsonObject, place: Place, { host, cwd }: HookContext): Observation[] {
  const message = messageOf(data);
  const portOf = (provider: string) => configSeenFrom(host, cwd).loopbackPorts.get(provider);
  return hasUsage(message) ? [request(message, message, place, portOf)] : [];
}

const onStep: Handler = (data, context) => requestFacts(data, startOf(data, context.place), context);

const onDone: Handler = ({ reply }, { place }) => {
  const end: Observation = { type: "turn-ended", ...place, outcome: "done" };
  return asksQuestion(asText(reply) ?? "") ? [{ type: "question-asked", ...place }, end] : [end];
};

const onRenamed: Handler = ({ title = null }, { place, session }) => {
  const titled = sessionTitled(sessionOf(session, { title, time: { updated: place.at } }));
  return titled && place.agent === undefined ? [titled] : [];
};

const onRetry: Handler = ({ error, attempt }, { place }) => {
  const key = `${place.key}:retry:${attempt}`;
  return [{ type: "request-failed", ...place, key, error: excerpt(asText(asObject(error)?.message)) }];
};

const onPermissionAsked: Handler = ({ id, tool, action }, { place }) => [
  { type: "permission-asked", ...place, key: asText(id) ?? place.key, tool: excerpt(asText(tool ?? action)) },
];

/** A refusal shows in the call's own result. */
const onPermission: Handler = ({ requestID, reply }, { place }) =>
  reply === "once" || reply === "always"
    ? [{ type: "permission-answered", ...place, key: asText(requestID) ?? place.key, granted: true }]
    : [];

const HANDLERS = new Map<string | undefined, Handler>([
  ["prompt", onPrompt],
  ["woken", (_, { place }) => [{ type: "turn-started", ...place, origin: "notice" }]],
  ["session.tool.called", onTool("running")],
  ["session.tool.progress", onTool("running")],
  ["session.tool.success", onTool("completed")],
  ["session.tool.failed", onTool("error")],
  ["session.step.ended", onStep],
  ["session.step.failed", onStep],
  ["session.retry.scheduled", onRetry],
  ["session.execution.succeeded", onDone],
  ["session.execution.failed", ({ error }, { place }) => endFacts({ error: errorOf(asObject(error) ?? {}) }, place)],
  ["session.execution.interrupted", (_, { place }) => [{ type: "turn-ended", ...place, outcome: "interrupted" }]],
  ["session.renamed", onRenamed],
  ["session.deleted", (_, { place }) => (place.agent === undefined ? [{ type: "session-ended", ...place }] : [])],
  ["permission.asked", onPermissionAsked],
  ["permission.replied", onPermission],
]);

export function readHook2({ payload, event, at }: HookCall, session: string, report: Reporter, host: Host): void {
  const handler = HANDLERS.get(event);
  const data = asObject(payload.data);
  if (!handler || !data) return;
  const own = asText(data.sessionID);
  const place = {
    key: asText(data.assistantMessageID) ?? asText(data.messageID) ?? asText(payload.id) ?? `${session}:${at}`,
    at: asTime(payload.created) ?? at,
    line: 0,
    agent: own === session ? undefined : own,
  };
  const context = { place, session, cwd: asText(payload.directory), version: excerpt(asText(payload.version)), host };
  for (const fact of handler(data, context)) report.observe(session, fact);
}
