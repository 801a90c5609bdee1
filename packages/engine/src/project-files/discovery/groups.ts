import { groupBy } from "../../base/collections.ts";

export const firstOfEach = <Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] =>
  [...groupBy(items, keyOf).values()].flatMap((group) => group.slice(0, 1));

/** The items that have the commonest key. Of two equally common keys, the earlier wins. */
export const largestGroup = <Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] =>
  [...groupBy(items, keyOf).values()].sort((a, b) => b.length - a.length)[0] ?? [];
