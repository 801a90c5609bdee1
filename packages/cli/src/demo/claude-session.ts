import { join } from "node:path";
import type { Tokens } from "@escouade/engine/core";
import { type Call, type Opening, Session } from "./session.ts";

const HUMAN = { origin: { kind: "human" }, turnOrigin: "human" };

interface Launch {
  readonly parent: ClaudeSession;
  readonly agentType: string;
  readonly toolUseId: string;
}

function toolOf(call: Call, folder: string): { name: string; input: object } {
  if (call.kind === "use") return { name: call.tool, input: call.input };
  if (call.kind === "run") return { name: "Bash", input: { command: call.command } };
  return { name: call.kind === "read" ? "Read" : "Edit", input: { file_path: join(folder, call.path) } };
}

export class ClaudeSession extends Session {
  readonly path: string;
  readonly #launch: Launch | undefined;
  readonly #agentId: string | undefined;
  #last: string | null = null;
  #branch = this.opening.branch;

  constructor(opening: Opening, launch?: Launch) {
    super(opening);
    const folder = join(opening.home, ".claude", "projects", opening.folder.replace(/[^A-Za-z0-9]/g, "-"));
    this.#launch = launch;
    this.#agentId = launch && `a${this.id.replaceAll("-", "").slice(0, 16)}`;
    this.path = launch
      ? join(folder, launch.parent.id, "subagents", `agent-${this.#agentId}.jsonl`)
      : join(folder, `${this.id}.jsonl`);
  }

  override files(): ReturnType<Session["files"]> {
    if (!this.#launch) return super.files();
    const { agentType, toolUseId } = this.#launch;
    return [[this.path.replace(/jsonl$/, "meta.json"), JSON.stringify({ agentType, toolUseId })], ...super.files()];
  }

  type(prompt: string): this {
    const [, name, args] = /^\/(\S+) ?(.*)$/.exec(prompt) ?? [];
    const origin = this.#launch ? {} : HUMAN;
    if (!name) return this.#user(prompt, origin);
    const tags = `<command-message>${name}</command-message>\n<command-name>/${name}</command-name>`;
    this.#user(args ? `${tags}\n<command-args>${args}</command-args>` : tags, origin);
    return this.#user([{ type: "text", text: `The instructions of ${name}.` }], { isMeta: true });
  }

  reply(text: string): this {
    return this.#assistant({ type: "text", text }, this.think(450));
  }

  /** A prompt in plan mode, up to the moment that its plan is accepted. */
  plan(prompt: string, title: string, explore: (session: Session) => void): this {
    explore(this.#user(prompt, { ...HUMAN, permissionMode: "plan" }));
    const id = this.#use("ExitPlanMode", { plan: `# ${title}` }, this.think(2500));
    return this.pause(3).#result(id, {});
  }

  checkOut(branch: string): this {
    this.run(`git switch -c ${branch} main`);
    this.#branch = branch;
    return this;
  }

  ask(question: string): this {
    this.#use("AskUserQuestion", { questions: [{ question }] }, this.think(300));
    return this;
  }

  hitLimit(): this {
    const content = [{ type: "text", text: "You've hit your limit" }];
    const message = { id: this.newId(), model: "<synthetic>", role: "assistant", content };
    return this.#row({ type: "assistant", message }, { isApiErrorMessage: true, apiErrorStatus: 429 });
  }

  delegate(agentType: string, model: string, work: (helper: Session) => void): this {
    const prompt = `Work as the ${agentType}.`;
    const toolUseId = this.#use("Agent", { subagent_type: agentType, prompt }, this.think(400));
    const helper = new ClaudeSession(this.helperOpening(model), { parent: this, agentType, toolUseId });
    this.helpers.push(helper);
    work(helper.type(prompt));
    return this.waitUntil(helper.at + 500).#result(toolUseId, { status: "completed", agentId: helper.#agentId });
  }

  protected call(call: Call, tokens: Tokens): (error?: string, output?: string) => void {
    const { name, input } = toolOf(call, this.opening.folder);
    const id = this.#use(name, input, tokens);
    return (error, output) => this.#result(id, output ? { stdout: output } : {}, error, output);
  }

  #use(name: string, input: object, tokens: Tokens): string {
    const id = `toolu_${this.newId()}`;
    this.#assistant({ type: "tool_use", id, name, input }, tokens);
    return id;
  }

  #result(id: string, toolUseResult: object, error?: string, output = "ok"): this {
    const block = { tool_use_id: id, type: "tool_result", content: error ?? output, is_error: error !== undefined };
    return this.#user([block], { toolUseResult });
  }

  #assistant(block: Record<string, unknown>, { input, output, cacheRead, cacheWrite }: Tokens): this {
    const message = {
      id: `msg_${this.newId()}`,
      type: "message",
      role: "assistant",
      model: this.model,
      content: [block],
      stop_reason: block.type === "text" ? "end_turn" : "tool_use",
      usage: {
        input_tokens: input,
        cache_creation_input_tokens: cacheWrite,
        cache_read_input_tokens: cacheRead,
        output_tokens: output,
        cache_creation: { ephemeral_1h_input_tokens: cacheWrite },
      },
    };
    return this.#row({ message, type: "assistant" });
  }

  #user(content: string | object[], tail?: object): this {
    return this.#row({ type: "user", message: { role: "user", content } }, tail);
  }

  #row(head: object, tail?: object): this {
    const parentUuid = this.#last;
    const uuid = this.newId();
    this.#last = uuid;
    this.records.push({
      parentUuid,
      isSidechain: this.#launch !== undefined,
      agentId: this.#agentId,
      ...head,
      uuid,
      timestamp: this.timestamp,
      ...tail,
      cwd: this.opening.folder,
      sessionId: this.#launch?.parent.id ?? this.id,
      version: "2.1.358",
      gitBranch: this.#branch,
    });
    return this;
  }
}
