// Sets squads beside the sessions of a post-mortem.

import { isAlways, type Window } from "../../domain/stay/window.ts";
import type { Postmortem } from "../documents/postmortem.ts";
import type { SquadView } from "../documents/squad.ts";
import { findingsWith, overlaps, recosting, sumOfKnown } from "../postmortem/orchestrated.ts";
import type { SquadReplay } from "./findings.ts";

export function withSquads(postmortem: Postmortem, squads: readonly SquadReplay[], window: Window): Postmortem {
  const shown = squads.filter(({ view }) => overlaps(window, view));
  if (shown.length === 0) return postmortem;
  const recost = recosting(postmortem, window);
  const viewOf = ({ view }: SquadReplay): SquadView => {
    const roster = view.roster.map(recost);
    const rotations = view.rotations.map(({ before, after, ...rotation }) => ({
      ...rotation,
      before: before && recost(before),
      after: after && recost(after),
    }));
    return { ...view, roster, rotations, costUsd: sumOfKnown(roster) };
  };
  return {
    ...postmortem,
    squads: shown.map(viewOf),
    findings: findingsWith(postmortem, shown, window),
    warnings: [
      ...postmortem.warnings,
      ...(isAlways(window) || shown.every(({ view }) => view.startedAt !== null)
        ? []
        : ["A registry's files have no dates, so its squad is shown whole, whatever --since and --until say."]),
      ...shown.flatMap(({ warnings }) => warnings),
    ],
  };
}
