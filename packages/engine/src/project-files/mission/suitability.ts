// Whether work deserves a squad, which costs many times what one agent does.
import type { Mission, Task, Teammate } from "../../domain/squad/mission.ts";

/** By task id, all the tasks that must be completed before it. */
type Prerequisites = ReadonlyMap<string, ReadonlySet<string>>;

/** Finds `count` tasks with different owners, none of which waits for another. */
function sideBySide(count: number, tasks: readonly Task[], prerequisites: Prerequisites): Task[] | undefined {
  if (count === 0) return [];
  if (new Set(tasks.map(({ owner }) => owner)).size < count) return undefined;
  for (const [index, task] of tasks.entries()) {
    const isFree = ({ id, owner }: Task) =>
      owner !== task.owner && !prerequisites.get(id)?.has(task.id) && !prerequisites.get(task.id)?.has(id);
    const free = tasks.slice(index + 1).filter(isFree);
    const others = sideBySide(count - 1, free, prerequisites);
    if (others) return [task, ...others];
  }
  return undefined;
}

function prerequisitesAmong(tasks: readonly Task[]): Prerequisites {
  const after = new Map(tasks.map((task) => [task.id, task.after]));
  return new Map(
    tasks.map((task) => {
      const reached = new Set(task.after);
      for (const id of reached) for (const before of after.get(id) ?? []) reached.add(before);
      return [task.id, reached];
    }),
  );
}

const onlyReads = ({ archetype, owns }: Teammate): boolean =>
  archetype === "researcher" || (archetype !== "implementer" && owns.length === 0);

export function suitabilityOf({ teammates, tasks, exit }: Mission): { reason: string } | { lacks: string } {
  const tasksOf = (isCounted: (teammate: Teammate) => boolean): Task[] =>
    tasks.filter(({ owner }) => teammates.some((one) => one.name === owner && isCounted(one)));
  const prerequisites = prerequisitesAmong(tasks);
  const namesIn = (some: readonly Task[]): string => some.map(({ owner }) => owner).join(", ");

  const breadth = sideBySide(2, tasksOf(onlyReads), prerequisites);
  if (breadth) return { reason: `breadth: research or review side by side (${namesIn(breadth)})` };
  const owned = tasksOf(() => true);
  const streams = sideBySide(3, owned, prerequisites);
  if (streams) return { reason: `3 or more independent streams (${namesIn(streams)})` };

  const writingTasks = tasksOf((teammate) => !onlyReads(teammate));
  const has = (kind: "check" | "review"): boolean =>
    exit.some((one) => one.kind === kind) || writingTasks.some((task) => task[kind]);
  const isReviewed = has("review") || tasksOf(({ archetype }) => archetype === "validator").length > 0;
  const missing = [
    writingTasks.length === 0 && "a teammate who writes",
    !has("check") && "a `check`",
    !isReviewed && "a `review`",
  ].filter(Boolean);
  if (missing.length === 0)
    return { reason: "a generator and a verifier: its work is checked by machine, and reviewed" };
  return {
    lacks: `it has neither 3 independent streams nor 2 teammates who research side by side, and a generator with a verifier would need ${missing.join(" and ")}`,
  };
}
