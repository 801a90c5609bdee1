// All that is known of a plan's run, and the questions that are asked of it.
import type { Plan, PlannedAgent, Wave } from "../plan/plan.ts";
import type { Claim, Deviation, Report } from "../plan/report.ts";
import type {
  Cause,
  Happening,
  Inspection,
  Pause,
  PlanOpening,
  Purpose,
  Repository,
  Staffing,
  Stop,
  Tips,
} from "./events.ts";

export const LEAD = "lead";
const SCAFFOLD = "scaffold";
/** The number of the wave that writes the scaffolds. A plan may have a wave 0 of its own. */
export const SCAFFOLDING = -1;
export const MAX_SEND_BACKS = 2;
/** How often a branch may turn the checks red before a person is asked. */
export const MAX_REDS = 2;
/** The limit on messages, so that two agents cannot keep each other at work for ever. */
export const MAX_NOTES = 15;

export interface WaveMember {
  readonly id: string;
  readonly seat: string;
  readonly harness: string;
  readonly model: string | null;
  readonly filledAt: number;
  session: string | null;
  /** How many turns the agent has been asked for. */
  turns: number;
  turn: { readonly text: string; readonly purpose: Purpose; readonly at: number; isRecalled: boolean } | null;
  pause: Pause | null;
  trespasses: number;
  isDismissed: boolean;
  /** No process of the agent is left. */
  isGone: boolean;
  costUsd: number | null;
  isEstimate?: true;
}

export interface Seat {
  readonly id: string;
  readonly wave: number;
  planned: PlannedAgent;
  /** The harness and model that a lead chose in place of the plan's. */
  chosen: { readonly harness: string; readonly model: string | null } | null;
  /** What the set-up left in the seat's worktree. Null until the worktree is made. */
  litter: readonly string[] | null;
  /** The last agent that held the seat. */
  member: WaveMember | null;
  /** What the seat's next turn is for. */
  due: { readonly purpose: Purpose; readonly text: string } | null;
  claim: Claim | null;
  /** Why the report in the agent's last message could not be used. */
  flaw: string | null;
  declared: Deviation[];
  /** The seat's writes in the user's checkout that nobody has been told of. */
  trespasses: readonly string[];
  /** A turn's end is followed by a look at git, and that by a verdict. */
  step: "look" | "judge" | null;
  inspection: Inspection | null;
  /** Why the seat's turn was cut short, until that is judged. */
  failure: { readonly cause: Cause; readonly reason: string } | null;
  report: Report | null;
  /** Whether the seat's report is complete, and true of its branch. */
  isReady: boolean;
  hold: Stop | null;
  sendBacks: number;
  retries: Partial<Record<Cause, number>>;
  reds: number;
  /** The commit that failed a check, and that check. */
  blamed: (Happening<"branch-blamed"> & { readonly commit: string | null }) | null;
  /** The commit that a person has accepted. It is `next` until git has been asked which that is. */
  excused: { readonly commit: string | null } | "next" | null;
  /** The integration branch just after this seat was merged, in the current try. */
  mergedAs: string | null;
}

export interface Note extends Happening<"note-sent"> {
  readonly id: number;
  steeredTo: string | null;
  isDelivered: boolean;
}

export interface WaveState {
  readonly opening: PlanOpening;
  plan: Plan;
  staffing: Staffing;
  isReviewed: boolean;
  hasBegun: boolean;
  /** The wave that has begun and is not cleared. */
  wave: number | null;
  readonly verified: Set<number>;
  readonly bases: Map<number, Tips>;
  /** Where the integration branches were when the merging began, where Escouade left them, and where they last passed. */
  from: Tips;
  tips: Tips;
  proven: Tips;
  scaffolded: Tips | null;
  readonly seats: Map<string, Seat>;
  readonly members: Map<string, WaveMember>;
  readonly notes: Note[];
  /** How many reports have been filed, and what the plan's file holds. */
  filed: number;
  written: { readonly filed: number; readonly state: string };
  stop: Stop | null;
  /** A person has been told that their branch was rewritten, and has gone on. */
  isRewriteKnown: boolean;
  blockedAt: number | null;
  discards: boolean;
  landedAt: number | null;
  readonly warnings: string[];
  /** Worktrees and branches that were left because they hold work. */
  readonly kept: string[];
  readonly log: { readonly at: number; readonly seat: string | null; readonly text: string }[];
}

function scaffoldingOf({ scaffolds }: Plan): Wave[] {
  const agents = [...new Set(scaffolds.map(({ repo }) => repo))].map(
    (repo, index): PlannedAgent => ({
      id: index === 0 ? SCAFFOLD : `${SCAFFOLD}-${index + 1}`,
      role: "interface files",
      task: "",
      files: scaffolds.flatMap((one) => (one.repo === repo ? one.file : [])),
      repo,
      dependencies: [],
      harness: null,
      model: null,
    }),
  );
  return agents.length > 0 ? [{ number: SCAFFOLDING, agents }] : [];
}

/** The scaffolds are written as a wave before the first. */
export const wavesOf = (plan: Plan): Wave[] => [...scaffoldingOf(plan), ...plan.waves];

const inOrder = (_: string, value: unknown): unknown =>
  value && typeof value === "object" && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).toSorted(([one], [other]) => (one < other ? -1 : 1)))
    : value;

/** Compares two values, whatever the order of their keys. */
export const isSame = (one: unknown, other: unknown): boolean =>
  JSON.stringify(one, inOrder) === JSON.stringify(other, inOrder);

export const isScaffold = ({ wave }: Seat): boolean => wave === SCAFFOLDING;

export const nextWave = ({ plan, verified }: WaveState): Wave | undefined =>
  wavesOf(plan).find(({ number }) => !verified.has(number));

/** The seats of the wave that is under way. */
export const seatsAtWork = ({ seats, wave }: WaveState): Seat[] =>
  [...seats.values()].filter((seat) => seat.wave === wave);

export const holderOf = ({ member }: Seat): WaveMember | undefined =>
  member && !member.isDismissed && !member.isGone ? member : undefined;

export const mailFor = ({ notes }: WaveState, seat: string): Note[] =>
  notes.filter(({ to, isDelivered }) => to === seat && !isDelivered);

/** What is steered into an agent's turn is on its way there already. */
export const unsteeredFor = (run: WaveState, seat: string, agent: string): Note[] =>
  mailFor(run, seat).filter(({ steeredTo }) => steeredTo !== agent);

/** A seat is settled once it has reported, and nothing is on its way that could change its branch. */
export const isSettled = (run: WaveState, seat: Seat): boolean =>
  seat.isReady && seat.due === null && seat.hold === null && mailFor(run, seat.id).length === 0;

export const repositoryOf = ({ opening }: WaveState, name: string | null): Repository =>
  (opening.repositories.find((one) => one.name === (name ?? "")) ?? opening.repositories[0]) as Repository;

export const baseOf = (run: WaveState, { wave, planned }: Seat): string =>
  run.bases.get(wave)?.[repositoryOf(run, planned.repo).name] ?? "";

export function staffingOf({ staffing }: WaveState, { chosen, planned }: Seat): NonNullable<Seat["chosen"]> {
  const harness = planned.harness ?? staffing.harness;
  // One harness's model means nothing to another.
  return chosen ?? { harness, model: planned.model ?? (harness === staffing.harness ? staffing.model : null) };
}
