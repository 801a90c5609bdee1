// Turns the ways between doors into groups of steps, each with its depth.
import { groupBy } from "../merge/order.ts";
import type { Transition } from "../workflow/schema.ts";

/** Leaves out a door that nothing leads to, and that only suggests, on some condition, steps that others lead to. */
export function withoutAsides(ways: readonly Transition[]): Transition[] {
  const isEntered = (step: string, otherThan: string): boolean =>
    ways.some(({ from, to }) => to === step && from !== otherThan && from !== step);
  const isAside = (step: string): boolean =>
    !isEntered(step, step) &&
    ways.every(
      ({ from, to, back, condition }) => from !== step || (!back && condition !== null && isEntered(to, step)),
    );
  return ways.filter(({ from }) => !isAside(from));
}

/** Doors that lead to each other, in either direction. A door alone is in no group. */
export function connectedGroups(ways: readonly Transition[]): string[][] {
  const groups = new Map<string, Set<string>>();
  for (const { from, to } of ways) {
    if (from === to) continue;
    const joined = new Set([...(groups.get(from) ?? [from]), ...(groups.get(to) ?? [to])]);
    for (const name of joined) groups.set(name, joined);
  }
  return Array.from(new Set(groups.values()), (group) => [...group].sort());
}

/** Each step's depth: the longest way to it from an entry, leaving out the ways that close a circle. */
export function depths(steps: readonly string[], ways: readonly Transition[]): Map<string, number> {
  const between = ways.filter(({ from, to }) => from !== to);
  const onward = between.filter(({ back }) => !back);
  // A return also says which of its two steps comes first.
  const reversed = between.filter(({ back }) => back).map(({ from, to }) => ({ from: to, to: from }));
  const next = groupBy([...onward, ...reversed], ({ from }) => from);
  const isEntered = (step: string): boolean => [...onward, ...reversed].some(({ to }) => to === step);
  const isEnteredOutright = (step: string): boolean =>
    onward.some(({ to, condition }) => to === step && condition === null);
  const starts = [
    ...steps.filter((step) => !isEntered(step)),
    ...steps.filter((step) => !isEnteredOutright(step)),
    ...steps,
  ];

  const finished: string[] = [];
  const seen = new Set<string>();
  const visit = (step: string): void => {
    if (seen.has(step)) return;
    seen.add(step);
    for (const { to } of next.get(step) ?? []) visit(to);
    finished.unshift(step);
  };
  starts.forEach(visit);

  const depth = new Map(steps.map((step) => [step, 0]));
  finished.forEach((step, rank) => {
    for (const { to } of next.get(step) ?? []) {
      if (finished.indexOf(to) > rank) depth.set(to, Math.max(depth.get(to) ?? 0, (depth.get(step) ?? 0) + 1));
    }
  });
  return depth;
}
