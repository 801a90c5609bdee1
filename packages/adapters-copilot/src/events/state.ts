// What is remembered from one event to the next.
import type { JsonObject, Observation, Operation, Usage, Write } from "@escouade/engine/adapter";
import type { Place } from "../calls.ts";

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
  /** The models' totals at the last shutdown, and at the last one before the fork. */
  totals: ModelTotal[];
  inherited: ModelTotal[];
  nanoCredits: Meter;
  premiumRequests: Meter;
}

export const initialState = (): State => ({
  at: null,
  agents: [],
  turns: [],
  calls: [],
  permissions: [],
  work: [],
  skills: [],
  hasUsageRecords: false,
  totals: [],
  inherited: [],
  nanoCredits: { total: 0, ahead: 0 },
  premiumRequests: { total: 0, ahead: 0 },
});

export interface Event {
  readonly data: JsonObject;
  readonly place: Place;
  readonly session: string;
  readonly state: State;
  observe(observation: Observation): void;
}

export function remember<Item>(list: Item[], item: Item): void {
  if (list.push(item) > MAX_REMEMBERED) list.shift();
}

/** Removes the first item that matches, and returns it. */
export function take<Item>(list: Item[], matches: (item: Item) => boolean): Item | undefined {
  const index = list.findIndex(matches);
  return index < 0 ? undefined : list.splice(index, 1)[0];
}
