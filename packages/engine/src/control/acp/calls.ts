// Follows a session's tool calls, its sub-agents' too, from their first mention to their end.

import { asObject, type JsonObject } from "../../base/json.ts";
import { excerpt } from "../../base/text/excerpt.ts";
import type { Action } from "../../harness/kit/action.ts";
import { actionOfCall } from "../../harness/kit/call-action.ts";
import type { Child, Dialect, ToolCall } from "../../harness/kit/dialect.ts";
import { callTimed } from "../../harness/kit/long-call.ts";
import type { Observation } from "../../harness/observation.ts";
import { BoundedMap } from "./bounded-map.ts";
import {
  errorIn,
  factsOfOperations,
  factsOfStart,
  factsOfSuccess,
  labelOf,
  type ParsedCall,
  printedIn,
  toolOf,
} from "./call-facts.ts";
import { asId, type FrameResult, placeOf } from "./frame.ts";
import { bytesOf, isEmpty, NO_CALL, withRequest, withUpdate } from "./tool-call.ts";

/** The memory allowed for all open calls. Each call counts for at least `least`, which also bounds their number. */
const OPEN_BYTES = { all: 2 * 2 ** 20, least: 8 * 2 ** 10 };
const MAX_REMEMBERED = 1000;
const MAX_PRINTED = 4000;

/** The part of a call's state that is remembered after its text has been dropped. */
interface CallProgress {
  readonly key: string;
  agent?: string | undefined;
  begunAt?: number;
  /** The tail of the output that the call has streamed. It is cleared when the call ends. */
  printed: string;
  hasAsked?: boolean;
  hasEnded?: boolean;
  isRefused?: boolean;
  hasRun?: boolean;
}

interface CallSetting {
  readonly dialect: Dialect;
  readonly cwd: string | undefined;
  /** An agent may use an id again, in this session or another, so facts get keys of their own. */
  newKey(at: number): string;
}

export class Calls {
  readonly #setting: CallSetting;
  readonly #progress = new BoundedMap<CallProgress>(MAX_REMEMBERED);
  readonly #children = new BoundedMap<true>(MAX_REMEMBERED);
  #open = new BoundedMap<ToolCall>(OPEN_BYTES.all);
  /** The agent's open requests to the client. Any call may be held up while one is open. */
  #waits = { open: 0, endedAt: 0 };

  constructor(setting: CallSetting) {
    this.#setting = setting;
  }

  get running(): ToolCall[] {
    return this.#open.entries().map(([, call]) => call);
  }

  get isWriting(): boolean {
    return this.running.some((call) => this.#parse(call).action.kind === "write");
  }

  actionOf(request: JsonObject): Action {
    return this.#parse(withRequest(this.#open.get(asId(request.toolCallId) ?? "") ?? NO_CALL, request)).action;
  }

  /** Forgets the open calls, since a cancelled turn leaves calls that never end. */
  abandon(): void {
    this.#open = new BoundedMap(OPEN_BYTES.all);
    this.#waits = { open: 0, endedAt: 0 };
  }

  /** Notes that the agent waits for its client, and gives the function that ends the wait. */
  wait(): (at: number) => void {
    const waits = this.#waits;
    waits.open++;
    return (at) => Object.assign(waits, { open: waits.open - 1, endedAt: at });
  }

  /** `child` is the sub-agent's session, if the update came from one. */
  update(update: JsonObject, at: number, child: string | undefined): FrameResult {
    const id = asId(update.toolCallId);
    if (id === undefined) return {};
    if (update.sessionUpdate !== "tool_call" && this.#progress.get(id)?.hasEnded) return {};
    const progress = this.#progressOf(id, at);
    const call = withUpdate(this.#open.get(id) ?? NO_CALL, update);
    progress.printed = (progress.printed + printedIn(update)).slice(-MAX_PRINTED);
    if (update.status === "completed" || update.status === "failed") {
      this.#open.take(id);
      const parsed = this.#parse({ ...call, output: asObject(update.rawOutput) ?? {} });
      const { observations = [], called } = this.#begin(progress, parsed, at, child);
      const ending = this.#end(progress, parsed, update, at);
      const ran = progress.isRefused || progress.hasRun ? undefined : parsed.action;
      return { observations: [...observations, ...ending], called, ran };
    }
    this.#keep(id, call);
    if (progress.begunAt !== undefined) return {};
    const parsed = this.#parse(call);
    // A call can be announced while the model is still writing its input.
    const lacksInput = isEmpty(call.input) || (call.kind === "execute" && parsed.action.kind === "other");
    const isUnwritten = update.status !== "in_progress" && asObject(update.rawInput) !== undefined && lacksInput;
    return isUnwritten ? {} : this.#begin(progress, parsed, at, child);
  }

  /** Records a request for permission, and returns the function that records its answer. */
  ask(request: JsonObject, at: number, child: string | undefined) {
    const id = asId(request.toolCallId) ?? this.#setting.newKey(at);
    const progress = this.#progressOf(id, at);
    const isAnnounced = this.#open.get(id) !== undefined;
    const call = withRequest(this.#open.get(id) ?? NO_CALL, request);
    // Only the first request is merged in, or repeated requests would grow the call without end.
    if (!progress.hasAsked) this.#keep(id, call);
    progress.hasAsked = true;
    const parsed = this.#parse(call);
    const { observations = [], called } = this.#begin(progress, parsed, at, child);
    const { key, agent } = progress;
    const wait: Observation = { type: "permission-asked", ...placeOf(key, at, agent), tool: toolOf(parsed) };
    const endWait = this.wait();
    const answer = (granted: boolean, answeredAt: number): FrameResult => {
      endWait(answeredAt);
      progress.isRefused ||= !granted;
      // A sub-agent's call may appear only in this request, and never be reported as ended.
      const unannounced = granted && !isAnnounced && !progress.hasRun ? this.#open.get(id) : undefined;
      progress.hasRun ||= unannounced !== undefined;
      const waitedMs = Math.max(0, Math.round(answeredAt - at));
      return {
        observations: [{ type: "permission-answered", ...placeOf(key, answeredAt, agent), granted, waitedMs }],
        ran: unannounced && this.#parse(unannounced).action,
      };
    };
    return { outcome: { observations: [...observations, wait], called }, answer };
  }

  /** Ties a sub-agent's session to its launch. */
  adopt({ session, call, role }: Child, at: number): Observation[] {
    const agent = asId(session);
    if (agent === undefined || this.#children.get(agent)) return [];
    const known = this.#progress.get(asId(call) ?? "")?.key;
    const launch = known ?? this.#setting.newKey(at);
    const started = this.#startSubagent(agent, launch, at, excerpt(role));
    return known ? [started] : [{ type: "subagent-launched", ...placeOf(launch, at), role: excerpt(role) }, started];
  }

  #startSubagent(agent: string, call: string | undefined, at: number, role?: string): Observation {
    this.#children.set(agent, true);
    return { type: "subagent-started", ...placeOf(this.#setting.newKey(at), at, agent), call, role };
  }

  #progressOf(id: string, at: number): CallProgress {
    const known = this.#progress.get(id);
    const progress = known && !known.hasEnded ? known : { key: this.#setting.newKey(at), printed: "" };
    this.#progress.set(id, progress);
    return progress;
  }

  #keep(id: string, call: ToolCall): void {
    this.#open.set(id, call, Math.max(bytesOf(call), OPEN_BYTES.least));
  }

  #parse(call: ToolCall): ParsedCall {
    const meaning = this.#setting.dialect.meaningOf?.(call);
    return { ...meaning, call, action: meaning?.action ?? actionOfCall(call) };
  }

  #begin(progress: CallProgress, parsed: ParsedCall, at: number, child: string | undefined): FrameResult {
    if (progress.begunAt !== undefined) return {};
    const agent = child ?? asId(parsed.by);
    progress.begunAt = at;
    progress.agent = agent;
    const facts = factsOfStart(parsed, placeOf(progress.key, at, agent));
    if (agent === undefined) return { observations: facts, called: labelOf(parsed) };
    if (this.#children.get(agent)) return { observations: facts };
    return { observations: [this.#startSubagent(agent, this.#launchOf(agent), at), ...facts] };
  }

  /** Finds the call that launched a sub-agent: the one with its id, or else the only open launch. */
  #launchOf(agent: string): string | undefined {
    const launches = this.#open.entries().filter(([, call]) => this.#parse(call).launches);
    const only = launches.length === 1 ? launches[0]?.[0] : undefined;
    return (this.#progress.get(agent) ?? this.#progress.get(only ?? ""))?.key;
  }

  #end(progress: CallProgress, parsed: ParsedCall, update: JsonObject, at: number): Observation[] {
    const { printed, begunAt = at } = progress;
    Object.assign(progress, { hasEnded: true, printed: "" });
    const place = placeOf(progress.key, at, progress.agent);
    if (progress.isRefused) return [{ type: "tool-ended", ...place, outcome: "denied" }];
    const failed = update.status === "failed" || parsed.hasFailed === true;
    const ending: Observation[] = failed
      ? [{ type: "tool-ended", ...place, outcome: "failed", error: errorIn(update) }]
      : factsOfSuccess(parsed, place, this.#setting.cwd);
    const hasWaited = this.#waits.open > 0 || parsed.isQuestion || parsed.proposes;
    const ranMs = hasWaited ? undefined : at - Math.max(begunAt, this.#waits.endedAt);
    const operations = factsOfOperations(parsed, { update, printed, failed }, place);
    return [...callTimed(ranMs, place), ...ending, ...operations];
  }
}
