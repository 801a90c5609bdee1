// What is remembered between the lines of a rollout. It is stored, so its only texts are excerpts and fingerprints.
import type { Expansion, Observation, Operation, Overhear, PromptFacts, Report, Write } from "@escouade/engine/adapter";
import type { Acceptance } from "../typed-prompt.ts";

export interface OpenCall {
  readonly id: string;
  readonly tool: string;
  readonly at: number | null;
  /** The fields from here on are what to report if the call works. */
  skill?: string | undefined;
  writes?: readonly Write[] | undefined;
  role?: string | undefined;
  task?: string | undefined;
  target?: string | undefined;
  operations?: readonly Operation[] | undefined;
  /** The call that started the command which this one waits for. */
  polls?: string | undefined;
  /** Whether an item has already said what the call did. */
  hasItems?: boolean;
}

/** A command that outlived its call. A later call, or its item, says how it ended. */
interface Process {
  readonly id: string;
  readonly call: string;
  readonly operations: readonly Operation[];
}

export interface Turn {
  readonly id: string;
  readonly at: number | null;
  /** Whether Codex marks its start and end, which the oldest rollouts do not. */
  readonly isMarked: boolean;
  /** It was copied from a conversation with another harness. */
  readonly imported: true | undefined;
  /** How the turn's start was reported, if it has been. */
  opened?: "prompted" | "unprompted";
  asks?: boolean;
  failed?: boolean;
}

/** A prompt that the model has yet to act on, and whose skills may still be injected. */
export interface Prompt {
  readonly key: string;
  readonly at: number | null;
  readonly line: number;
  readonly fingerprint: string | undefined;
  readonly facts: PromptFacts;
  /** Set if the prompt accepts a plan. */
  readonly accepts: Acceptance | undefined;
  /** The prompt came while a turn was running. */
  readonly steers: boolean;
  /** The names that the prompt mentions, in order, and then any other skill that it injected. */
  readonly mentions: PendingSkill[];
  /** How many of its skills have been reported. */
  reported: number;
}

export interface PendingSkill {
  readonly fingerprint: string;
  readonly args: string | undefined;
  /** Set once the skill has been injected. */
  name?: string;
  isReported?: boolean;
}

interface Copy {
  /** The ordinal of the first record that is not copied, if the file gives it. */
  readonly end: number | undefined;
  /** When the last copied prompt was written. */
  at: number | null;
}

export interface State {
  /** Empty until the first record. */
  thread: string;
  session: string;
  agent?: string | undefined;
  cwd?: string | undefined;
  /** The folder that was reported last. */
  folder?: string | undefined;
  /** The mode that the settings give, and the one that was reported last. */
  isPlanning?: boolean;
  wasPlanning?: boolean;
  /** The plan that was proposed last. */
  plan?: { readonly title: string | undefined } | undefined;
  model?: string | undefined;
  tier?: string | undefined;
  /** This version of Codex replaces a custom prompt with its text. */
  expandsPrompts?: boolean;
  /** Set while the records are a copy of the parent's. */
  copy?: Copy | undefined;
  turn?: Turn | undefined;
  prompt?: Prompt | undefined;
  calls: OpenCall[];
  processes: Process[];
  /** Running sub-agents, each with the call that set it to work. */
  children: [child: string, call: string][];
  /** The last usage record: its key, what would differ in another response with that key, and the key reported. */
  request?: { readonly key: string; readonly mark: string; readonly reported: string } | undefined;
  /** The web searches of the response whose usage comes next. */
  searches?: number | undefined;
  /** The running total of the last `token_count`. */
  total?: string | undefined;
  /** The next new total only repeats a usage record. */
  awaitsEcho?: boolean;
  /** The totals go on from those of another file, and the model has not answered in this one yet. */
  inheritsTotal?: boolean;
  /** The effects that wait, from a call until the usage of the request that made it. */
  held?: Observation[] | undefined;
}

export const initialState = (): State => ({ thread: "", session: "", calls: [], processes: [], children: [] });

/** The line that is being read. */
export interface Line {
  readonly state: State;
  readonly report: Report;
  readonly at: number | null;
  readonly line: number;
  readonly expansionOf: (prompt: string, folder: string | undefined) => Expansion | undefined;
  readonly overhear?: Overhear | undefined;
}

/** A key for a fact that has no id. */
export const keyOf = ({ state, at, line }: Line): string => `${state.thread}:${at}:${line}`;

/** The fields that every fact has. */
export type Place = Pick<Observation, "key" | "at" | "line" | "agent">;

export const placeOf = (current: Line, key = keyOf(current)): Place => ({
  key,
  at: current.at,
  line: current.line,
  agent: current.state.agent,
});
