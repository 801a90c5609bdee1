// Sets the runs of plans beside the sessions of a post-mortem.
import type { Window } from "../../domain/stay/window.ts";
import type { Finding } from "../documents/finding.ts";
import type { PlanView } from "../documents/plan.ts";
import type { PathLink, Postmortem } from "../documents/postmortem.ts";
import { findingsWith, overlaps, recosting, sumOfKnown } from "../postmortem/orchestrated.ts";

export interface PlanReplay {
  readonly view: PlanView;
  /** Each agent that held a seat, at the cost that was measured when it ended. */
  readonly members: readonly {
    readonly seat: string;
    readonly sessions: readonly string[];
    readonly costUsd: number | null;
  }[];
  readonly findings: readonly Finding[];
  readonly path: readonly PathLink[];
}

export function withPlans(postmortem: Postmortem, plans: readonly PlanReplay[], window: Window): Postmortem {
  const shown = plans.filter(({ view }) => overlaps(window, view));
  if (shown.length === 0) return postmortem;
  const recost = recosting(postmortem, window);
  const viewOf = ({ view, members: measured }: PlanReplay): PlanView => {
    const members = measured.map(recost);
    const waves = view.waves.map((wave) => ({
      ...wave,
      agents: wave.agents.map((one) => ({
        ...one,
        costUsd: sumOfKnown(members.filter(({ seat }) => seat === one.id)),
      })),
    }));
    return { ...view, waves, costUsd: sumOfKnown(members) };
  };
  return { ...postmortem, plans: shown.map(viewOf), findings: findingsWith(postmortem, shown, window) };
}
