import { sortedBy } from "@escouade/engine/core";
import { type CountedWorkflow, entrySteps, sideSteps } from "@escouade/engine/runtime";

export type Step = CountedWorkflow["steps"][number];

interface Layout {
  /** The path along each step's first sure way forward, from an entry if one leads anywhere. */
  readonly main: readonly Step[];
  readonly branches: readonly Step[];
  readonly side: readonly Step[];
}

export const withoutDoubts = (workflow: CountedWorkflow): CountedWorkflow => ({
  ...workflow,
  transitions: workflow.transitions.filter(({ isDoubtful }) => !isDoubtful),
});

export function layoutOf(workflow: CountedWorkflow): Layout {
  const aside = sideSteps(workflow);
  const steps = workflow.steps.filter(({ name }) => !aside.has(name)).sort((a, b) => a.order - b.order);
  const longest = (paths: readonly Step[][]): Step[] => paths.reduce((a, b) => (b.length > a.length ? b : a), []);
  const onward = new Map<string, Step[]>();
  // Going from the last step up means that a circle of ways cannot be followed.
  for (const step of steps.toReversed()) {
    const ways = workflow.transitions.filter(
      ({ from, back, isDoubtful }) => from === step.name && !back && !isDoubtful,
    );
    // The text ranks its own ways. History's have no rank but their use.
    const ranked = sortedBy(ways, ({ witness, taken }) => (witness === "history" ? [1, -taken] : [0, 0]));
    const paths = ranked.map(({ to }) => onward.get(to) ?? []);
    // Steps of one depth are alternatives, and a path through them all would be one that nobody takes.
    onward.set(step.name, [step, ...(paths.find(([next]) => next && next.order > step.order) ?? [])]);
  }
  const longestFrom = (starts: readonly Step[]): Step[] => longest(starts.map(({ name }) => onward.get(name) ?? []));
  const entries = new Set(entrySteps(workflow));
  const fromEntry = longestFrom(steps.filter(({ name }) => entries.has(name)));
  const main = fromEntry.length > 1 ? fromEntry : longestFrom(steps);
  return {
    main,
    branches: steps.filter((step) => !main.includes(step)),
    side: workflow.steps.filter(({ name }) => aside.has(name)),
  };
}
