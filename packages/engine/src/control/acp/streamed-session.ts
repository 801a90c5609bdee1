// Follows one session through its stream: its turns, replies and spend.

import { asAmount, asObject, asObjects, asText, type Json, type JsonObject } from "../../base/json.ts";
import { excerpt } from "../../base/text/excerpt.ts";
import { digest } from "../../base/text/hash.ts";
import type { Dialect } from "../../harness/kit/dialect.ts";
import { modeFacts } from "../../harness/kit/plan-mode.ts";
import { asksQuestion } from "../../harness/kit/question.ts";
import type { Observation } from "../../harness/observation.ts";
import { Calls } from "./calls.ts";
import { asId, type FrameResult, placeOf } from "./frame.ts";
import { factsOfPrompt } from "./prompt.ts";
import { usageReader } from "./usage.ts";

/** This much of a reply's end is enough to see whether it ends on a question. */
const TAIL_LENGTH = 2000;
const FAILURE_LENGTH = 1000;
const FIRST_HALF = /[\ud800-\udbff]/;

/** The id of a mode may be a URL. */
const isPlanMode = (id = ""): boolean => id === "plan" || id.endsWith("#plan");

export class StreamedSession {
  readonly id: string;
  readonly cwd: string | undefined;
  readonly calls: Calls;
  readonly #dialect: Dialect;
  readonly #readUsage: ReturnType<typeof usageReader>;
  /** Codex keeps plan mode in an option apart from its modes, which are about permissions. */
  readonly #plans = { mode: false, collaboration_mode: false };
  /** Whether the last mode that was reported is plan mode. */
  #wasPlanning = false;
  #keys = 0;
  /** Before the first prompt every update is a replay, which some agents continue after answering `session/load`. */
  #isPrompted = false;
  #turn: string | undefined;
  #isWorking = false;
  #tail = "";
  #message: string | undefined;
  #half = "";
  #failure: string | undefined;
  #model: string | undefined;
  #title: string | undefined;
  #costUsd: number | undefined;

  constructor(id: string, cwd: string | undefined, dialect: Dialect) {
    this.id = id;
    this.cwd = cwd;
    this.calls = new Calls({ dialect, cwd, newKey: (at) => this.newKey(at) });
    this.#dialect = dialect;
    this.#readUsage = usageReader(dialect);
  }

  get isPrompted(): boolean {
    return this.#isPrompted;
  }

  /** A key includes the time, since each process that loads the session counts from zero. */
  newKey(at: number): string {
    return digest(`${this.id} ${at} ${this.#keys++}`);
  }

  /** Reads the model and the mode from any message that may name them. */
  configure({ configOptions, models, modelId, modes, modeId, currentModeId }: JsonObject): void {
    const mode = asText(currentModeId ?? modeId ?? asObject(modes)?.currentModeId);
    if (mode !== undefined) this.#plans.mode = isPlanMode(mode);
    for (const { category, id, currentValue } of asObjects(configOptions)) {
      const name = category ?? id;
      if (name === "mode" || name === "collaboration_mode") this.#plans[name] = isPlanMode(asText(currentValue));
    }
    const option = asObjects(configOptions).find(({ category, id }) => (category ?? id) === "model");
    this.#model = excerpt(asText(option?.currentValue ?? asObject(models)?.currentModelId ?? modelId)) ?? this.#model;
  }

  /** Returns the facts of a prompt, and the function that reads its answer. */
  prompt(blocks: Json | undefined, at: number, offered: ReadonlySet<string>) {
    const key = this.newKey(at);
    this.#isPrompted = true;
    this.#turn = key;
    this.#isWorking = true;
    this.#failure = undefined;
    this.#half = "";
    this.#tail = "";
    return {
      observations: [...factsOfPrompt(blocks, { key, at }, this.#dialect, offered), ...this.#reportMode(key, at)],
      answer: (response: JsonObject, answeredAt: number) => this.#end(key, response, answeredAt),
    };
  }

  /** Starts a turn, as a transcript may for a steering message. Otherwise that message's usage would count twice. */
  steer(blocks: Json | undefined, at: number): Observation[] {
    return factsOfPrompt(blocks, { key: this.newKey(at), at }, this.#dialect, new Set()).slice(0, 1);
  }

  /** `child` is the sub-agent's session, if the update came from one. */
  update(update: JsonObject, at: number, child: string | undefined): FrameResult {
    const kind = update.sessionUpdate;
    if ((kind === "config_option_update" || kind === "current_mode_update") && child === undefined) {
      this.configure(update);
      // A change of mode between turns is reported with the next prompt.
      if (this.#isWorking && this.#isPlanning !== this.#wasPlanning)
        return { observations: this.#reportMode(this.newKey(at), at) };
    }
    if (!this.#isPrompted) return kind === "user_message_chunk" ? { isReplayedPrompt: true } : {};
    if (child === undefined) this.#failure = this.#dialect.failureIn?.(update, this.#failure)?.slice(0, FAILURE_LENGTH);
    if (kind === "tool_call" || kind === "tool_call_update") {
      const outcome = this.calls.update(update, at, child);
      if (outcome.called !== undefined) this.#tail = "";
      return outcome;
    }
    const announced =
      kind === "subagent_update" ? { session: asText(update.sessionId) ?? "" } : this.#dialect.childIn?.(update);
    if (announced) return { observations: this.calls.adopt(announced, at) };
    if (child !== undefined) return {};
    if (kind === "agent_message_chunk") return this.#addReplyChunk(update);
    if (kind === "usage_update") return this.#total(asObject(update.cost) ?? {}, at);
    return kind === "session_info_update" ? this.#setTitle(excerpt(asText(update.title)), at) : {};
  }

  get #isPlanning(): boolean {
    return this.#plans.mode || this.#plans.collaboration_mode;
  }

  #reportMode(key: string, at: number): Observation[] {
    const wasPlanning = this.#wasPlanning;
    this.#wasPlanning = this.#isPlanning;
    return modeFacts({ isPlanning: this.#isPlanning, wasPlanning }, placeOf(key, at));
  }

  #addReplyChunk(chunk: JsonObject): FrameResult {
    const text = asText(asObject(chunk.content)?.text);
    if (text === undefined || this.#dialect.isAside?.(chunk, this.calls.running)) return {};
    const message = asId(chunk.messageId) ?? this.#message;
    const gap = this.#tail !== "" && this.#message !== undefined && message !== this.#message ? "\n\n" : "";
    this.#message = message;
    // A chunk can end within a character, and neither half can be written as UTF-8.
    const whole = this.#half + gap + text;
    this.#half = FIRST_HALF.test(whole.slice(-1)) ? whole.slice(-1) : "";
    const said = whole.slice(0, whole.length - this.#half.length);
    this.#tail = (this.#tail + said).slice(-TAIL_LENGTH);
    return { said };
  }

  #total({ amount, currency }: JsonObject, at: number): FrameResult {
    const costUsd = (asText(currency)?.toUpperCase() ?? "USD") === "USD" ? asAmount(amount) : undefined;
    if (costUsd === undefined || costUsd === this.#costUsd) return { costUsd };
    this.#costUsd = costUsd;
    return { costUsd, observations: [{ type: "cost-totalled", ...placeOf(this.newKey(at), at), costUsd }] };
  }

  #setTitle(title: string | undefined, at: number): FrameResult {
    if (title === undefined || title === this.#title) return {};
    this.#title = title;
    const place = placeOf(this.newKey(at), at);
    return { observations: [{ type: "session-titled", ...place, title, by: "harness", quoted: true }] };
  }

  #end(turn: string, { result, error }: JsonObject, at: number): FrameResult {
    const { stopReason } = asObject(result) ?? {};
    const place = placeOf(turn, at);
    const facts = this.#readUsage(asObject(result) ?? {}).map(
      ({ model, ...usage }, rank): Observation => ({
        type: "request-made",
        ...placeOf(`${turn}/${rank}`, at),
        model: excerpt(model) ?? this.#model ?? null,
        ...usage,
        wholeTurn: true,
      }),
    );
    // An answer that comes after the next prompt ends nothing, but its tokens were spent.
    if (turn !== this.#turn) return { observations: facts };
    const failure = stopReason === "end_turn" ? this.#failure : undefined;
    const isDone = stopReason === "end_turn" && failure === undefined;
    if (error || failure !== undefined)
      facts.push({ type: "request-failed", ...place, error: excerpt(failure ?? asText(asObject(error)?.message)) });
    if (isDone && asksQuestion(this.#tail)) facts.push({ type: "question-asked", ...place });
    this.#tail = "";
    this.#isWorking = false;
    this.calls.abandon();
    const outcome = isDone ? "done" : stopReason === "cancelled" ? "interrupted" : "failed";
    return { observations: [...facts, { type: "turn-ended", ...place, outcome }], failure };
  }
}
