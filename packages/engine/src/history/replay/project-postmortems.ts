// Folds a scope one project at a time, so that new lines cost only their own project, and memory only the largest.

import { Effect } from "effect";
import { sortedBy } from "../../base/collections.ts";
import type { Machines } from "../../domain/run/run.ts";
import { isAlways } from "../../domain/stay/window.ts";
import {
  type PostmortemInputs,
  type ProjectPostmortem,
  projectPostmortemOf,
} from "../../projections/postmortem/project-postmortem.ts";
import { Installation } from "../../store/installation.ts";
import { snapshot } from "../../store/journal/snapshots.ts";
import { type FoldInputs, familiesByProject, foldHistory, revisionOf } from "../sessions/fold.ts";

export const projectPostmortemsOf = Effect.fnUntraced(function* (
  inputs: FoldInputs,
  { window, by }: Pick<PostmortemInputs, "window" | "by">,
) {
  const { adapters } = yield* Installation;
  const machines: Machines = new Map();
  // Only the usual question is cached. There are too many others, and `--by day` depends on the time zone.
  const isCached = isAlways(window) && by === undefined;
  const abilities = JSON.stringify(adapters.map((adapter) => adapter.abilities));

  const parts: ProjectPostmortem[] = [];
  for (const [project, families] of sortedBy(familiesByProject(inputs), ([path]) => [path ?? ""])) {
    const own: FoldInputs = { ...inputs, families, scope: (other) => other === project };
    const fold = Effect.map(foldHistory(own, window, machines), (history) =>
      projectPostmortemOf({ ...history, window, by, adapters }),
    );
    parts.push(yield* isCached ? snapshot(`project ${project}`, revisionOf(own) + abilities, fold) : fold);
  }
  return parts;
});
