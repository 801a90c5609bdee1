// Puts steps in the order that history shows, wherever the text has not settled it.
import { groupBy, sortedBy } from "../../base/collections.ts";
import type { Changes } from "../../domain/workflow/correct.ts";
import type { Workflow } from "../../domain/workflow/schema.ts";
import { type Ends, reachedFrom } from "./successions.ts";

/** Those of `ways` that close no circle with `settled` or with each other. Earlier ones win. */
export function withoutCircles<Way extends Ends>(ways: readonly Way[], settled: readonly Ends[] = []): Way[] {
  const kept: Way[] = [];
  for (const way of ways) if (!reachedFrom(way.to, [...settled, ...kept]).has(way.from)) kept.push(way);
  return kept;
}

/** Further votes then leave a workflow as it is, and with it all that was folded under it. */
export const byName = <Way extends Ends>(ways: readonly Way[]): Way[] => sortedBy(ways, ({ from, to }) => [from, to]);

/** Moves each name after all that lead to it, and no further. The ways must have no circle. */
export function ordersOf(ways: readonly Ends[], start: ReadonlyMap<string, number> = new Map()): Map<string, number> {
  const into = groupBy(ways, ({ to }) => to);
  const orders = new Map<string, number>();
  const orderOf = (name: string): number => {
    const order =
      orders.get(name) ??
      Math.max(start.get(name) ?? 0, ...(into.get(name) ?? []).map(({ from }) => orderOf(from) + 1));
    orders.set(name, order);
    return order;
  };
  for (const name of [...start.keys(), ...ways.flatMap(({ from, to }) => [from, to])]) orderOf(name);
  return orders;
}

/** The corrections that would add history's ways to a workflow. Undefined if history adds nothing that may be added. */
export function amendmentOf({ steps, transitions }: Workflow, mined: readonly Ends[]): Changes | undefined {
  const before = new Map(steps.map(({ name, order }) => [name, order]));
  const rises = ({ from, to }: Ends): boolean => (before.get(from) ?? 0) < (before.get(to) ?? 0);
  // A well-founded return declares an order too.
  const declared = transitions.flatMap(({ from, to, back, isDoubtful }) =>
    isDoubtful ? [] : back ? { from: to, to: from } : { from, to },
  );
  const isOpen = ({ from, to }: Ends): boolean => !reachedFrom(from, declared).has(to);
  const links = byName(withoutCircles(mined.filter(isOpen), declared)).map(({ from, to }) => ({
    from,
    to,
    witness: "history" as const,
  }));
  if (links.length === 0) return undefined;
  // Saved steps would override the text's order from then on, so they are listed only if one is new or moves.
  if (links.every((way) => before.has(way.from) && rises(way))) return { fixes: {}, extras: { links } };

  const settled = [...declared.filter(rises), ...links];
  // A declared way between tied steps must not turn into a return.
  const tied = declared.filter(({ from, to }) => before.get(from) === before.get(to));
  const doubtful = transitions.filter((way) => way.isDoubtful && rises(way));
  const orders = ordersOf([...settled, ...withoutCircles([...tied, ...doubtful], settled)], before);
  // A new step that nothing leads to stands just before what it leads to, and not at the very start.
  for (const [name, ways] of groupBy(links, ({ from }) => from))
    if (!before.has(name) && !links.some(({ to }) => to === name))
      orders.set(name, Math.min(...ways.map(({ to }) => orders.get(to) ?? 0)) - 1);
  const names = sortedBy(orders.keys(), (name) => [orders.get(name) ?? 0]);
  const ties = [...groupBy(names, (name) => orders.get(name)).values()].filter(({ length }) => length > 1);
  return {
    fixes: {
      steps: names.map((name) => (before.has(name) ? { name, from: [name] } : { name, signals: [{ command: name }] })),
    },
    extras: { links, ...(ties.length > 0 && { ties }) },
  };
}
