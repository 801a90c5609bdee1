// Turns a chat's messages into facts. Keys count turns and calls, not lines, so that both formats give the same ones.
import { isAbsolute, join } from "node:path";
import {
  asksQuestion,
  excerpt,
  fingerprint,
  type Observation,
  type Observed,
  type Overhear,
  operationsDone,
  type Reporter,
  type Said,
} from "@escouade/engine/adapter";
import { type Matcher, type Prompt, typedTurn } from "../commands.ts";
import { callFacts, isQuestion, operationsOf, type Place, skillFacts, writesOf } from "../tools.ts";
import type { Chat } from "./chat.ts";
import type { Message } from "./message.ts";
import { promptIn } from "./prompt.ts";

type Outcome = Observed<"turn-ended">["outcome"];

interface Turn {
  readonly number: number;
  /** The fingerprint of the turn's query. Empty if the file begins in mid-turn. */
  readonly query: string;
  readonly at: number | null;
  calls: number;
  /** What the agent did last: nothing, called a tool, or handed over to the person with or without a question. */
  last: "nothing" | "call" | "reply" | "question";
  /** A question tool's call that nothing has followed yet. */
  openQuestion: string | null;
  outcome: Outcome | null;
}

export interface State {
  turn: Turn;
  isSeen: boolean;
  followsContext: boolean;
}

export interface ChatContext {
  readonly chat: Chat;
  readonly cwd: string | undefined;
  readonly match: Matcher;
  readonly overhear?: Overhear | undefined;
}

function newTurn(number: number, query: string, at: number | null): Turn {
  return { number, query, at, calls: 0, last: "nothing", openQuestion: null, outcome: null };
}

export const newState = (): State => ({ turn: newTurn(0, "", null), isSeen: false, followsContext: false });

export class Conversation {
  readonly #context: ChatContext;
  readonly #state: State;
  readonly #report: Reporter;

  constructor(context: ChatContext, state: State, report: Reporter) {
    this.#context = context;
    this.#state = state;
    this.#report = report;
  }

  read(message: Message, line: number): void {
    const prompt = message.role === "user" ? promptIn(message.text) : undefined;
    if (prompt) this.#prompted(prompt, line);
    else if (message.role === "assistant") this.#replied(message, line);
    this.#state.followsContext = message.role === "user" && !prompt;
  }

  /** Seeing the same end twice reports it once. */
  end(outcome: Outcome, line: number, error?: string): void {
    const { turn, isSeen } = this.#state;
    if (!isSeen || turn.outcome === outcome) return;
    turn.outcome = outcome;
    const place = this.#place(line, `:${turn.calls}:${outcome}`);
    if (outcome === "failed") this.#observe({ type: "request-failed", ...place, error: excerpt(error) });
    if (outcome === "done" && turn.last === "question") this.#observe({ type: "question-asked", ...place });
    this.#observe({ type: "turn-ended", ...place, outcome });
  }

  /** Whether the agent has had its last word. After a tool call it always has more to say. */
  get isHandedOver(): boolean {
    const { last } = this.#state.turn;
    return last === "reply" || last === "question";
  }

  #prompted(prompt: Prompt, line: number): void {
    const { query, at } = prompt;
    const state = this.#state;
    const { turn } = state;
    const print = fingerprint(query);
    // A compaction writes the open prompt again, with or without a record of context before it.
    const isCompacted = turn.at === at && (state.followsContext || turn.last === "call");
    if (isCompacted && turn.outcome === null && turn.query === print) {
      this.#observe({ type: "context-compacted", ...this.#place(line, `:${turn.calls}`) });
      return;
    }
    // The line that said how the last turn ended is usually overwritten by this one.
    if (turn.outcome === null) this.end(this.isHandedOver ? "done" : "interrupted", line);
    this.#introduce(line, at, print);
    state.turn = newTurn(turn.number + 1, print, at);
    this.#pass("person", query, line);
    const place = { ...this.#place(line), at };
    if (place.agent !== undefined) this.#observe({ type: "turn-started", ...place, origin: "parent" });
    else this.#observe(...typedTurn(place, prompt, this.#context.match));
  }

  #replied({ text, calls }: Message, line: number): void {
    const reply = text.replaceAll("[REDACTED]", "").trim();
    if (reply === "" && calls.length === 0) return;
    this.#introduce(line, null, undefined);
    this.#pass("agent", reply, line);
    const { turn } = this.#state;
    if (turn.openQuestion) this.#observe({ type: "question-answered", ...this.#place(line), key: turn.openQuestion });
    turn.openQuestion = null;
    turn.outcome = null;
    turn.last = asksQuestion(reply) ? "question" : "reply";
    for (const call of calls) {
      const place = this.#place(line, `:${++turn.calls}`);
      this.#observe(...callFacts(place, call), ...skillFacts(place, call));
      // A transcript holds no results, so the attempt has to stand for one.
      this.#observe(...operationsDone(operationsOf(call), { ...place, failed: false }));
      writesOf(call).forEach((write, index) => {
        const path = this.#absolute(write.path);
        this.#observe({ type: "file-written", ...place, key: `${place.key}:${index}`, ...write, path });
      });
      if (isQuestion(call.tool)) turn.openQuestion = place.key;
      turn.last = isQuestion(call.tool) || call.tool === "CreatePlan" ? "reply" : "call";
    }
  }

  #introduce(line: number, at: number | null, task: string | undefined): void {
    if (this.#state.isSeen) return;
    this.#state.isSeen = true;
    const { chat, cwd } = this.#context;
    const place = { key: chat.id, at, line, agent: chat.agent };
    if (chat.agent === undefined) this.#observe({ type: "session-seen", ...place, cwd, task });
    else this.#observe({ type: "session-seen", ...place, cwd }, { type: "subagent-started", ...place, task });
  }

  #pass(by: Said["by"], text: string, line: number): void {
    const { chat, overhear } = this.#context;
    if (chat.agent === undefined) overhear?.({ session: chat.session, line, by, text });
  }

  #absolute(path: string): string {
    const { cwd } = this.#context;
    return cwd === undefined || isAbsolute(path) || /^[A-Za-z]:/.test(path) ? path : join(cwd, path);
  }

  /** The query is in the key because a rewind can put another prompt in a turn's place. */
  #place(line: number, suffix = ""): Place {
    const { id, agent } = this.#context.chat;
    const { number, query } = this.#state.turn;
    return { key: `${id}:${number}:${query}${suffix}`, at: null, line, agent };
  }

  #observe(...facts: Observation[]): void {
    for (const fact of facts) this.#report.observe(this.#context.chat.session, fact);
  }
}
