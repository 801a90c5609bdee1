// What is remembered from one event to the next.
import type { JsonObject, Observation, Operation, Tokens, Usage, Write } from "@escouade/engine/adapter";
import type { Place } from "../calls.ts";
import type { StoredRequest } from "./session-store.ts";

/** Calls and work whose end never shows are forgotten past this many. */
const MAX_REMEMBERED = 200;

export interface OpenTurn {
  readonly agent?: string | undefined;
  /** What the current request's reply was. */
  reply?: "calls" | "answer" | "question" | undefined;
}

export interface OpenCall {
  readonly id: string;
  readonly tool: string;
  readonly writes: readonly Write[];
  /** The sub-agent that the call sets to work again. */
  readonly wakes?: string | undefined;
  readonly isBackground: boolean;
  readonly operations?: readonly Operation[] | undefined;
  /** The title of the plan that the call proposes. */
  readonly title?: string | undefined;
  /** The running command whose output the call reads. */
  readonly shell?: string | undefined;
  /** Since when nothing can have held the call up. Null if that is unknown. */
  runsSince: number | null;
}

/** A sub-agent or a command that its call left running. */
export interface Work {
  /** The id by which notices name the work. */
  readonly id: string;
  readonly call: string;
  readonly agent?: string | undefined;
  /** What a command is doing, until it is known how that went. */
  operations?: readonly Operation[] | undefined;
  hasEnded?: true;
}

interface Notice {
  readonly place: Place;
  readonly prompt?: string | undefined;
  readonly call?: string | undefined;
  readonly from?: string | undefined;
}

export interface ModelTotal extends Usage {
  readonly model: string;
  readonly requests: number;
}

/** What is known of one model's requests in a stretch, apart from any total. */
export interface Tally {
  readonly model: string;
  /** The requests came before the stretch's last compaction. */
  readonly isCompacted: boolean;
  replies: number;
  output: number;
  rows: number;
  stored: Tokens;
}

/** The part of a session that one process ran. */
interface Stretch {
  readonly rank: number;
  readonly tallies: Tally[];
  /** The signatures of the latest rows that were reported. */
  readonly rows: string[];
  /** False from a shutdown until the next start. */
  isOpen: boolean;
  /** Its replies' output has been reported as an incomplete figure. */
  hasGap?: true;
  /** It began at a fork, so its totals may hold work of the parent's that no shutdown has summed. */
  isForked?: true;
  /** The request that the last reply came from. */
  call?: string | undefined;
  compaction?: ModelTotal | undefined;
}

export const newStretch = (rank: number): Stretch => ({ rank, tallies: [], rows: [], isOpen: true });

export interface Meter {
  /** The last running total. */
  total: number;
  /** What was reported on top of that total, request by request. */
  ahead: number;
}

export interface State {
  session?: string;
  cwd?: string | undefined;
  /** Where the harness last said that it was, until a turn reports it. After that, the branch may be stale. */
  context?: { readonly branch: string | undefined } | undefined;
  /** The folder that was reported last. */
  folder?: string | undefined;
  /** The mode that was chosen last, and the one that was reported last. */
  isPlanning?: boolean;
  wasPlanning?: boolean;
  /** Older versions leave no record of a wait for permission. */
  showsPermissions?: boolean;
  model?: string | undefined;
  /** The title's fingerprint. */
  title?: string;
  /** The time of the event before. */
  at: number | null;
  /** The line of the event before. */
  line: number;
  /** The sub-agents that have facts. A fork marks each one's as copied. */
  agents: string[];
  turns: OpenTurn[];
  calls: OpenCall[];
  permissions: { readonly id: string; readonly call: string; readonly at: number | null }[];
  work: Work[];
  /** Typed skills, which are recorded before their prompt. */
  skills: string[];
  /** A notice that came while the agent was idle. It starts a turn if the agent wakes. */
  notice?: Notice | undefined;
  /** The fingerprint of the text with which a stop hook sent the agent back. */
  feedback?: string | undefined;
  hasUsageRecords: boolean;
  /** The models' totals at the last shutdown. */
  totals: ModelTotal[];
  stretch: Stretch;
  /** The last row of the store that was passed. */
  rowId: number;
  /** The signatures of the compactions, whose rows an older store does not label. */
  compactions: string[];
  nanoCredits: Meter;
  premiumRequests: Meter;
}

export const initialState = (): State => ({
  at: null,
  line: 0,
  agents: [],
  turns: [],
  calls: [],
  permissions: [],
  work: [],
  skills: [],
  hasUsageRecords: false,
  totals: [],
  stretch: newStretch(0),
  rowId: 0,
  compactions: [],
  nanoCredits: { total: 0, ahead: 0 },
  premiumRequests: { total: 0, ahead: 0 },
});

export interface Event {
  readonly data: JsonObject;
  readonly place: Place;
  readonly session: string;
  readonly state: State;
  observe(observation: Observation): void;
  /** Takes the session's next rows from the store. */
  rowsUntil(time: number): readonly StoredRequest[];
}

export function remember<Item>(list: Item[], item: Item): void {
  if (list.push(item) > MAX_REMEMBERED) list.shift();
}

/** Removes the first item that matches, and returns it. */
export function take<Item>(list: Item[], matches: (item: Item) => boolean): Item | undefined {
  const index = list.findIndex(matches);
  return index < 0 ? undefined : list.splice(index, 1)[0];
}
