// One launch of an agent: its process, and all that passes between it and Escouade.
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { type ClientContext, client, type PromptResponse, RequestError } from "@agentclientprotocol/sdk";
import { reasonOf } from "../../base/errors.ts";
import { asCount, asObject, type JsonObject } from "../../base/json.ts";
import type { Action } from "../../harness/kit/action.ts";
import type { Adapter } from "../../harness/kit/contract.ts";
import { appendToSpool, type SpooledFact } from "../../store/ingest/spool.ts";
import { Normaliser } from "../acp/normaliser.ts";
import type { AgentHandle } from "../agents/agent-handle.ts";
import { type Permissions, serveRequests } from "./requests.ts";
import { Steering } from "./steering.ts";
import { wire } from "./wire.ts";

const MAX_ACTIONS = 5000;
const MAX_JUNK_LINES = 20;
const STDERR_KEPT = 2000;
const INTERNAL_ERROR = -32603;

interface Exit {
  readonly code: number | null;
  /** In words, such as `exited with status 3`. */
  readonly how: string;
}

export class Conversation {
  readonly agent: ClientContext;
  readonly exited: Promise<Exit>;
  /** What the agent's tool calls did, so that a changed file can be traced to it. */
  readonly actions: Action[] = [];
  /** The files that the agent asked to write, and was allowed to. */
  readonly #granted = new Set<string>();
  exit: Exit | undefined;
  /** The prompt that has no answer yet. */
  turn: Promise<unknown> | undefined;
  /** How many bytes and messages the agent has written. */
  bytes = 0;
  frames = 0;
  /** The agent's own running total, where it gives one. */
  costUsd: number | undefined;
  /** How full the agent's context is, and whether its last message began a tool call. */
  contextTokens: number | undefined;
  isInTool = false;
  stderr = "";
  /** The reason for the agent's latest refusal in this turn. */
  refusal: string | undefined;
  /** Why the agent's output could not be recorded. */
  failure: string | undefined;
  /** Whether a loaded session told of an earlier prompt. */
  hasPast = false;
  /** The way into the open prompt, if the agent can be steered. */
  steering: Steering | undefined;
  /** The ids of the messages that the agent took in mid-turn. */
  readonly steered = new Set<string>();
  readonly #handle: AgentHandle;
  readonly #adapter: Adapter;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #normaliser: Normaliser;
  readonly #unwritten: SpooledFact[] = [];
  #junkLines = 0;
  /** An older release of the harness may not offer steering. */
  #offersSteering = false;
  /** Why the last turn failed, though its answer says that it ended. */
  #turnFailure: string | undefined;

  constructor(handle: AgentHandle, adapter: Adapter, child: ChildProcessWithoutNullStreams, permissions: Permissions) {
    this.#handle = handle;
    this.#adapter = adapter;
    this.#child = child;
    this.#normaliser = new Normaliser(adapter.dialect);
    this.exited = new Promise<Exit>((resolve) => {
      child.on("error", (error) => resolve({ code: null, how: `could not be started: ${reasonOf(error)}` }));
      child.once("exit", (code, signal) =>
        resolve({ code, how: signal ? `was ended by ${signal}` : `exited with status ${code}` }),
      );
    }).then((exit) => (this.exit = exit));

    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.bytes += text.length;
      this.stderr = (this.stderr + text).slice(-STDERR_KEPT);
      handle.log.stream("stderr", text);
    });
    const stream = wire(child.stdin, child.stdout, {
      bytes: (count) => void (this.bytes += count),
      junk: (text) => void (this.#junkLines++ < MAX_JUNK_LINES && handle.log.stream("not ACP", `${text}\n`)),
      frame: (dir, frame) => this.#hear(dir, frame),
    });
    const permit: Permissions["permit"] = async (action) => {
      const permission = await permissions.permit(action);
      if (permission.kind === "granted" && action.kind === "write")
        for (const path of action.paths) this.#granted.add(path);
      return permission;
    };
    const app = serveRequests(client({ name: "escouade" }), { ...permissions, permit }, (call) =>
      this.#normaliser.actionOf(call),
    );
    this.agent = app.connect(stream).agent;
  }

  /** The files that the agent has set out to write, whether it asked or not. */
  get written(): string[] {
    return [...this.#granted, ...this.actions.flatMap((action) => (action.kind === "write" ? action.paths : []))];
  }

  async prompt(sessionId: string, texts: readonly string[]): Promise<string> {
    this.#handle.reply.endMessage();
    this.isInTool = false;
    const prompt = texts.map((text) => ({ type: "text" as const, text }));
    const turn = this.agent.request<Partial<PromptResponse> | null>("session/prompt", { sessionId, prompt });
    this.turn = turn.catch(() => {});
    // A harness may send a running tool to the background to take a steer.
    if (this.#adapter.running?.steers && this.#offersSteering)
      this.steering = new Steering(this.agent, sessionId, this.#handle.log, () => this.isInTool);
    let wasCutShort = true;
    try {
      const { stopReason = "" } = (await turn) ?? {};
      if (this.#turnFailure !== undefined) throw new RequestError(INTERNAL_ERROR, this.#turnFailure);
      wasCutShort = stopReason !== "end_turn";
      return stopReason;
    } finally {
      for (const id of (await this.steering?.close(wasCutShort)) ?? []) this.steered.add(id);
      this.steering = undefined;
      this.#turnFailure = undefined;
      this.turn = undefined;
    }
  }

  /** Most agents take the end of their input as the word to exit. */
  hangUp(): void {
    this.#child.stdin.end();
  }

  /** A process that could not be ended may hold the pipes for ever. */
  close(): void {
    for (const stream of [this.#child.stdin, this.#child.stdout, this.#child.stderr]) stream.destroy();
    this.#child.unref();
  }

  #hear(dir: "to-agent" | "from-agent", frame: JsonObject): void {
    const { reply, log, services } = this.#handle;
    const at = Date.now();
    if (dir === "from-agent") this.frames++;
    try {
      const { facts, said, called, ran, costUsd, failure, isReplayedPrompt } = this.#normaliser.read({
        at,
        dir,
        frame,
      });
      this.#unwritten.push(...facts);
      // A session whose handshake fails is tied to no agent, and would show as another that is starting.
      if (this.#handle.agent.state.context.session !== null)
        appendToSpool(services.dataFolder, this.#adapter.harness, at, this.#unwritten.splice(0), "acp");
      this.costUsd = costUsd ?? this.costUsd;
      this.#turnFailure ??= failure;
      this.contextTokens = asCount(asObject(asObject(frame.params)?.update)?.used) ?? this.contextTokens;
      if (called !== undefined || said !== undefined || ran) this.isInTool = called !== undefined && !ran;
      const { _meta: meta } = asObject(frame.result) ?? {};
      this.#offersSteering ||= asObject(asObject(meta)?.steering)?.supported === true;
      this.hasPast ||= isReplayedPrompt === true;
      if (said !== undefined && !reply.isFull) log.stream("says", said);
      if (said !== undefined) reply.add(said);
      if (called !== undefined) log.note("calls", called);
      if (called !== undefined) reply.endMessage();
      if (called !== undefined) this.steering?.called();
      if (ran && ran.kind !== "read" && this.actions.length < MAX_ACTIONS) this.actions.push(ran);
    } catch (error) {
      this.failure ??= reasonOf(error);
    }
  }
}
