// The declared steps that a run went past.
import { getOrCreate } from "../../base/collections.ts";
import { referencesIn } from "../../base/text/references.ts";
import type { FoldedRun, RunStay } from "../../domain/run/run.ts";
import type { Transition, Workflow } from "../../domain/workflow/schema.ts";

interface Skip {
  /** The stay that came too early. */
  readonly arrival: RunStay;
  readonly from: string;
  readonly steps: readonly string[];
}

function leadsTo({ transitions }: Workflow, from: string, to: string, isOpen: (way: Transition) => boolean): boolean {
  const reached = new Set([from]);
  for (const step of reached)
    for (const way of transitions) if (way.from === step && !way.back && isOpen(way)) reached.add(way.to);
  return reached.has(to);
}

const known = new WeakMap<Workflow, Map<string, string[]>>();

/**
 * The steps that every declared way between two steps goes through. A step on one way of several is a choice, and one
 * that is only reached on some condition is optional.
 */
function stepsBetween(workflow: Workflow, from: string, to: string): string[] {
  const isRequired = (name: string): boolean =>
    name !== from &&
    name !== to &&
    !leadsTo(workflow, from, to, (way) => way.to !== name) &&
    leadsTo(workflow, from, name, ({ condition, isDoubtful }) => condition === null && !isDoubtful);
  const byEnds = getOrCreate(known, workflow, () => new Map<string, string[]>());
  return getOrCreate(byEnds, `${from}\n${to}`, () =>
    leadsTo(workflow, from, to, () => true) ? workflow.steps.map(({ name }) => name).filter(isRequired) : [],
  );
}

/** A step that the run visits at any time is not skipped, since rework need not go through them all again. */
export function skipsIn({ stays }: FoldedRun): Skip[] {
  const accounted = new Set(stays.map(({ step }) => step.name));
  return stays.flatMap((arrival, index) => {
    const from = stays[index - 1]?.step.name;
    // A stay with no door is a guess. A stay that is handed a document has what the steps before would have made.
    const { door, args } = arrival.stay;
    if (from === undefined || door === null || referencesIn(args).documents?.length) return [];
    const steps = stepsBetween(arrival.graph.workflow, from, arrival.step.name).filter((name) => !accounted.has(name));
    for (const name of steps) accounted.add(name);
    return steps.length > 0 ? { arrival, from, steps } : [];
  });
}
