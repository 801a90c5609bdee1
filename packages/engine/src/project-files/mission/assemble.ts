// Checks a mission as a whole, and fills in its defaults, before anything is spent.
import type { YamlPath } from "../../base/files/yaml-file.ts";
import { overlapOf } from "../../base/globs/overlap.ts";
import { ignoresCase } from "../../base/globs/paths.ts";
import type { Criterion, Mission, Task, Teammate, Terms } from "../../domain/squad/mission.ts";
import { at, FieldError } from "../reading/errors.ts";
import { archetypeCalled, type LookupFolders } from "./archetypes.ts";
import type { GivenMission } from "./format.ts";
import { freeName, slugOfMission } from "./names.ts";
import { agentOf, assignTask, type Defaults, taskOf, teammateOf } from "./recruit.ts";

const MINUTE = 60_000;
const DEFAULT = { messages: 15, sweepMinutes: 2, checkMinutes: 10 };

const NO_HARNESS =
  "The mission names no harness. Add `harness` to it, give --harness, or set `agents.harness` in config.yml.";

interface ListedTask {
  readonly path: YamlPath;
  readonly task: Task;
}

function criterionOf({ check, review }: GivenMission["exit"][number], index: number): Criterion {
  const text = (check ?? review)?.trim();
  if (text === undefined || (check !== undefined && review !== undefined))
    throw new FieldError(["exit", index], "An exit criterion is one `check` or one `review`. Give each its own `-`.");
  return { kind: check === undefined ? "review" : "check", text };
}

function termsOf({ objective, exit, budget, allow = [], gates = [] }: GivenMission): Terms {
  if (exit.length === 0)
    throw new FieldError(["exit"], "The mission has no exit criterion. Add a check, such as `npm test`, or a review.");
  return {
    objective: objective.trim(),
    exit: exit.map(criterionOf),
    budget: { usd: budget?.usd ?? null, messages: budget?.messages ?? DEFAULT.messages },
    allow,
    gates: gates.filter((gate) => typeof gate === "string"),
    humanGates: gates.flatMap((gate) => (typeof gate === "string" ? [] : gate.person)),
  };
}

function checkApart(teammates: readonly Teammate[], checkout: string): void {
  const nocase = ignoresCase(checkout);
  const globs = teammates.map(({ owns }) => owns.map((glob) => (nocase ? glob.toLowerCase() : glob)));
  for (const [index, { name }] of teammates.entries())
    for (const [rank, other] of teammates.slice(0, index).entries()) {
      if (other.name === name)
        throw new FieldError(["teammates", index, "name"], `Two teammates are named ${name}. Rename one.`);
      const overlap = overlapOf(globs[index] ?? [], globs[rank] ?? []);
      if (!overlap) continue;
      const [mine, theirs] = overlap.globs;
      throw new FieldError(
        ["teammates", index, "owns", globs[index]?.indexOf(mine) ?? 0],
        `Ownership overlaps: ${name} (${mine}) and ${other.name} (${theirs}) would both own ${overlap.path}. Narrow one of the two.`,
      );
    }
}

/** Puts each task after the tasks that it waits for, and otherwise keeps the written order. */
function inOrder(entries: readonly ListedTask[]): Task[] {
  const byId = new Map<string, ListedTask>();
  for (const one of entries) {
    const { id } = one.task;
    if (byId.has(id)) throw new FieldError([...one.path, "id"], `Two tasks have the id ${id}. Give each its own.`);
    byId.set(id, one);
  }
  const ordered = new Set<Task>();
  function visit({ path, task }: ListedTask, trail: readonly string[]): void {
    if (ordered.has(task)) return;
    for (const id of task.after) {
      const before = byId.get(id);
      const here = [...trail, task.id];
      const flaw = (message: string): FieldError => new FieldError([...path, "after"], message);
      if (!before)
        throw flaw(`${task.id} comes after ${id}, which is no task. Use one of ${[...byId.keys()].join(", ")}.`);
      if (here.includes(id))
        throw flaw(
          `These tasks form a cycle: ${[...here.slice(here.indexOf(id)), id].join(" after ")}. Remove ${id} from the \`after\` of ${task.id}.`,
        );
      visit(before, here);
    }
    ordered.add(task);
  }
  for (const one of entries) visit(one, []);
  return [...ordered];
}

function tasksOf(given: GivenMission, teammates: readonly Teammate[], defaults: Defaults): Task[] {
  const listed = [
    ...given.teammates.flatMap(({ name, tasks = [] }, index) =>
      tasks.map((task, rank) => ({ path: ["teammates", index, "tasks", rank], task, under: name })),
    ),
    ...(given.tasks ?? []).map((task, rank) => ({ path: ["tasks", rank], task, under: undefined })),
  ];
  const entries = listed.map(({ path, task: written, under }) => {
    const task = at(path, () => taskOf(written));
    const name = under ?? task.owner;
    if (name === null) return { path, task };
    const owner = teammates.find((one) => one.name === name);
    const names = teammates.map((one) => one.name).join(", ");
    if (!owner) throw new FieldError([...path, "owner"], `${name} is no teammate. Give ${task.id} to one of ${names}.`);
    return { path, task: at(path, () => assignTask(task, owner, given.name, defaults)) };
  });
  if (entries.every(({ task }) => task.owner === null))
    throw new FieldError(["teammates"], "No task has an owner. Give at least one teammate a task.");
  return inOrder(entries);
}

/** The index of the reviewer, who is the validator with no task of its own, or -1 if there is none. */
function reviewerAmong({ teammates, tasks: others = [] }: GivenMission): number {
  const [first = -1, second] = teammates.flatMap(({ name, archetype, tasks = [] }, index) =>
    archetype === "validator" && tasks.length === 0 && !others.some(({ owner }) => owner === name) ? index : [],
  );
  const tooMany =
    "A validator with no task is the reviewer, and there is one already. Give this one a task, or remove it.";
  if (second !== undefined) throw new FieldError(["teammates", second], tooMany);
  return first;
}

export function assemble(given: GivenMission, places: LookupFolders, defaultHarness: string | undefined): Mission {
  at(["name"], () => slugOfMission(given.name));
  const terms = termsOf(given);
  const harness = given.harness ?? defaultHarness ?? given.teammates.find((one) => one.harness)?.harness;
  if (harness === undefined) throw new FieldError([], NO_HARNESS);
  const reviewer = reviewerAmong(given);
  const models = { flash: null, strong: null, ...given.models };
  const defaults = { harness, models, reviewsImplementers: reviewer >= 0 };

  const everyone = given.teammates.map((one, index) =>
    at(["teammates", index], () => teammateOf(one, defaults, places)),
  );
  checkApart(everyone, places.checkout);
  const teammates = everyone.filter((_, index) => index !== reviewer);
  const names = everyone.map(({ name }) => name);
  const standIn = { name: freeName(archetypeCalled("validator", places).codename, names), archetype: "validator" };
  return {
    ...terms,
    name: given.name.trim(),
    teammates,
    tasks: tasksOf(given, teammates, defaults),
    forge: agentOf("forge", "forge", given.forge ?? {}, defaults, places),
    deputy: given.deputy ?? false,
    reviewer: { ...(everyone[reviewer] ?? teammateOf(standIn, defaults, places)), owns: [] },
    worktree: given.worktree ?? false,
    sweepMs: (given.sweepMinutes ?? DEFAULT.sweepMinutes) * MINUTE,
    checkMs: (given.checkMinutes ?? DEFAULT.checkMinutes) * MINUTE,
    defaults,
  };
}
