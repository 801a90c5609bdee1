// Adds what history shows to the workflows that a fold follows. Brakes and sharing fold without it.
import { Effect } from "effect";
import { ALWAYS } from "../../domain/stay/window.ts";
import { correct } from "../../domain/workflow/correct.ts";
import { doorKey } from "../../domain/workflow/graph.ts";
import type { WorkflowHistory } from "../../domain/workflow/history.ts";
import type { ProjectWorkflows } from "../../project-files/workflows/read-workflows.ts";
import { snapshot } from "../../store/journal/snapshots.ts";
import { type FoldInputs, familiesByProject, foldHistory, foldInputsOf, revisionOf } from "../sessions/fold.ts";
import type { Family, Scope, SessionIndex } from "../sessions/session-index.ts";
import { commandTracesOf } from "./command-traces.ts";
import { commandNamesOf, type MinedHistory, mineHistory } from "./mine.ts";
import { votesOf } from "./successions.ts";

/** Votes come from all of a project's history, folded under what is declared, so nothing mined votes for itself. */
export function votesIn(inputs: FoldInputs, project: string, families: readonly Family[], reading: ProjectWorkflows) {
  const own: FoldInputs = { ...inputs, families, scope: (other) => other === project };
  const names = commandNamesOf(reading);
  const revision = revisionOf(own) + JSON.stringify([...names]);
  const nameOf = (command: string): string | undefined => {
    const key = doorKey(command);
    if (key !== "" && !names.has(key)) names.set(key, command);
    return names.get(key);
  };
  const count = Effect.gen(function* () {
    // A replay goes on to examine the sessions, and would otherwise read each one twice.
    const { examining } = yield* Effect.promise(() => import("../sessions/traces.ts"));
    const { pieces } = yield* foldHistory(examining(own), ALWAYS);
    return votesOf(commandTracesOf(pieces, nameOf));
  });
  return snapshot(`votes ${project}`, revision, count);
}

const following = (history: WorkflowHistory, { amendments, found }: MinedHistory): WorkflowHistory =>
  history.changed((all) => {
    // A mined workflow that was saved and then deleted has left an older version of itself.
    const graphs = all.filter(({ workflow }) => !found.some(({ id }) => id === workflow.id));
    return [
      ...graphs.map(({ workflow }) => {
        const amendment = amendments.find(({ kept }) => kept.workflow.id === workflow.id);
        return amendment ? correct(workflow, amendment.added) : workflow;
      }),
      // While its commands still had files that declared a workflow, those files hold.
      ...found.filter(({ steps }) => !steps.some(({ name }) => graphs.some((graph) => graph.stepEnteredBy(name)))),
    ];
  });

export const withMined = Effect.fnUntraced(function* (inputs: FoldInputs) {
  const histories = new Map<string | null, WorkflowHistory>();
  for (const [project, families] of familiesByProject(inputs)) {
    const reading = inputs.declared.get(project ?? "");
    if (project === null || !reading) continue;
    const mined = mineHistory(reading, (yield* votesIn(inputs, project, families, reading)).clear);
    if (mined.found.length + mined.amendments.length > 0) histories.set(project, following(reading.history, mined));
  }
  const result: FoldInputs = {
    ...inputs,
    mined: new Set(histories.keys()),
    workflowsOf: (project) => histories.get(project) ?? inputs.workflowsOf(project),
  };
  return result;
});

/** What a replay folds. */
export const replayInputsOf = (index: SessionIndex, scope: Scope) =>
  Effect.flatMap(foldInputsOf(index, scope), withMined);
