// Counts how often history took each way between steps, declared or not, and proposes the common undeclared ones.
import { relative, sep } from "node:path";
import { groupBy, sortedBy } from "../../base/collections.ts";
import type { Run } from "../../domain/run/run.ts";
import type { Transition } from "../../domain/workflow/schema.ts";
import type { LiveWorkflow } from "../../project-files/discovery/live-state.ts";

/** When an undeclared way is common. The share is of all the times that its step was left. */
const COMMON = { times: 3, runs: 2, share: 1 / 5 };

export interface CountedTransition extends Transition {
  readonly taken: number;
}

export interface CountedWorkflow extends Omit<LiveWorkflow, "transitions"> {
  readonly transitions: readonly CountedTransition[];
  readonly runs: number;
}

export interface WayProposal {
  readonly kind: "link";
  /** The workflow's id. */
  readonly workflow: string;
  readonly from: string;
  readonly to: string;
  readonly back: boolean;
  readonly taken: number;
  /** How many times `from` was left for another step. */
  readonly outOf: number;
  readonly runs: number;
}

/** A session in one repository of several knows that repository's workflow by an id without the repository. */
export function runsOf({ id }: LiveWorkflow, runs: readonly Run[], project: string): Run[] {
  return runs.filter(({ stays: [first] }) => {
    const repo = relative(project, first?.session.project ?? project).replaceAll(sep, "/");
    return repo + first?.graph.workflow.id === id;
  });
}

export function countWays(
  workflow: LiveWorkflow,
  runs: readonly Run[],
): { workflow: CountedWorkflow; proposals: WayProposal[] } {
  const entries = runs.flatMap((run) =>
    run.stays.map(({ step, stay, passage }) => ({
      run,
      from: passage.from,
      to: step.name,
      isLap: passage.kind === "lap",
      relaunches: stay.relaunches.length,
    })),
  );
  const leaving = groupBy(entries, ({ from }) => from);

  const taken = ({ from, to }: Transition): number =>
    // A step returns to itself by launching its checker again, and not by being typed twice.
    from === to && workflow.kind === "cycle"
      ? entries.reduce((sum, entry) => sum + (entry.to === to ? entry.relaunches : 0), 0)
      : (leaving.get(from) ?? []).filter((entry) => entry.to === to).length;

  const { steps } = workflow;
  const proposals = steps.flatMap(({ name: from, order }) => {
    const departures = (leaving.get(from) ?? []).filter(({ to }) => to !== from);
    return steps.flatMap(({ name: to, order: reached }): WayProposal[] => {
      // A lap starts the next piece of work, which a declared way would call rework.
      const trips = departures.filter((entry) => entry.to === to && !entry.isLap);
      const counts = { taken: trips.length, outOf: departures.length, runs: new Set(trips.map(({ run }) => run)).size };
      const isCommon =
        counts.taken >= COMMON.times && counts.runs >= COMMON.runs && counts.taken / counts.outOf >= COMMON.share;
      if (!isCommon || workflow.transitions.some((way) => way.from === from && way.to === to)) return [];
      return [{ kind: "link", workflow: workflow.id, from, to, back: reached < order, ...counts }];
    });
  });

  const transitions = workflow.transitions.map((transition) => ({ ...transition, taken: taken(transition) }));
  return {
    workflow: { ...workflow, transitions, runs: runs.length },
    proposals: sortedBy(proposals, (proposal) => [-proposal.taken]),
  };
}
