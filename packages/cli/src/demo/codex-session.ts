import { join } from "node:path";
import type { Tokens } from "@escouade/engine/core";
import { type Call, type Opening, Session } from "./session.ts";

function toolOf(call: Call): readonly [name: string, input: object] {
  if (call.kind === "use") return [call.tool, call.input];
  if (call.kind === "run") return ["exec_command", { cmd: call.command }];
  if (call.kind === "read") return ["exec_command", { cmd: `cat ${call.path}` }];
  return ["apply_patch", { input: `*** Begin Patch\n*** Update File: ${call.path}\n*** End Patch` }];
}

export class CodexSession extends Session {
  readonly path: string;
  #turn = "";

  /** Only a sub-agent has a `lineage`. */
  constructor(opening: Opening, lineage?: object) {
    super(opening);
    const { home, folder: cwd, branch } = opening;
    const name = `rollout-${this.timestamp.slice(0, 19).replaceAll(":", "-")}-${this.id}.jsonl`;
    this.path = join(home, ".codex", "sessions", ...this.timestamp.slice(0, 10).split("-"), name);
    this.#add("session_meta", { id: this.id, cwd, cli_version: "0.177.3", git: { branch }, ...lineage });
  }

  type(prompt: string): this {
    const [, skill] = /^\/(\S+)/.exec(prompt) ?? [];
    const text = prompt.replace(/^\//, "$");
    this.#turn = this.newId();
    this.#add("event_msg", { type: "task_started", turn_id: this.#turn });
    this.#add("turn_context", { model: this.model });
    this.#input(text).#item({ type: "UserMessage", id: this.newId(), content: [{ type: "text", text }] });
    return skill ? this.#input(`<skill>\n<name>${skill}</name>\n</skill>`) : this;
  }

  reply(text: string): this {
    this.#bill(this.think(450));
    return this.#add("event_msg", { type: "task_complete", turn_id: this.#turn, last_agent_message: text });
  }

  delegate(role: string, model: string, work: (helper: Session) => void): this {
    const message = `Work as the ${role}.`;
    const spawned = this.#use("spawn_agent", { agent_type: role, message }, this.think(400));
    const source = { subagent: { thread_spawn: { parent_thread_id: this.id, agent_role: role } } };
    const helper = new CodexSession(this.helperOpening(model), { source, session_id: this.id });
    this.helpers.push(helper);
    work(helper.type(message));
    spawned(JSON.stringify({ agent_id: helper.id }));
    const waited = this.#use("wait_agent", {}, this.think(50));
    this.waitUntil(helper.at + 500);
    this.#item({ type: "SubAgentActivity", id: this.newId(), kind: "completed", agent_thread_id: helper.id });
    waited("{}");
    return this;
  }

  protected call(call: Call, tokens: Tokens): (error?: string, output?: string) => void {
    const end = this.#use(...toolOf(call), tokens);
    return (error, output) => end(`Process exited with code ${error ? 1 : 0}\nOutput:\n${error ?? output ?? ""}`);
  }

  #use(name: string, input: object, tokens: Tokens): (output: string) => void {
    const id = `call_${this.newId()}`;
    this.#add("response_item", { type: "function_call", name, arguments: JSON.stringify(input), call_id: id });
    this.#bill(tokens);
    return (output) => this.#add("response_item", { type: "function_call_output", call_id: id, output });
  }

  #bill({ input, output, cacheRead, cacheWrite }: Tokens): void {
    const usage = {
      input_tokens: input + cacheRead + cacheWrite,
      cached_input_tokens: cacheRead,
      output_tokens: output,
    };
    this.#add("token_usage_record", { response_id: `resp_${this.newId()}`, model: this.model, usage });
  }

  #input(text: string): this {
    return this.#add("response_item", { type: "message", role: "user", content: [{ type: "input_text", text }] });
  }

  #item(item: object): this {
    return this.#add("event_msg", { type: "item_completed", thread_id: this.id, turn_id: this.#turn, item });
  }

  #add(type: string, payload: object): this {
    this.records.push({ timestamp: this.timestamp, ordinal: this.records.length, type, payload });
    return this;
  }
}
