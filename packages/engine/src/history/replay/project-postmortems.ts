// Folds a scope one project at a time, so that new lines cost only their own project, and memory only the largest.
import { Effect } from "effect";
import { sortedBy } from "../../base/collections.ts";
import type { Machines } from "../../domain/run/run.ts";
import { isAlways } from "../../domain/stay/window.ts";
import {
  type ProjectPostmortem,
  projectPostmortemOf,
  type Question,
} from "../../projections/postmortem/project-postmortem.ts";
import { Installation } from "../../store/installation.ts";
import { Snapshots } from "../../store/journal/snapshots.ts";
import { type FoldInputs, familiesByProject, foldHistory, revisionOf } from "../sessions/fold.ts";

export const projectPostmortemsOf = Effect.fnUntraced(function* (
  grounds: FoldInputs,
  { window, by }: Pick<Question, "window" | "by">,
) {
  const { adapters } = yield* Installation;
  const snapshots = yield* Snapshots;
  const machines: Machines = new Map();
  // The usual question has snapshots of its own. Any other is one of too many, and `--by day` depends on the zone.
  const isKept = isAlways(window) && by === undefined;
  const abilities = JSON.stringify(adapters.map((adapter) => adapter.abilities));

  const chapters: ProjectPostmortem[] = [];
  for (const [project, families] of sortedBy(familiesByProject(grounds), ([path]) => [path ?? ""])) {
    const own: FoldInputs = { ...grounds, families, scope: (other) => other === project };
    const name = `chapter ${project}`;
    const revision = isKept ? revisionOf(own) + abilities : "";
    const kept = isKept ? snapshots.get<ProjectPostmortem>(name, revision) : undefined;
    const chapter =
      kept ?? projectPostmortemOf({ ...(yield* foldHistory(own, window, machines)), window, by, adapters });
    if (isKept && !kept) snapshots.put(name, revision, chapter);
    chapters.push(chapter);
  }
  return chapters;
});
