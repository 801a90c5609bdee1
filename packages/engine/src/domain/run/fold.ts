// Gives each stay of a project to a run, in the order of time. A run follows its piece of work.

import { sortedBy } from "../../base/collections.ts";
import type { EventOf } from "../event.ts";
import type { Stay } from "../stay/stay.ts";
import type { WorkflowHistory } from "../workflow/history.ts";
import { PLAN_MODE } from "../workflow/plan-mode.ts";
import { type Arrival, type Machines, type PlacedTrack, Run } from "./run.ts";

const HOUR = 3_600_000;
/** How long a run can lie idle and still be joined. */
export const PATIENCE = { cycle: 7 * 24 * HOUR, prompt: HOUR };
/** Several agents can work in one checkout at once, so the latest run there may not be the idle one. */
export const MAX_PARALLEL = 8;

/** Gives a stay to the run of another stay, or has it start one. */
export type Pin = Pick<EventOf<"run-corrected">, "stay" | "joins">;

interface Guide {
  readonly pins: readonly Pin[];
  pieceOf(stay: Stay): string;
}

/** The latest runs under each key, oldest first. */
class RecentRuns {
  readonly #runs = new Map<string, Run[]>();

  note(key: string, run: Run): void {
    this.#runs.set(key, [...this.of(key).filter((one) => one !== run), run].slice(-MAX_PARALLEL));
  }

  of(key: string): readonly Run[] {
    return this.#runs.get(key) ?? [];
  }

  /** The run that worked last, among those with no turn open that have not been idle for too long. */
  idle(key: string, { stay: { at: now }, graph }: Arrival): Run | undefined {
    if (now === null) return undefined;
    const idle = this.of(key).flatMap((run) => {
      const lastActive = run.lastActive(now);
      // Work that goes on past this instant means that a turn is open. Plan mode hands over in mid-turn.
      const isIdle =
        lastActive !== null &&
        (lastActive <= now || graph === PLAN_MODE) &&
        lastActive >= now - PATIENCE[graph.workflow.kind];
      return isIdle ? [{ run, lastActive }] : [];
    });
    return sortedBy(idle, ({ run, lastActive }) => [-lastActive, run.id])[0]?.run;
  }
}

export function foldRuns(
  sessions: readonly PlacedTrack[],
  workflows: WorkflowHistory,
  { pins, pieceOf }: Guide,
  machines: Machines,
): Run[] {
  const pinned = new Map(pins.map(({ stay, joins }) => [stay, joins]));
  const parents = new Map(sessions.map(({ harness, id, parent }) => [`${harness} ${id}`, parent]));
  const runs: Run[] = [];
  const byStay = new Map<string, Run>();
  const bySession = new Map<string, Run>();
  const recent = new RecentRuns();

  const ownRun = ({ session: { harness, id }, graph }: Arrival): Run | undefined => {
    const line = new Set<string>();
    // A fork goes on with the run of its nearest ancestor that has one.
    for (let at: string | null | undefined = id; at && !line.has(at); at = parents.get(`${harness} ${at}`)) {
      const run = bySession.get(`${harness} ${at} ${graph.workflow.id}`);
      if (run) return run;
      line.add(at);
    }
    return undefined;
  };

  for (const arrival of arrivalsOf(sessions, workflows)) {
    const { session, stay, graph } = arrival;
    const { id: workflow } = graph.workflow;
    const piece = `${workflow} piece ${pieceOf(stay)}`;
    const checkout = `${workflow} in ${session.checkout}`;
    const joins = pinned.get(stay.id);
    const joined = joins ? byStay.get(joins) : undefined;
    const own = ownRun(arrival);
    const same = own && recent.of(piece).includes(own) ? own : recent.idle(piece, arrival);
    // A prompt loop takes any turn that plays its prompt. Any other run takes a new piece only as a lap.
    let run = joins === null ? undefined : (joined ?? same ?? own ?? recent.idle(checkout, arrival));
    if (!run?.enter(arrival, joined ? "joined" : same ? "same piece" : "next piece")) {
      run = new Run(arrival, machines);
      runs.push(run);
    }
    for (const key of [piece, checkout]) recent.note(key, run);
    byStay.set(stay.id, run);
    bySession.set(`${session.harness} ${session.id} ${workflow}`, run);
  }
  return runs;
}

/** Orders stays by time across sessions, and by position within one, even where its clock stepped back. */
function arrivalsOf(sessions: readonly PlacedTrack[], workflows: WorkflowHistory): Arrival[] {
  const timed = sessions.flatMap((session) => {
    let time = Number.NEGATIVE_INFINITY;
    return session.stays.flatMap((stay, index) => {
      time = Math.max(time, stay.at ?? time);
      const graph = stay.version === null ? undefined : workflows.version(stay.version);
      const step = graph?.step(stay.step);
      return graph && step
        ? [{ arrival: { session, stay, graph, step }, rank: [time, session.harness, session.id, index] }]
        : [];
    });
  });
  return sortedBy(timed, ({ rank }) => rank).map(({ arrival }) => arrival);
}
