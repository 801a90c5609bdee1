// History as a witness: the workflows and the ways that a project's pieces of work show. Nothing here is stored.
import { groupBy, sortedBy } from "../../base/collections.ts";
import { type Changes, correct } from "../../domain/workflow/correct.ts";
import { doorKey } from "../../domain/workflow/graph.ts";
import type { Transition, Workflow } from "../../domain/workflow/schema.ts";
import type { LoneCommand } from "../../project-files/discovery/discovery.ts";
import { workflowOfCommands } from "../../project-files/workflows/compose.ts";
import type { MergedWorkflow } from "../../project-files/workflows/merge.ts";
import type { ProjectWorkflows } from "../../project-files/workflows/read-workflows.ts";
import { amendmentOf, byName, ordersOf, withoutCircles } from "./mined-order.ts";
import { namesOf } from "./step-names.ts";
import { type Ends, groupsOf, type Succession } from "./successions.ts";

export interface MinedHistory {
  /** The workflows in force, with what history adds, and with each way's witness. */
  readonly witnessed: readonly Workflow[];
  /** What history adds to a workflow, and all the corrections that its file would then hold. */
  readonly amendments: readonly { readonly kept: MergedWorkflow; readonly added: Changes; readonly changes: Changes }[];
  /** The workflows that only history shows. */
  readonly found: readonly Workflow[];
}

const hasStep = ({ steps }: Workflow, name: string): boolean => steps.some((step) => step.name === name);
export const isSameWay = (one: Ends, other: Ends): boolean => one.from === other.from && one.to === other.to;

/** The one name of each known spelling of a command, by its `doorKey`. What a person has dismissed or removed has none. */
export function commandNamesOf({
  current,
  dismissed,
  merged,
  alone,
}: ProjectWorkflows): Map<string, string | undefined> {
  const names = new Map<string, string | undefined>(alone.map(({ name }) => [doorKey(name), name]));
  for (const workflow of [...merged.map((one) => one.workflow), ...dismissed])
    for (const step of workflow.steps) for (const name of namesOf(workflow, step)) names.set(doorKey(name), undefined);
  for (const workflow of current.filter(({ kind }) => kind === "cycle"))
    for (const step of workflow.steps) for (const name of namesOf(workflow, step)) names.set(doorKey(name), step.name);
  return names;
}

function workflowOf(mined: readonly Succession[], { alone, merged }: ProjectWorkflows): Workflow {
  const ways = byName(withoutCircles(mined));
  const orders = ordersOf(ways);
  const gone = { harness: null, repo: "", path: "", description: "", why: "" };
  const commands = sortedBy(orders.keys(), (name) => [orders.get(name) ?? 0]).map(
    (name): LoneCommand => alone.find((one) => one.name === name) ?? { ...gone, name, command: `/${name}` },
  );
  const first = commands[0] as LoneCommand;
  const isTaken = merged.some(({ workflow, source }) => (source?.workflow ?? workflow).name === first.name);
  const chain = workflowOfCommands(first, commands, isTaken ? `${first.name} (history)` : first.name);
  return {
    ...chain,
    doors: chain.doors.map((door) => ({ ...door, role: orders.get(door.name) === 0 ? "entry" : "step" })),
    steps: chain.steps.map((step) => ({ ...step, order: orders.get(step.name) ?? 0 })),
    transitions: ways.map(({ from, to }) => ({
      from,
      to,
      back: false,
      condition: null,
      max: null,
      witness: "history",
    })),
  };
}

/** A person's order, and a list of steps that they have shortened, are final. */
const isAmendable = ({ source }: MergedWorkflow): boolean => !source?.fixes.steps && !source?.fixes.removed;

function withWitnesses(workflow: Workflow, mined: readonly Ends[]): Workflow {
  const witnessed = (way: Transition): Transition =>
    way.witness !== "history" && mined.some((other) => isSameWay(way, other)) ? { ...way, witness: "both" } : way;
  return { ...workflow, transitions: workflow.transitions.map(witnessed) };
}

export function mineHistory(reading: ProjectWorkflows, successions: readonly Succession[]): MinedHistory {
  const { current, merged } = reading;
  const ownersOf = (name: string): Workflow[] => current.filter((workflow) => hasStep(workflow, name));
  const isLone = (name: string): boolean => ownersOf(name).length === 0;
  const keptAs = ({ id }: Workflow) => merged.find((one) => one.workflow.id === id && isAmendable(one));

  // Lone commands join the workflow that they lead to or from, if there is just one.
  const amongLone = successions.filter(({ from, to }) => isLone(from) && isLone(to));
  const groups = groupsOf(amongLone);
  const hostOf = (name: string): Workflow | undefined => {
    const group = groups.get(name) ?? new Set([name]);
    const touching = successions.filter(({ from, to }) => group.has(from) || group.has(to));
    const [host, ...others] = new Set(touching.flatMap(({ from, to }) => [from, to].flatMap(ownersOf)));
    return host && others.length === 0 && keptAs(host) ? host : undefined;
  };
  const lone = new Set(successions.flatMap(({ from, to }) => [from, to]).filter(isLone));
  const hosts = new Map([...lone].map((name) => [name, hostOf(name)]));

  const amended = current.map((workflow) => {
    const isIn = (name: string): boolean => hasStep(workflow, name) || hosts.get(name) === workflow;
    const own = successions.filter(({ from, to }) => isIn(from) && isIn(to));
    const kept = keptAs(workflow);
    const added = kept && amendmentOf(workflow, own);
    if (!added) return { workflow: withWitnesses(workflow, own), amendments: [] };
    const { fixes = {}, extras = {} } = kept.source ?? {};
    const links = [...(extras.links ?? []), ...(added.extras.links ?? [])];
    const changes = { fixes: { ...fixes, ...added.fixes }, extras: { ...extras, ...added.extras, links } };
    return {
      workflow: withWitnesses(correct(workflow, added), own),
      amendments: [{ kept, added, changes }],
    };
  });

  const unhosted = amongLone.filter(({ from }) => !hosts.get(from));
  const found = Array.from(groupBy(unhosted, ({ from }) => groups.get(from)).values(), (ways) =>
    workflowOf(ways, reading),
  );
  return {
    witnessed: amended.map(({ workflow }) => workflow),
    amendments: amended.flatMap(({ amendments }) => amendments),
    found: sortedBy(found, ({ id }) => [id]),
  };
}
