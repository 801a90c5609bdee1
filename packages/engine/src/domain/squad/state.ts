// What is known of a squad. Only `fold/` changes this state.

import type { Parent } from "../agent/events.ts";
import type { Change, Happening, Kind, Lead, Purpose, SquadOpening } from "./events.ts";
import type { Criterion, Task, Teammate, Terms, Tier } from "./mission.ts";

export const LEAD = "lead";
export const MAX_STRIKES = 2;

interface Turn {
  readonly purpose: Purpose;
  readonly subject: string | null;
  readonly text: string;
  readonly at: number;
  isRecalled: boolean;
  /** Sweeps in a row at which the agent had not been heard from. */
  silentSweeps: number;
  /** The messages that are set aside to be steered into this turn. */
  readonly steered: string[];
}

/** One agent. A codename is held by one agent after another. */
export interface SquadMember {
  readonly id: string;
  readonly name: string;
  readonly kind: Kind;
  /** What a reviewer judges. */
  readonly subject: string | null;
  readonly tier: Tier;
  readonly model: string | null;
  /** The version of the agent's charter. */
  readonly charter: number;
  readonly predecessor: string | null;
  readonly enlistedAt: number;
  session: string | null;
  /** `lost` is an agent that went without being dismissed. */
  status: "starting" | "live" | "retired" | "stopped" | "lost";
  note: string | null;
  leftAt: number | null;
  /** Whether the agent's processes are known to be gone. */
  isGone: boolean;
  /** How many turns the agent has been asked for, and the one that is open. */
  turns: number;
  turn: Turn | null;
  measures: Omit<Happening<"agent-measured">, "type" | "at" | "agent">;
}

interface Rotation {
  readonly leaver: string | null;
  readonly reason: string;
  readonly tier: Tier;
  readonly at: number;
  /** The version of the charter that the successor needs. */
  readonly version: number;
  requestsLeft: number;
  handoff: string | null;
}

export type Message = Happening<"message-sent">;
type Charter = Happening<"charter-written">;

/** A codename, with all who have worked under it. */
export interface Seat {
  teammate: Teammate;
  readonly kind: Exclude<Kind, "reviewer">;
  tier: Tier;
  readonly charters: Charter[];
  readonly members: SquadMember[];
  rotation: Rotation | null;
  /** The latest handoff, which opens its successor's brief. */
  handoff: string | null;
  /** Every handoff, with the version of its writer's charter. */
  readonly handoffs: { readonly text: string; readonly charter: number; readonly at: number }[];
  /** Agents lost since the seat last got something done. */
  losses: number;
  /** Agents in a row that never opened a session. */
  failedSpawns: number;
  /** How often the next charter has been asked for. */
  charterRequests: number;
  /** The seat's messages, as the budget counts them. */
  sent: number;
  hasConsolidated: boolean;
  /** Whether the seat's work was planned again without it. */
  isDropped: boolean;
}

/** The verification of a task that was reported done, or of an exit criterion. */
export interface Trial {
  /** `quiet` is a check that failed while a peer was writing, and waits for the writers to be idle. */
  check: "due" | "running" | "quiet" | "passed" | "failed";
  mark: string | null;
  isContended: boolean;
  isRerun: boolean;
  review: "due" | "passed" | "failed";
  reviewers: number;
  output: string;
}

interface Strike {
  /** What was tried: see `attemptOf`. */
  readonly attempt: string;
  readonly name: string;
  readonly reason: string;
  readonly at: number;
}

export interface TaskState {
  task: Task;
  status: "open" | "in progress" | "blocked" | "stalled" | "verifying" | "completed" | "handed back" | "carried";
  since: number;
  /** The attempt that is under way or was last made, and the agent that made it. */
  attempt: string | null;
  agent: string | null;
  readonly strikes: Strike[];
  /** The checkpoints sent in this attempt. */
  checkpoints: number;
  silentSweeps: number;
  /** Rotations of the task's owner since a person last planned the task. */
  rotations: number;
  trial: Trial | null;
  /** What the task's last verification said. */
  feedback: string | null;
  /** Why the task was last handed back. */
  setback?: string;
}

export interface CriterionState {
  /** `E1`, `E2` and so on. */
  readonly id: string;
  readonly criterion: Criterion;
  trial: Trial | null;
}

export interface Gate extends Omit<Happening<"gate-raised">, "type"> {
  decision: Happening<"gate-decided"> | null;
  /** Whether an approval that was given ahead has been used. */
  isUsed: boolean;
}

interface Edit {
  readonly id: string;
  readonly file: string;
  readonly change: Change;
}

interface LogEntry {
  readonly at: number;
  readonly by: string;
  readonly text: string;
}

export type Phase = "stand-up" | "run" | "rotate" | "dissolve" | "dissolved";

export interface SquadState {
  readonly opening: SquadOpening;
  terms: Terms;
  lead: Lead;
  parent: Parent | null;
  readonly seats: Map<string, Seat>;
  /** In the order that they were enlisted. */
  readonly members: Map<string, SquadMember>;
  readonly tasks: Map<string, TaskState>;
  /** The tasks that are begun and not completed, so that a long mission's fold need not go through them all. */
  readonly begun: Set<TaskState>;
  criteria: CriterionState[];
  /** Whether the exit criteria are being run, and whether they have failed since the last change. */
  exit: "unasked" | "running" | "failed";
  readonly messages: Message[];
  /** The messages not yet delivered, by recipient. */
  readonly mail: Map<string, Map<string, Message>>;
  readonly gates: Map<string, Gate>;
  /** The edits that wait for the lead to confirm them. */
  readonly edits: Map<string, Edit>;
  editsProposed: number;
  readonly log: LogEntry[];
  sweptAt: number;
  sweeps: number;
  isSweepAsked: boolean;
  dissolution: Happening<"dissolve-begun"> | null;
  archive: Happening<"archive-begun"> | null;
  /** The time of the latest event. */
  lastAt: number;
  /** How many events the squad has. */
  events: number;
}

export const isServing = ({ status }: SquadMember): boolean => status === "starting" || status === "live";

/** The agent that works under a codename now. */
export function holderOf(seat: Seat | undefined): SquadMember | undefined {
  const last = seat?.members.at(-1);
  return last && isServing(last) ? last : undefined;
}

export const teammatesOf = ({ seats }: SquadState): Seat[] =>
  [...seats.values()].filter(({ kind, isDropped }) => kind === "teammate" && !isDropped);

export const forgeOf = ({ seats, opening }: SquadState): Seat => seats.get(opening.mission.forge.name) as Seat;

/** A deliverable in the registry gets its full path, since the registry is not in the squad's worktree. */
export function deliverablesOf({ opening: { slug, registry } }: SquadState, { produces }: Task): string[] {
  const inside = `.escouade/${slug}/`;
  return produces.map((path) => (path.startsWith(inside) ? `${registry}/${path.slice(inside.length)}` : path));
}

export const mailFor = ({ mail }: SquadState, name: string): Message[] => [...(mail.get(name)?.values() ?? [])];

/** The messages that are not already on their way into the member's turn. */
export const unsteeredFor = (squad: SquadState, name: string, member: SquadMember | undefined): Message[] =>
  mailFor(squad, name).filter(({ message }) => !member?.turn?.steered.includes(message));

export const openGates = ({ gates }: SquadState): Gate[] =>
  [...gates.values()].filter(({ decision }) => decision === null);

export function spentBy({ members }: SquadState): number {
  let sum = 0;
  for (const { measures } of members.values()) sum += measures.costUsd ?? 0;
  return sum;
}

export const isPastCap = (squad: SquadState): boolean =>
  squad.terms.budget.usd !== null && spentBy(squad) >= squad.terms.budget.usd;

/** Two attempts are the same if the task, the teammate with its charter, and the model all are. */
export function attemptOf(
  { title, details, produces, check, review }: Task,
  { name, charter, model }: SquadMember,
): string {
  return JSON.stringify([title, details, produces, check, review, name, charter, model]);
}

export const strikesOn = ({ strikes }: TaskState, attempt: string | null): number =>
  strikes.filter((strike) => strike.attempt === attempt).length;

export const trialOf = ({ tasks, criteria }: SquadState, subject: string): Trial | undefined =>
  (tasks.get(subject) ?? criteria.find(({ id }) => id === subject))?.trial ?? undefined;

export const isMet = ({ trial }: { readonly trial: Trial | null }): boolean =>
  trial?.check === "passed" && trial.review === "passed";

export const hasFailed = ({ trial }: { readonly trial: Trial | null }): boolean =>
  trial?.check === "failed" || trial?.review === "failed";

/** Teammates that may be changing files now. One that waits at a gate or a usage limit is not. */
export function writersOf(squad: SquadState): SquadMember[] {
  const held = new Set(openGates(squad).flatMap(({ agent, request }) => (request === null ? [] : agent)));
  return teammatesOf(squad)
    .flatMap((seat) => holderOf(seat) ?? [])
    .filter(({ id, turn, measures }) => turn !== null && !held.has(id) && !measures.isPaused);
}
