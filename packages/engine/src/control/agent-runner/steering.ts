// Puts messages into a prompt that is still open, and keeps track of those that the agent has taken.
import { setTimeout as sleep } from "node:timers/promises";
import type { ClientContext } from "@agentclientprotocol/sdk";
import { asObject } from "../../base/json.ts";
import type { AgentLog } from "../agents/agent-log.ts";

const RETRY_MS = 500;
/** The answer to a steer may come just after the answer to its prompt. */
const LATE_MS = 2000;
/** The first call after a steer may have been chosen before it. */
const CALLS_ONCE_READ = 2;
/** Without this option, an idle agent would start a turn that nobody waits for. */
const ONLY_IN_A_TURN = { steering: { idleBehavior: "promptRequired" } };

/** Steers one prompt. */
export class Steering {
  readonly #agent: ClientContext;
  readonly #sessionId: string;
  readonly #log: AgentLog;
  readonly #isBusy: () => boolean;
  readonly #accepted: { readonly id: string; calls: number }[] = [];
  /** Messages are sent one at a time, so that they keep their order. */
  #queue: Promise<void> | undefined;
  #isOpen = true;

  constructor(agent: ClientContext, sessionId: string, log: AgentLog, isBusy: () => boolean) {
    this.#agent = agent;
    this.#sessionId = sessionId;
    this.#log = log;
    this.#isBusy = isBusy;
  }

  get isReady(): boolean {
    return this.#isOpen && !this.#isBusy();
  }

  offer(ids: readonly string[], text: string): void {
    // A message that fails here is left for the next turn.
    this.#queue = Promise.resolve(this.#queue)
      .then(() => this.#send(ids, text))
      .catch(() => {});
  }

  /** The agent has begun a tool call. */
  called(): void {
    for (const message of this.#accepted) message.calls++;
  }

  /** Gives the ids that the agent has read. A turn that is cut short may drop what it had only accepted. */
  async close(wasCutShort: boolean): Promise<readonly string[]> {
    this.#isOpen = false;
    if (this.#queue) await Promise.race([this.#queue, sleep(LATE_MS, undefined, { ref: false })]);
    return this.#accepted.filter(({ calls }) => !wasCutShort || calls >= CALLS_ONCE_READ).map(({ id }) => id);
  }

  async #send(ids: readonly string[], text: string): Promise<void> {
    const params = { sessionId: this.#sessionId, prompt: [{ type: "text", text }], _meta: ONLY_IN_A_TURN };
    for (; this.#isOpen; await sleep(RETRY_MS, undefined, { ref: false })) {
      if (this.#isBusy()) continue;
      const outcome = asObject(await this.#agent.request<unknown>("_session/steering", params))?.outcome;
      // A harness also gives this outcome for a turn that it has not begun yet.
      if (outcome === "promptRequired") continue;
      if (outcome !== "injected") return;
      this.#accepted.push(...ids.map((id) => ({ id, calls: 0 })));
      return this.#log.note("steered", ids.join(", "));
    }
  }
}
