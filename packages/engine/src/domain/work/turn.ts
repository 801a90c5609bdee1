// A turn of a project, with its session and what the rules ask of it.

import { sortedBy } from "../../base/collections.ts";
import type { Cue } from "../../harness/vocabulary.ts";
import type { PlacedTrack } from "../run/run.ts";
import type { StepRef } from "../stay/machine.ts";
import type { TurnAct, TurnRecord } from "../stay/turn-log.ts";
import type { WorkflowHistory } from "../workflow/history.ts";
import { PLAN_MODE } from "../workflow/plan-mode.ts";
import { subjectsOf, type WorkSubject } from "./subjects.ts";

export interface WorkTurn extends TurnRecord {
  readonly session: PlacedTrack;
  readonly index: number;
  /** The turn's place among the project's turns, in the order of time. */
  readonly rank: number;
  /** The steps of declared workflows that it entered. */
  readonly steps: readonly StepRef[];
  readonly subjects: readonly WorkSubject[];
}

/** Orders turns by time across sessions, and by position within one, even where its clock stepped back. */
export function projectTurnsOf(sessions: readonly PlacedTrack[], workflows: WorkflowHistory): WorkTurn[] {
  const timed = sessions.flatMap((session) => {
    const entered = session.turns.map((): StepRef[] => []);
    for (const { version, step: name, turnIndex } of session.stays) {
      const graph = version === null ? undefined : workflows.version(version);
      const step = graph?.step(name);
      if (graph && step && graph !== PLAN_MODE) entered[turnIndex]?.push({ graph, step });
    }
    let time = Number.NEGATIVE_INFINITY;
    return session.turns.map((record, index) => {
      time = Math.max(time, record.at ?? time);
      return { record, session, index, time, steps: entered[index] ?? [] };
    });
  });
  return sortedBy(timed, ({ time, session, index }) => [time, session.harness, session.id, index]).map(
    ({ record, session, index, steps }, rank) => ({
      ...record,
      session,
      index,
      rank,
      steps,
      subjects: subjectsOf(record, steps.length > 0),
    }),
  );
}

export const says = ({ cues }: TurnRecord, ...any: Cue[]): boolean => any.some((cue) => cues?.includes(cue));

export const did = ({ acts }: TurnRecord, ...kinds: TurnAct["kind"][]): boolean =>
  acts.some(({ kind }) => kinds.includes(kind));

export const edits = ({ files }: TurnRecord): boolean => files.length > 0;

export const isDelivery = ({ kind, failed }: TurnAct): boolean =>
  !failed && (kind === "commit" || kind === "push" || kind === "open-pull-request");

/** Whether the turn changed or delivered anything. */
export const works = (turn: TurnRecord): boolean => edits(turn) || turn.acts.some(isDelivery);

/** The branch on which a turn last changed or delivered something. It may start and end on other branches. */
export const workBranchOf = ({ acts }: TurnRecord): string | undefined =>
  acts.findLast((act) => act.kind === "edit" || isDelivery(act))?.on;
