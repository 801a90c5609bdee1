// A workflow as people have corrected it. A correction that names a step which this version lacks is passed over.
import { groupBy, sortedBy } from "../../base/collections.ts";
import { identityOf, pair } from "./identity.ts";
import type { Corrections, Door, Extras, Fixes, Step, StepSignal, Transition, Workflow } from "./schema.ts";

export type Changes = Pick<Corrections, "fixes" | "extras">;

/** A corrected step, and the original steps that it is made of. */
interface Slot {
  readonly name: string;
  readonly parts: readonly Step[];
  readonly signals: readonly StepSignal[];
  /** Neighbours of the same level share an order. */
  readonly level: string;
}

const unique = <Item>(items: readonly Item[]): Item[] => [...new Set(items)];

/** An unlisted step goes where the text puts it. Anywhere else, a way onward would become a return. */
function place(step: Step, slots: Slot[]): void {
  const orders = slots.flatMap(({ parts }) => parts.map(({ order }) => order));
  const nearest = Math.max(...orders.filter((order) => order <= step.order));
  const anchor = slots.findLast(({ parts }) => parts.some(({ order }) => order === nearest));
  const tie = nearest === step.order ? anchor?.level : undefined;
  let at = slots.findLastIndex(({ level }) => level === anchor?.level) + 1;
  // An added step stays next to the one that it was put after.
  while (tie === undefined && slots[at]?.parts.length === 0) at++;
  slots.splice(at, 0, { name: step.name, parts: [step], signals: [], level: tie ?? `${step.order}` });
}

function slotsOf(steps: readonly Step[], fixes: Fixes, { ties = [] }: Extras): Slot[] {
  const left = new Map(steps.filter(({ name }) => !fixes.removed?.includes(name)).map((step) => [step.name, step]));
  const take = (name: string): Step[] => {
    const step = left.get(name);
    left.delete(name);
    return step ? [step] : [];
  };
  const taken = (fixes.steps ?? []).map((fix) => ({ ...fix, parts: (fix.from ?? []).flatMap(take) }));
  const listed = taken.flatMap(({ name, from = [], signals = [], parts: named }, index): Slot[] => {
    // Two steps cannot share a name.
    const parts = [...named, ...take(name)];
    const tie = ties.findIndex((names) => names.includes(name));
    const isAbsent = parts.length === 0 && from.length > 0 && signals.length === 0;
    return isAbsent ? [] : [{ name, parts, signals, level: tie < 0 ? `listed ${index}` : `tie ${tie}` }];
  });
  for (const step of sortedBy(left.values(), ({ order }) => [order])) place(step, listed);
  return listed;
}

function stepOf({ name, parts, signals }: Slot, order: number): Step {
  const [first] = parts;
  const [command = ""] = signals.flatMap((signal) => ("command" in signal ? [signal.command] : []));
  const also = unique(parts.flatMap((part) => part.also ?? []));
  const agents = parts.flatMap((part) => part.agents);
  return {
    ...first,
    name,
    command: first?.command ?? command,
    order,
    description: first?.description ?? "",
    path: first?.path ?? "",
    agents: agents.filter((agent, index) => agents.findIndex((one) => one.name === agent.name) === index),
    reads: unique(parts.flatMap(({ reads }) => reads)),
    writes: unique(parts.flatMap(({ writes }) => writes)),
    ...(also.length > 0 && { also }),
    ...((parts.length !== 1 || first?.name !== name) && { from: parts.map((part) => part.name) }),
    ...(signals.length > 0 && { signals }),
  };
}

/** A step that led only to removed ones leads to what followed them. */
function bridges(transitions: readonly Transition[], isKept: (name: string) => boolean): Transition[] {
  const onward = groupBy(
    transitions.filter(({ back }) => !back),
    ({ from }) => from,
  );
  return [...onward].flatMap(([from, ways]) => {
    const reached = new Set(ways.map(({ to }) => to));
    if (!isKept(from) || [...reached].some(isKept)) return [];
    for (const name of reached) if (!isKept(name)) for (const { to } of onward.get(name) ?? []) reached.add(to);
    return [...reached].filter(isKept).map((to) => ({ from, to, back: false, condition: null, max: null }));
  });
}

/** No text leads to an added step, so its place does: from the steps before it, and to those after. */
function joins(steps: readonly Step[], ways: readonly Transition[]): Transition[] {
  const levels = groupBy(steps, ({ order }) => order);
  return steps.flatMap(({ name, order, from: parts }) => {
    if (parts?.length !== 0) return [];
    const waysIn = (levels.get(order - 1) ?? []).map((step) => ({ from: step.name, to: name }));
    const waysOut = (levels.get(order + 1) ?? []).map((step) => ({ from: name, to: step.name }));
    // Nobody chose the neighbours of a step that history added.
    const doubt = ways.some((way) => way.witness === "history" && [way.from, way.to].includes(name)) && {
      isDoubtful: true,
    };
    return [waysIn, waysOut]
      .filter((side) => !side.some(({ from, to }) => ways.some((way) => way.from === from && way.to === to)))
      .flatMap((side) => side.map((ends) => ({ ...ends, back: false, condition: null, max: null, ...doubt })));
  });
}

function transitionsOf(
  declared: readonly Transition[],
  steps: readonly Step[],
  names: ReadonlyMap<string, string>,
  { links = [], maxima = [] }: Extras,
): Transition[] {
  const orders = new Map(steps.map(({ name, order }) => [name, order]));
  const current = (name: string): string => (orders.has(name) ? name : (names.get(name) ?? name));
  const remapped = [...declared, ...bridges(declared, (name) => names.has(name))].flatMap((way) => {
    const from = names.get(way.from);
    const to = names.get(way.to);
    const isInside = from === to && way.from !== way.to;
    return from === undefined || to === undefined || isInside ? [] : [{ ...way, from, to }];
  });
  const linked = links.map((link): Transition => {
    const from = current(link.from);
    const to = current(link.to);
    return { from, to, back: from === to, condition: null, max: null, ...(link.witness && { witness: link.witness }) };
  });
  const ways = [...remapped, ...linked, ...joins(steps, linked)].flatMap((way) => {
    const from = orders.get(way.from);
    const to = orders.get(way.to);
    return from === undefined || to === undefined ? [] : [{ ...way, back: to < from || (way.back && to === from) }];
  });
  // Of the ways that now have the same ends, the most detailed one is kept.
  return [...groupBy(ways, ({ from, to }) => JSON.stringify([from, to])).values()].flatMap((same) => {
    const isVouchedFor = same.some(({ isDoubtful }) => !isDoubtful);
    const checked = same.filter(({ checker }) => checker !== undefined);
    const fullest = sortedBy(same, ({ max, condition, witness, isDoubtful = false }) => [
      Number(max === null || isDoubtful),
      Number(condition === null),
      Number(witness === "history"),
    ]);
    return (checked.length > 0 ? checked : fullest.slice(0, 1)).map((kept) => {
      const { isDoubtful, ...firm } = kept;
      // A link settles that the way exists, but not the maximum that doubtful text gave it.
      const way = isDoubtful && isVouchedFor ? { ...firm, max: null } : kept;
      const set = maxima.findLast(({ from, to }) => current(from) === way.from && current(to) === way.to);
      return set && way.back ? { ...way, max: set.max } : way;
    });
  });
}

export function correct(workflow: Workflow, { fixes, extras }: Changes): Workflow {
  const movesSteps = !!fixes.steps?.length || !!fixes.removed?.length;
  if (!movesSteps && !extras.links?.length && !extras.maxima?.length) return workflow;
  const slots = slotsOf(workflow.steps, fixes, extras);
  let order = -1;
  const steps = movesSteps
    ? slots.map((slot, index) => stepOf(slot, slot.level === slots[index - 1]?.level ? order : ++order))
    : workflow.steps;
  const names = new Map(slots.flatMap(({ name, parts }) => parts.map((part) => [part.name, name] as const)));
  const renamed = (list: readonly string[]): string[] => unique(list.flatMap((name) => names.get(name) ?? []));
  const isRemoved = (name: string): boolean => !!fixes.removed?.includes(name);
  // A door stops being an entry once a step has been moved in front of it.
  const isOvertaken = ({ enters: [entry = ""] }: Door): boolean => {
    const earlier = (list: readonly Step[], name: string | undefined): string[] =>
      list.filter((step) => step.order < (list.find((one) => one.name === name)?.order ?? 0)).map((step) => step.name);
    const prepared = renamed(earlier(workflow.steps, entry));
    return earlier(steps, names.get(entry)).some((name) => !prepared.includes(name));
  };
  const turns = extras.maxima?.findLast(({ from, to }) => from === to);
  return {
    ...workflow,
    doors: workflow.doors
      .filter(({ name }) => !isRemoved(name))
      .map((door) => ({
        ...door,
        role: door.role === "entry" && isOvertaken(door) ? "step" : door.role,
        enters: renamed(door.enters),
      })),
    steps,
    transitions: transitionsOf(workflow.transitions, steps, names, extras),
    stateFiles: workflow.stateFiles.map((file) => ({
      ...file,
      writtenBy: renamed(file.writtenBy),
      readBy: renamed(file.readBy),
    })),
    promptLoop: workflow.promptLoop && { ...workflow.promptLoop, ...(turns && { maxTurns: turns.max }) },
  };
}

/** One reading's workflows, each with the corrections that are its own. */
export function correctAll(
  workflows: readonly Workflow[],
  corrections: readonly Corrections[],
): { readonly followed: Workflow[]; readonly dismissed: Workflow[] } {
  const paired = pair(workflows.map(identityOf), corrections);
  const followed: Workflow[] = [];
  const dismissed: Workflow[] = [];
  workflows.forEach((workflow, index) => {
    const own = corrections[paired[index] ?? -1];
    (own?.fixes.dismissed ? dismissed : followed).push(
      own ? { ...correct(workflow, own), id: own.id, name: own.name } : workflow,
    );
  });
  return { followed, dismissed };
}
