// Turns the frames between a client and an ACP agent into facts. It follows one session at a time, and treats any other
// session that the agent mentions as a sub-agent's.

import { asObject, asObjects, asText, type JsonObject } from "../../base/json.ts";
import type { Action } from "../../harness/kit/action.ts";
import type { Dialect } from "../../harness/kit/dialect.ts";
import { writeOfText } from "../../harness/kit/writes.ts";
import type { Observation } from "../../harness/observation.ts";
import type { SpooledFact } from "../../store/ingest/spool.ts";
import { BoundedMap } from "./bounded-map.ts";
import { factsOfWrites } from "./call-facts.ts";
import { asId, type Frame, type FrameResult, placeOf } from "./frame.ts";
import { offeredIn } from "./prompt.ts";
import { StreamedSession } from "./streamed-session.ts";

const MAX_UNANSWERED = 256;
const MAX_OPTIONS = 32;

interface FrameFacts extends Omit<FrameResult, "observations"> {
  readonly facts: readonly SpooledFact[];
}

/** What a request reveals at once, with the function that will read its response. */
interface Exchange extends FrameResult {
  readonly answer?: (response: JsonObject, at: number) => FrameResult;
}

const ifDone =
  (then: (result: JsonObject, at: number) => readonly Observation[]): Exchange["answer"] =>
  ({ result, error }, at) =>
    error ? {} : { observations: then(asObject(result) ?? {}, at) };

export class Normaliser {
  #dialect: Dialect;
  /** Each side numbers its own requests. */
  readonly #unanswered = {
    "to-agent": new BoundedMap<Exchange["answer"]>(MAX_UNANSWERED),
    "from-agent": new BoundedMap<Exchange["answer"]>(MAX_UNANSWERED),
  };
  #session: StreamedSession;
  /** The agent's commands are held here because it can offer them before the session has an id. */
  #commands: ReadonlySet<string> = new Set();

  /** Without a dialect, the normaliser reads any ACP agent. */
  constructor(dialect: Dialect | undefined) {
    this.#dialect = dialect ?? {};
    this.#session = new StreamedSession("", undefined, this.#dialect);
  }

  read(frame: Frame): FrameFacts {
    const { observations = [], ...outcome } = this.#resultOf(frame);
    const session = this.#session.id;
    return { ...outcome, facts: session === "" ? [] : observations.map((observation) => ({ session, observation })) };
  }

  /** What the call in a request for permission would do, going by its earlier updates too. */
  actionOf(toolCall: JsonObject): Action {
    return this.#session.calls.actionOf(toolCall);
  }

  #resultOf({ at, dir, frame }: Frame): FrameResult {
    const id = asId(frame.id);
    const method = asText(frame.method);
    const params = asObject(frame.params) ?? {};
    if (method === undefined) {
      const answer = this.#unanswered[dir === "to-agent" ? "from-agent" : "to-agent"].take(id ?? "");
      return answer?.(frame, at) ?? {};
    }
    const { answer, ...outcome } =
      dir === "to-agent" ? this.#fromClient(method, params, at) : this.#fromAgent(method, params, at);
    if (answer && id !== undefined) this.#unanswered[dir].set(id, answer);
    return outcome;
  }

  #fromClient(method: string, params: JsonObject, at: number): Exchange {
    const id = asId(params.sessionId);
    const cwd = asText(params.cwd);
    switch (method) {
      case "initialize":
        return {
          answer: ifDone(({ agentInfo }) => {
            this.#dialect = this.#dialect.ofRelease?.(asText(asObject(agentInfo)?.version) ?? "") ?? this.#dialect;
            return [];
          }),
        };
      case "session/new":
        return { answer: ifDone((result, answeredAt) => this.#open(asId(result.sessionId), cwd, result, answeredAt)) };
      case "session/load":
      case "session/resume":
        this.#follow(id, cwd);
        return { answer: ifDone((result, answeredAt) => this.#open(id, cwd, result, answeredAt)) };
      case "session/prompt":
        if (id !== this.#session.id) this.#follow(id, undefined);
        return this.#session.prompt(params.prompt, at, this.#commands);
      case "_session/steering":
        return {
          answer: ifDone(({ outcome }) => (outcome === "injected" ? this.#session.steer(params.prompt, at) : [])),
        };
      case "session/set_mode":
      case "session/set_model":
      case "session/set_config_option":
        return {
          answer: ifDone((result) => {
            this.#session.configure({ ...params, ...result });
            return [];
          }),
        };
      case "session/close":
        return { observations: [{ type: "session-ended", ...placeOf(this.#session.newKey(at), at) }] };
      default:
        return {};
    }
  }

  #follow(id: string | undefined, cwd: string | undefined): void {
    this.#session = new StreamedSession(id ?? "", cwd, this.#dialect);
  }

  #open(id: string | undefined, cwd: string | undefined, result: JsonObject, at: number): Observation[] {
    if (id === undefined) return [];
    if (id !== this.#session.id) this.#follow(id, cwd);
    this.#session.configure(result);
    return [{ type: "session-seen", ...placeOf(id, at), cwd }];
  }

  #fromAgent(method: string, params: JsonObject, at: number): Exchange {
    const session = this.#session;
    const id = asId(params.sessionId);
    const child = id === session.id || session.id === "" ? undefined : id;
    if (method === "session/update") {
      const update = asObject(params.update) ?? {};
      if (update.sessionUpdate !== "available_commands_update") return session.update(update, at, child);
      if (child === undefined) this.#commands = offeredIn(update.availableCommands);
      return {};
    }
    if (!session.isPrompted) return {};
    if (method === "session/request_permission") return this.#permission(params, at, child);
    if (method === "fs/write_text_file") return this.#write(params, at, child);
    return method === "elicitation/create" || this.#dialect.questions?.includes(method)
      ? this.#question(at, child)
      : {};
  }

  #permission({ toolCall, options }: JsonObject, at: number, child: string | undefined): Exchange {
    const { outcome, answer } = this.#session.calls.ask(asObject(toolCall) ?? {}, at, child);
    const granting = asObjects(options)
      .slice(0, MAX_OPTIONS)
      .flatMap(({ kind, optionId }) => (asText(kind)?.startsWith("allow") ? (asId(optionId) ?? []) : []));
    const isGranted = ({ result }: JsonObject): boolean =>
      granting.includes(asId(asObject(asObject(result)?.outcome)?.optionId) ?? "");
    return { ...outcome, answer: (response, answeredAt) => answer(isGranted(response), answeredAt) };
  }

  #write({ path, content }: JsonObject, at: number, child: string | undefined): Exchange {
    const session = this.#session;
    // A call that is under way reports its own writes.
    if (typeof path !== "string" || session.calls.isWriting) return {};
    const place = placeOf(session.newKey(at), at, child);
    const facts = factsOfWrites([writeOfText(path, asText(content))], place, session.cwd);
    return { answer: ifDone(() => facts) };
  }

  #question(at: number, child: string | undefined): Exchange {
    const key = this.#session.newKey(at);
    const endWait = this.#session.calls.wait();
    return {
      observations: [{ type: "question-asked", ...placeOf(key, at, child), call: key }],
      answer({ result, error }, answeredAt) {
        endWait(answeredAt);
        const { action, outcome } = asObject(result) ?? {};
        const isAnswered = !error && action !== "cancel" && asObject(outcome)?.outcome !== "cancelled";
        return { observations: isAnswered ? [{ type: "question-answered", ...placeOf(key, answeredAt, child) }] : [] };
      },
    };
  }
}
