// A model's reading of a project's workflows. It lies between what the rules found and a person's corrections.
import { groupBy, sortedBy } from "../../base/collections.ts";
import type { Changes } from "./correct.ts";
import { doorKey } from "./graph.ts";
import { identityOf, pair } from "./identity.ts";
import type { Corrections, Door, Refinement, Step, Transition, Workflow } from "./schema.ts";

type Ends = Pick<Transition, "from" | "to">;
type Removals = Pick<Refinement, "notSteps" | "notWays">;

export const NO_REFINEMENT: Refinement = { workflows: [], notSteps: [], notWays: [] };

export const isEmpty = ({ workflows, notSteps, notWays }: Refinement): boolean =>
  workflows.length + notSteps.length + notWays.length === 0;

export const endsOf = ({ from, to }: Ends): string => `${from}\n${to}`;

const stepNames = ({ steps }: Workflow): Set<string> => new Set(steps.map(({ name }) => name));

/** What a person's corrections rest on, by the names that the text gives. */
interface Pins {
  readonly steps: ReadonlySet<string>;
  readonly ways: readonly Ends[];
  /** Commands that the person has made the signal of a step. */
  readonly signals: readonly string[];
  readonly isCorrected: boolean;
  readonly isDismissed: boolean;
}

function pinsOf({ fixes, extras }: Changes = { fixes: {}, extras: {} }): Pins {
  const { steps = [], removed = [], dismissed = false } = fixes;
  const originals = (name: string): readonly string[] => steps.find((step) => step.name === name)?.from ?? [name];
  const ways = [...(extras.links ?? []), ...(extras.maxima ?? [])].flatMap((way) =>
    originals(way.from).flatMap((from) => originals(way.to).map((to) => ({ from, to }))),
  );
  const named = [...removed, ...steps.flatMap(({ from = [] }) => from), ...ways.flatMap(({ from, to }) => [from, to])];
  const signals = steps.flatMap((step) => step.signals ?? []).flatMap((one) => ("command" in one ? one.command : []));
  const isCorrected = dismissed || named.length + steps.length > 0;
  return { steps: new Set(named), ways, signals: signals.map(doorKey), isCorrected, isDismissed: dismissed };
}

/** Keeps only some steps and ways. A step that has lost its last way to another goes too, unless it is pinned. */
function narrowed(
  workflow: Workflow,
  pinned: ReadonlySet<string>,
  keepsStep: (name: string) => boolean,
  keepsWay: (way: Transition) => boolean = () => true,
): Workflow {
  const joinedBy = (ways: readonly Transition[]): Set<string> =>
    new Set(ways.flatMap(({ from, to }) => (from === to ? [] : [from, to])));
  const stays = (name: string): boolean => pinned.has(name) || keepsStep(name);
  const ways = workflow.transitions.filter((way) => stays(way.from) && stays(way.to) && keepsWay(way));
  const before = joinedBy(workflow.transitions);
  const after = joinedBy(ways);
  const has = (name: string): boolean => stays(name) && (pinned.has(name) || after.has(name) || !before.has(name));
  const steps = workflow.steps.filter(({ name }) => has(name));
  if (steps.length === workflow.steps.length && ways.length === workflow.transitions.length) return workflow;
  const orders = sortedBy(new Set(steps.map(({ order }) => order)), (order) => [order]);
  const doors = workflow.doors.filter(({ enters }) => enters.every(has));
  const entry = doors.some(({ role }) => role === "entry") ? undefined : steps.find(({ order }) => order === orders[0]);
  return {
    ...workflow,
    doors: doors.map((door): Door => (door.name === entry?.name ? { ...door, role: "entry" } : door)),
    steps: steps.map((step) => ({ ...step, order: orders.indexOf(step.order) })),
    transitions: ways.filter(({ from, to }) => has(from) && has(to)),
    stateFiles: workflow.stateFiles
      .map((file) => ({ ...file, writtenBy: file.writtenBy.filter(has), readBy: file.readBy.filter(has) }))
      .filter(({ writtenBy, readBy }) => writtenBy.length + readBy.length > 0),
    isRefined: true,
  };
}

function withoutRemoved(workflow: Workflow, pins: Pins, { notSteps, notWays }: Removals): Workflow {
  const isHere = ({ repo }: { readonly repo: string }): boolean => repo === workflow.repo;
  const steps = new Set(notSteps.filter(isHere).map(({ name }) => name));
  const ways = new Set(notWays.filter(isHere).map(endsOf));
  for (const way of pins.ways) ways.delete(endsOf(way));
  return narrowed(
    workflow,
    pins.steps,
    (name) => !steps.has(name),
    (way) => !ways.has(endsOf(way)),
  );
}

/** The model's steps in its order. Each other step stays just after the listed one that it followed. */
function stepsOf(read: Workflow, base: Workflow | undefined, known: ReadonlyMap<string, Step>): Step[] {
  const own = base ? stepNames(base) : new Set<string>();
  const listed = read.steps.map((step): Step => {
    const found = known.get(step.name) ?? step;
    const added = step.agents.filter(
      ({ name, isRefined }) => isRefined && !found.agents.some((one) => one.name === name),
    );
    const agents = [...found.agents, ...added];
    return { ...found, order: step.order, agents, ...(!own.has(step.name) && { isRefined: true }) };
  });
  const orders = new Map(listed.map(({ name, order }) => [name, order]));
  const anchors = sortedBy(base?.steps.filter(({ name }) => orders.has(name)) ?? [], ({ order }) => [order]);
  const others = (base?.steps ?? [])
    .filter(({ name }) => !orders.has(name))
    .map((step) => {
      const anchor = anchors.findLast(({ order }) => order <= step.order);
      return { step, place: [orders.get(anchor?.name ?? "") ?? -1, step.order - (anchor?.order ?? 0)] };
    });
  const placed = sortedBy(
    [...listed.map((step) => ({ step, place: [step.order, 0] })), ...others],
    ({ place }) => place,
  );
  const levels = [...groupBy(placed, ({ place }) => place.join()).values()];
  return levels.flatMap((level, order) => level.map(({ step }) => ({ ...step, order })));
}

function waysOf(read: Workflow, found: readonly Transition[], steps: readonly Step[]): Transition[] {
  const orders = new Map(steps.map(({ name, order }) => [name, order]));
  const isInside = ({ from, to }: Ends): boolean => orders.has(from) && orders.has(to);
  const turned = found.filter(isInside).map((way): Transition => {
    const lead = (orders.get(way.to) ?? 0) - (orders.get(way.from) ?? 0);
    // The text gave a way that now points the other way no such meaning, so it makes no rework.
    return lead === 0 || lead < 0 === way.back ? way : { ...way, back: lead < 0, max: null, isDoubtful: true };
  });
  const byEnds = groupBy(turned, endsOf);
  for (const way of read.transitions.filter(isInside)) {
    const same = byEnds.get(endsOf(way)) ?? [];
    const isKnown = same.some(({ isDoubtful, max }) => !isDoubtful && (way.max === null || way.max === max));
    const checker = way.checker ?? same[0]?.checker;
    if (!isKnown) byEnds.set(endsOf(way), [{ ...way, ...(checker !== undefined && { checker }) }]);
  }
  // The main path follows each step's first way, which must be to the next one that the model listed.
  const listed = stepNames(read);
  return sortedBy([...byEnds.values()].flat(), ({ from, to }) => [
    orders.get(from) ?? 0,
    Number(listed.has(from) && !listed.has(to)),
    orders.get(to) ?? 0,
  ]);
}

/** `read` laid over the workflow that the rules found, with what they knew of the steps that it takes from others. */
function overlaid(read: Workflow, base: Workflow | undefined, all: readonly Workflow[]): Workflow {
  const near = all.filter(({ kind, repo }) => kind === "cycle" && repo === read.repo);
  const steps = stepsOf(read, base, new Map(near.flatMap((one) => one.steps.map((step) => [step.name, step]))));
  const listed = stepNames(read);
  const unlisted = (base?.doors ?? []).filter(({ name }) => !listed.has(name));
  // An entry that the model left out still opens the workflow, if it comes before the model's steps.
  const start = steps.find(({ name }) => listed.has(name))?.order ?? 0;
  const isAhead = ({ name }: Door): boolean => steps.some((step) => step.name === name && step.order < start);
  const entry = unlisted.find((door) => door.role === "entry" && isAhead(door)) ?? read.doors[0];
  return {
    ...(base ?? read),
    doors: [...read.doors, ...unlisted].map(
      (door): Door => ({ ...door, role: door === entry ? "entry" : door.role === "entry" ? "step" : door.role }),
    ),
    steps,
    transitions: waysOf(
      read,
      near.flatMap(({ transitions }) => transitions),
      steps,
    ),
    isRefined: true,
  };
}

function directionIn({ steps }: Workflow, { from, to }: Ends): number | undefined {
  const [start, end] = [from, to].map((name) => steps.find((step) => step.name === name)?.order);
  return start === undefined || end === undefined ? undefined : Number(end < start);
}

/** The index of the workflow that has most of the model's steps. One that a person has corrected comes first. */
function baseOf(
  read: Workflow,
  workflows: readonly Workflow[],
  isFree: (index: number) => boolean,
): number | undefined {
  const listed = stepNames(read);
  const shares = workflows.map(({ kind, repo, steps }, index) => ({
    index,
    share: kind === "cycle" && repo === read.repo ? steps.filter(({ name }) => listed.has(name)).length : 0,
  }));
  return sortedBy(
    shares.filter(({ index, share }) => share > 0 && isFree(index)),
    ({ share }) => [-share],
  )[0]?.index;
}

export interface Refined {
  /** One for each workflow that was given, or undefined if too little is left of it. */
  readonly kept: readonly (Workflow | undefined)[];
  readonly added: readonly Workflow[];
  /** The model's workflows that would undo a person's correction. */
  readonly passedOver: readonly Workflow[];
}

export function refine(
  found: readonly Workflow[],
  refinement: Refinement,
  corrections: readonly Corrections[],
): Refined {
  if (isEmpty(refinement)) return { kept: found, added: [], passedOver: [] };
  const pinned = pair(found.map(identityOf), corrections).map((index) => pinsOf(corrections[index ?? -1]));
  const pinsAt = (index: number | undefined): Pins => pinned[index ?? -1] ?? pinsOf();
  const isFixed = (workflow: Workflow, index: number): boolean =>
    workflow.kind !== "cycle" || pinsAt(index).isDismissed;
  const left = found.map((one, index) => (isFixed(one, index) ? one : withoutRemoved(one, pinsAt(index), refinement)));
  const signals = new Set(pinned.flatMap((pins) => pins.signals));
  const claimed = new Map<string, Workflow>();
  const bases = new Map<Workflow, number | undefined>();
  const passedOver: Workflow[] = [];

  for (const whole of refinement.workflows) {
    const taken = new Set(bases.values());
    const index = baseOf(whole, found, (one) => !taken.has(one));
    const base = found[index ?? -1];
    const held = found.filter(({ repo }, at) => at !== index && repo === whole.repo && pinsAt(at).isCorrected);
    const others = new Set(held.flatMap((one) => [...stepNames(one)]));
    const isSignal = (name: string): boolean =>
      signals.has(doorKey(name)) && !base?.steps.some((one) => one.name === name);
    const read = narrowed(whole, new Set(), (name) => !others.has(name) && !isSignal(name));
    const turns = (way: Ends): boolean =>
      base !== undefined && directionIn(base, way) === 1 - (directionIn(overlaid(read, base, found), way) ?? 2);
    if (read.steps.length < 2 || pinsAt(index).isDismissed || pinsAt(index).ways.some(turns)) {
      passedOver.push(whole);
      continue;
    }
    bases.set(read, index);
    for (const { name } of read.steps) claimed.set(`${read.repo}\n${name}`, read);
  }

  const readAt = new Map(Array.from(bases, ([read, index]) => [index, read]));
  const kept = left.map((workflow, index) => {
    if (isFixed(workflow, index)) return workflow;
    const read = readAt.get(index);
    const pins = pinsAt(index);
    const isOwn = (name: string): boolean => [undefined, read].includes(claimed.get(`${workflow.repo}\n${name}`));
    const rest = narrowed(workflow, pins.steps, isOwn);
    if (read) return overlaid(read, rest, left);
    return rest === found[index] || rest.steps.length > 1 || pins.isCorrected ? rest : undefined;
  });
  const added = [...bases].flatMap(([read, index]) => {
    if (index !== undefined) return [];
    const isTaken = kept.some((one) => one?.id === read.id);
    return overlaid(
      isTaken ? { ...read, id: `${read.id} (model)`, name: `${read.name} (model)` } : read,
      undefined,
      left,
    );
  });
  return { kept, added, passedOver };
}

export const workflowsOf = ({ kept, added }: Refined): Workflow[] => [...kept.flatMap((one) => one ?? []), ...added];
