// Lays a model's reading over a project's workflows. It is kept in the journal, and no workflow file gets it.
import type { Event } from "../../domain/event.ts";
import { isEmpty, NO_REFINEMENT, refine, workflowsOf } from "../../domain/workflow/refinement.ts";
import type { Corrections, Refinement, Workflow } from "../../domain/workflow/schema.ts";
import type { LoneCommand } from "../discovery/discovery.ts";
import { type MergedWorkflow, unsaved } from "./merge.ts";
import type { WorkflowFolders } from "./places.ts";

interface Layers {
  readonly readings: readonly { readonly since: number; readonly workflows: readonly Workflow[] }[];
  readonly merged: readonly MergedWorkflow[];
  readonly alone: readonly LoneCommand[];
}

export const refinementIn = (events: readonly Event[]): Refinement =>
  events.findLast((event) => event.type === "workflows-refined")?.refinement ?? NO_REFINEMENT;

/** Like a person's corrections, a model's apply to every version of a workflow, and so to all past history. */
export function withRefinement(
  layers: Layers,
  refinement: Refinement,
  corrections: readonly Corrections[],
  places: WorkflowFolders,
): Layers {
  if (isEmpty(refinement)) return layers;
  const found = layers.merged.map(({ workflow }) => workflow);
  const { kept, added } = refine(found, refinement, corrections);
  const freed = found.flatMap(({ doors, harness, repo }, index) =>
    doors
      .filter(({ name }) => !kept[index]?.doors.some((door) => door.name === name))
      .map(({ name, command, path, description }) => {
        const why = refinement.notSteps.some((step) => step.repo === repo && step.name === name)
          ? "a model's reading says that it is no step"
          : "a model's reading leaves no way between it and another step";
        return { name, command, harness, repo, path, description, why };
      }),
  );
  return {
    readings: (layers.readings.length > 0 ? layers.readings : [{ since: 0, workflows: [] }]).map(
      ({ since, workflows }) => ({ since, workflows: workflowsOf(refine(workflows, refinement, corrections)) }),
    ),
    merged: [
      ...layers.merged.flatMap((one, index) => {
        const workflow = kept[index];
        return workflow ? { ...one, workflow, unrefined: one.workflow } : [];
      }),
      ...added.map((workflow) => unsaved(workflow, places)),
    ],
    alone: [...layers.alone, ...freed],
  };
}
