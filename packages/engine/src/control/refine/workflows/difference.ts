// How the workflows with a model's reading differ from those without, in words.
import { sortedBy } from "../../../base/collections.ts";
import { endsOf } from "../../../domain/workflow/refinement.ts";
import type { Transition, Workflow } from "../../../domain/workflow/schema.ts";

const namesOf = (workflow: Workflow | undefined): string[] =>
  sortedBy(workflow?.steps ?? [], ({ order }) => [order]).map(({ name }) => name);

const firmWaysOf = (workflow: Workflow | undefined): Map<string, Transition> =>
  new Map(workflow?.transitions.filter(({ isDoubtful }) => !isDoubtful).map((way) => [endsOf(way), way]));

const wayText = ({ from, to, back, max }: Transition): string =>
  `${back ? "return" : "way"} ${from} → ${to}${max === null ? "" : `, at most ${max}`}`;

const launchesOf = (workflow: Workflow | undefined): string[] =>
  workflow?.steps.flatMap(({ name, agents }) => agents.map((agent) => `sub-agent ${agent.name} of ${name}`)) ?? [];

function changesIn(before: Workflow | undefined, after: Workflow): string[] {
  const old = namesOf(before);
  const names = namesOf(after);
  const oldWays = firmWaysOf(before);
  const ways = firmWaysOf(after);
  const lacks = (others: ReadonlyMap<string, Transition>) => (way: Transition) => {
    const other = others.get(endsOf(way));
    return other?.back !== way.back || other.max !== way.max;
  };
  const isReordered =
    old.filter((name) => names.includes(name)).join() !== names.filter((name) => old.includes(name)).join();
  const launches = new Set(launchesOf(before));
  const lines = [
    ...(before ? names.filter((name) => !old.includes(name)).map((name) => `+ step ${name}`) : []),
    ...old.filter((name) => !names.includes(name)).map((name) => `- step ${name}`),
    ...(isReordered ? [`~ order ${names.join(", ")}`] : []),
    ...[...oldWays.values()]
      .filter((way) => names.includes(way.from) && names.includes(way.to) && lacks(ways)(way))
      .map((way) => `- ${wayText(way)}`),
    ...[...ways.values()]
      .filter(lacks(oldWays))
      .map((way) => `+ ${wayText(way)}${way.source ? ` (${way.source.path}:${way.source.line})` : ""}`),
    ...launchesOf(after).flatMap((launch) => (launches.has(launch) ? [] : `+ ${launch}`)),
  ].map((line) => `  ${line}`);
  if (!before) return [`+ workflow ${after.name}: ${names.join(", ")}`, ...lines];
  return lines.length === 0 ? [] : [`~ workflow ${after.name}`, ...lines];
}

export const differenceOf = (before: readonly Workflow[], after: readonly Workflow[]): string[] => [
  ...after.flatMap((workflow) =>
    changesIn(
      before.find(({ id }) => id === workflow.id),
      workflow,
    ),
  ),
  ...before
    .filter(({ id }) => !after.some((workflow) => workflow.id === id))
    .map((workflow) => `- workflow ${workflow.name}: ${namesOf(workflow).join(", ")}`),
];
