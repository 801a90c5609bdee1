// Scripts both ends of an ACP connection, and keeps what a normaliser makes of it.
import { expect } from "vitest";
import { Normaliser } from "../../src/control/acp/normaliser.ts";

const OPTIONS = [
  { optionId: "yes", kind: "allow_once" },
  { optionId: "no", kind: "reject_once" },
];

export class Wire {
  heard = [];
  #ids = { "to-agent": 0, "from-agent": 0 };
  #prompt;

  constructor({ dialect, session = "s", at = Date.UTC(2026, 2, 2, 9) } = {}) {
    const normaliser = new Normaliser(dialect);
    Object.assign(this, { normaliser, session, at, read: (frame) => normaliser.read(frame) });
  }

  hear(dir, frame) {
    this.heard.push(this.read({ at: (this.at += 1000), dir, frame }));
    return this;
  }

  /** Gives the function that answers it. */
  request(dir, method, params) {
    const id = this.#ids[dir]++;
    this.hear(dir, { id, method, params: { sessionId: this.session, ...params } });
    return (answer) => this.hear(dir === "to-agent" ? "from-agent" : "to-agent", { id, ...answer });
  }

  open(cwd = "/shop", result = {}) {
    return this.request("to-agent", "session/new", { cwd })({ result: { sessionId: this.session, ...result } });
  }

  load(cwd = "/shop", replay = () => {}) {
    const answer = this.request("to-agent", "session/load", { cwd });
    replay(this);
    return answer({ result: {} });
  }

  prompt(...texts) {
    this.#prompt = this.request("to-agent", "session/prompt", {
      prompt: texts.map((text) => ({ type: "text", text })),
    });
    return this;
  }

  end(result = {}, error = undefined) {
    return this.#prompt(error ? { error } : { result: { stopReason: "end_turn", ...result } });
  }

  update(sessionUpdate, fields, sessionId = this.session) {
    return this.hear("from-agent", {
      method: "session/update",
      params: { sessionId, update: { sessionUpdate, ...fields } },
    });
  }

  say(text, fields) {
    return this.update("agent_message_chunk", { content: { type: "text", text }, ...fields });
  }

  total(amount, currency = "USD") {
    return this.update("usage_update", { cost: { amount, currency } });
  }

  call(fields) {
    return this.update("tool_call", { toolCallId: "c", ...fields });
  }

  finish(fields) {
    return this.update("tool_call_update", { toolCallId: "c", status: "completed", ...fields });
  }

  ask(optionId, fields) {
    const toolCall = { toolCallId: "c", ...fields };
    const answer = this.request("from-agent", "session/request_permission", { toolCall, options: OPTIONS });
    this.action = this.normaliser.actionOf(toolCall);
    return answer({ result: { outcome: { outcome: "selected", optionId } } });
  }

  all(field) {
    return this.heard.flatMap((heard) => heard[field] ?? []);
  }

  facts(...types) {
    return this.all("facts").flatMap(({ observation }) => (types.includes(observation.type) ? observation : []));
  }
}

/** The action of a call that is announced, then updated, and at last asks for permission. */
export function actionAsked(dialect, call, ...rest) {
  const wire = new Wire({ dialect }).open().prompt("go").call(call);
  for (const update of rest.slice(0, -1)) wire.update("tool_call_update", { toolCallId: "c", ...update });
  return wire.ask("yes", rest.at(-1)).action;
}

export const READ = { kind: "read" };
export const OTHER = { kind: "other", tool: expect.any(String) };
export const write = (paths, deletes = []) => ({ kind: "write", paths, deletes });
export const shell = (command, cwd) => ({ kind: "shell", command, cwd });
export const mcp = (server, tool) => ({ kind: "mcp", server, tool });
