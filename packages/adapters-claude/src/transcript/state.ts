import type { Observation, Observed, Operation, Overhear, PromptFacts, Tokens, Write } from "@escouade/engine/adapter";
import type { IsDefined } from "../folders.ts";

/** A tool call whose result has not come yet. */
export interface OpenCall {
  readonly id: string;
  readonly tool: string;
  readonly at: number | null;
  /** When the call began to run, which is after any wait for permission. */
  startedAt?: number | undefined;
  /** How long the call had run at its last progress record. */
  ranMs?: number | undefined;
  /** The sub-agent that its progress records relay, with the model and the context's size of its last request. */
  relayed?: { readonly agent: string; readonly model?: string | undefined; readonly context?: number | undefined };
  readonly operations?: readonly Operation[] | undefined;
  /** The title of the plan that the call proposes. */
  readonly title?: string | undefined;
  readonly write?: Write;
  readonly command?: Command;
  readonly isBackground: boolean;
  readonly recipient?: string;
  /** The name asked for a teammate. */
  readonly name?: string;
  /** The type of a message in the team's own protocol. */
  readonly protocol?: string | undefined;
  readonly task?: TaskChange | undefined;
}

/** A shell line that is still running after its call came back. */
export interface BackgroundCall {
  readonly id: string;
  /** The harness's own id for the work. */
  readonly task: string | undefined;
  readonly agent: string | undefined;
  readonly operations: readonly Operation[];
}

export type TaskChange = Partial<Pick<Observed<"task-updated">, "task" | "title" | "details" | "owner" | "status">>;

export interface Command {
  readonly name: string;
  readonly args?: string | undefined;
  readonly guessed?: true;
}

export interface QueuedPrompt {
  readonly fingerprint: string;
  readonly facts: PromptFacts;
}

export type Request = Observed<"request-made">;

/** An agent's latest reply, which more lines may add to. */
export interface Reply {
  readonly agent: string | undefined;
  readonly id: string;
  readonly requestId: string | undefined;
  /** Why the model stopped, once a line says. */
  stop: string | undefined;
  /** What the model has been given since the reply's last line. */
  since?: "prompt" | "other" | undefined;
  /** The request as it was reported last, and the sum of its tokens. */
  request: Request;
  size: number;
  /** How many web searches each of its calls ran. */
  searches?: Record<string, number>;
}

export type Total = Tokens & { readonly costUsd: number };

/** What reading a line needs to know of the lines before it. */
export interface State {
  session: string | null;
  /** Whether the session's folder has been reported. */
  located: boolean;
  /** Whether a line of the conversation has been read under this session id. */
  spoke: boolean;
  /** The latest time seen, for the records that have none. */
  at: number | null;
  /** The sub-agents that have been reported, most recent last. */
  agents: string[];
  /** In version 1.0, the recent lines of sub-agents, as pairs of uuid and agent. */
  chains: [string, string][];
  calls: OpenCall[];
  background: BackgroundCall[];
  /** The latest results that had no call. A quick tool's can be written a line or two before it. */
  early: { readonly id: string; readonly error: string | null }[];
  replies: Reply[];
  /** The running totals that were written last, and the sum of those that ended before these began. */
  totals: [model: string, total: Total][];
  earlierTotals: [model: string, total: Total][];
  turnIsOpen: boolean;
  /** The `cwd` and the `gitBranch` that were reported last. A null branch is to be reported again. */
  folder: string | null;
  branch: string | null;
  isPlanning: boolean;
  /** What was typed while the agent worked, and waits its turn. Null stands for a notice. */
  queue: (QueuedPrompt | null)[];
  /** The fingerprints of the latest prompts that left the queue in mid-turn. Some versions then write them again. */
  added: string[];
  /** A typed command that counts as one of the harness's own, unless a prompt turns out to follow it. */
  undecided: {
    readonly command: Command;
    readonly facts: PromptFacts;
    readonly key: string;
    readonly at: number | null;
    readonly line: number;
  } | null;
  /** The command that the agent has just loaded, which older versions then echo as if it had been typed. */
  loaded: string | null;
  title: string | null;
  /** In `calls.jsonl.record`, the model of the request whose usage comes next. */
  sideModel: string | null;
}

export function initialState(): State {
  return {
    session: null,
    located: false,
    spoke: false,
    at: null,
    agents: [],
    chains: [],
    calls: [],
    background: [],
    early: [],
    replies: [],
    totals: [],
    earlierTotals: [],
    turnIsOpen: false,
    folder: null,
    branch: null,
    isPlanning: false,
    queue: [],
    added: [],
    undecided: null,
    loaded: null,
    title: null,
    sideModel: null,
  };
}

/** The record being read, and the way to report its facts. */
export interface Line {
  readonly state: State;
  readonly session: string;
  /** The record's uuid, which a copy keeps. */
  readonly key: string;
  readonly at: number | null;
  readonly line: number;
  readonly agent: string | undefined;
  readonly isDefined: IsDefined;
  readonly overhear?: Overhear | undefined;
  observe(observation: Observation): void;
}

/** The fields that every fact of a record has. */
export const placeOf = (record: Line, key = record.key): Pick<Observation, "key" | "at" | "line" | "agent"> => ({
  key,
  at: record.at,
  line: record.line,
  agent: record.agent,
});
