// The order that no text states, but that follows from what several say.
import { groupBy } from "../../base/collections.ts";
import type { CycleDoor } from "./cycle-door.ts";
import type { Way } from "./mentions.ts";
import type { Link } from "./ordering.ts";

/** One door's list of next steps may be in any order. */
const MIN_LISTS = 2;
/** Past this many, a door's next steps are a menu. */
const MAX_OFFERS = 4;
/** A link this light only parts two steps that nothing else puts in order. */
const TIE_BREAK = 0.5;

/**
 * If nothing leads to a door, its prerequisite does, provided that it writes a file that the door reads, or that the
 * two are part of a chain of prerequisites. Each of `needed` goes from a prerequisite to the door that needs it.
 */
export function waysFromPrerequisites(
  needed: readonly Way[],
  ledTo: ReadonlySet<string>,
  passesFile: (from: string, to: string) => boolean,
): Way[] {
  const open = needed.filter(({ to }) => !ledTo.has(to));
  const typed = open.filter(({ mention }) => mention.form === "typed");
  const needs = new Map(
    Array.from(
      groupBy(typed, ({ to }) => to),
      ([to, own]) => [to, new Set(own.map(({ from }) => from))],
    ),
  );
  // A door that needs two steps of a chain follows the later one.
  const links = typed.filter(
    ({ from, to }) =>
      !needs.get(from)?.has(to) && ![...(needs.get(to) ?? [])].some((other) => needs.get(other)?.has(from)),
  );
  const starts = new Set(links.map(({ from }) => from));
  const chained = new Set(links.filter(({ from, to }) => needs.has(from) || starts.has(to)));
  return open.filter((way) => chained.has(way) || passesFile(way.from, way.to));
}

/** Two steps that several doors offer as next, always in the same order, come in that order. */
export function offeredInOrder(doors: readonly CycleDoor[]): Link[] {
  const pairs = doors.flatMap(({ mentions }) => {
    const offers = mentions.filter(({ meaning }) => ["closing", "next", "option"].includes(meaning));
    const names = [...new Set(offers.map(({ to }) => to))].slice(0, MAX_OFFERS);
    return names.flatMap((from, index) => names.slice(index + 1).map((to) => ({ from, to, weight: TIE_BREAK })));
  });
  const alike = groupBy(pairs, ({ from, to }) => `${from}\n${to}`);
  return [...alike.values()].flatMap(([link, ...others]) =>
    link && others.length + 1 >= MIN_LISTS && !alike.has(`${link.to}\n${link.from}`) ? link : [],
  );
}
