// Weighs all that the doors say about each other, and keeps the ways that the evidence supports.
import { getOrCreate, groupBy } from "../../base/collections.ts";
import type { StatedOrder } from "./conductors.ts";
import type { CycleDoor } from "./cycle-door.ts";
import { groupsOf, isSlight, withoutWaysFromHelpers } from "./grouping.ts";
import { filePassing } from "./hand-overs.ts";
import { offeredInOrder, waysFromPrerequisites } from "./implied-order.ts";
import { MEANINGS, type Mention, SURE, type Way } from "./mentions.ts";
import { type Ends, type Link, reachable } from "./ordering.ts";

/** A door that leads to more doors than this, and launches no sub-agent, is an index of the others. */
const MAX_FAN_OUT = 6;
/** A door that names more doors than this is an index, whatever else it does. */
const MAX_NAMED = 18;

/** A door that names this many doors, all of them in a table, is an index. */
const MIN_TABLE = 4;

export interface WayGraph {
  readonly groups: readonly (readonly string[])[];
  /** All the mentions for each pair of ends. */
  readonly ways: readonly (readonly Way[])[];
  readonly links: readonly Link[];
  /** Each pair goes from a prerequisite to the door that needs it. */
  readonly needs: readonly Ends[];
  /** How many doors each index leads to or names. */
  readonly indexes: ReadonlyMap<string, number>;
  /** How many other doors name each door, for whatever reason. */
  readonly renown: ReadonlyMap<string, number>;
  readonly conductors: StatedOrder["conductors"];
}

const pairOf = (a: string, b: string): string => `${a}\n${b}`;
const distinct = (mentions: readonly Mention[]): number => new Set(mentions.map(({ to }) => to)).size;
const headsRow = ({ form, sentence }: Mention): boolean => form === "typed" && /^\| *`?[/$]/.test(sentence.text);
const isLap = ({ mention }: Way): boolean => mention.meaning === "lap";
const isSure = ({ mention }: Way): boolean => Math.abs(MEANINGS[mention.meaning].order) >= SURE;

function indexesAmong(doors: readonly CycleDoor[]): Map<string, number> {
  const indexes = new Map<string, number>();
  for (const { name, mentions, agents } of doors) {
    const onward = mentions.filter((mention) => MEANINGS[mention.meaning].way === "to" && !isSlight(mention));
    // A step that says what comes next, or what it follows, may also use many helpers.
    const sure = distinct(mentions.filter(({ meaning }) => Math.abs(MEANINGS[meaning].order) >= SURE));
    const isStep = sure > 0 && sure <= MAX_FAN_OUT / 2 && distinct(mentions) <= MAX_FAN_OUT * 2;
    const fanOut = distinct(
      isStep ? onward.filter(({ meaning }) => !["helper", "phase", "run", "back"].includes(meaning)) : onward,
    );
    const named = distinct(mentions);
    const rows = distinct(mentions.filter(({ sentence }) => sentence.text.startsWith("|")));
    const handsOver = mentions.some(({ meaning }) => meaning === "closing" || meaning === "handoff");
    const isTable = rows >= MIN_TABLE && rows === named;
    const isCatalogue = new Set(mentions.filter(headsRow).map(({ to }) => to)).size > MAX_FAN_OUT && !handsOver;
    if (named > MAX_NAMED || isCatalogue || (agents.length === 0 && (isTable || fanOut > MAX_FAN_OUT)))
      indexes.set(name, named);
  }
  return indexes;
}

export function buildWayGraph(doors: readonly CycleDoor[], order: StatedOrder, handOvers: readonly Way[]): WayGraph {
  const { conductors } = order;
  const listed = new Set(order.ways.flatMap(({ from, to }) => [from, to]));
  const indexes = indexesAmong(doors.filter(({ name }) => !listed.has(name)));
  const isStep = (name: string): boolean => !indexes.has(name) && !conductors.has(name);
  const said = doors.flatMap(({ name, mentions }) =>
    isStep(name) ? mentions.filter(({ to }) => isStep(to)).map((mention) => ({ inDoor: name, mention })) : [],
  );
  const passesFile = filePassing(doors);
  const stated = [
    ...said.flatMap(({ inDoor, mention }): Way[] => {
      const { way } = MEANINGS[mention.meaning];
      const [from, to] = way === "to" ? [inDoor, mention.to] : [mention.to, inDoor];
      return way === null ? [] : [{ mention, from, to }];
    }),
    ...order.ways,
  ];
  const ledTo = new Set(stated.filter(({ mention }) => !isSlight(mention)).map(({ to }) => to));
  const needed = said
    .filter(({ mention }) => mention.meaning === "prerequisite")
    .map(({ inDoor, mention }): Way => ({ mention, from: mention.to, to: inDoor }));
  const implied = waysFromPrerequisites(needed, ledTo, passesFile);
  // A file speaks only where the text says neither what follows its writer nor what leads to its reader.
  const leading = new Set(stated.filter(isSure).map(({ from }) => from));
  const spoken = new Set(stated.flatMap(({ from, to }) => [pairOf(from, to), pairOf(to, from)]));
  const handed = handOvers.filter(
    ({ from, to }) =>
      isStep(from) &&
      isStep(to) &&
      !leading.has(from) &&
      !ledTo.has(to) &&
      !spoken.has(pairOf(from, to)) &&
      !passesFile(to, from),
  );
  const all = withoutWaysFromHelpers([...stated, ...implied, ...handed]);
  const allMentions = [...said, ...[...order.ways, ...handed].map(({ from, mention }) => ({ inDoor: from, mention }))];
  const groups = groupsOf(all, passesFile);
  const groupOf = new Map(groups.flatMap((group) => group.map((name) => [name, group])));
  const ways = [
    ...groupBy(
      all.filter(({ from, to }) => groupOf.has(from) && groupOf.get(from) === groupOf.get(to)),
      ({ from, to }) => pairOf(from, to),
    ).values(),
  ];

  // Each direction of a pair scores its surest mention, plus a little for every other mention.
  const votes = groupBy(
    allMentions.filter(({ mention }) => MEANINGS[mention.meaning].order !== 0),
    ({ inDoor, mention: { to, meaning } }) => (MEANINGS[meaning].order > 0 ? pairOf(inDoor, to) : pairOf(to, inDoor)),
  );
  // A way to the next piece of work sets no order, but it confirms a way that is stated in the other direction.
  const lapping = new Set(all.filter(isLap).map(({ from, to }) => pairOf(to, from)));
  const confirmed = new Set(
    stated
      .filter((way) => !isLap(way) && (!isSlight(way.mention) || way.mention.meaning === "aside"))
      .map(({ from, to }) => pairOf(from, to))
      .filter((pair) => lapping.has(pair)),
  );
  const vote = (from: string, to: string): number => {
    const weights = (votes.get(pairOf(from, to)) ?? []).map(({ mention }) => Math.abs(MEANINGS[mention.meaning].order));
    const others = Math.min(Math.max(weights.length - 1, 0), 8) / 10;
    return (
      weights.reduce((a, b) => Math.max(a, b), confirmed.has(pairOf(from, to)) ? SURE + 1 : 0) +
      others +
      (passesFile(from, to) && !passesFile(to, from) ? 0.5 : 0)
    );
  };
  const unconditional = new Set(
    all.filter(({ mention }) => mention.condition === null).map(({ from, to }) => pairOf(from, to)),
  );
  const isUnconditional = (from: string, to: string): number => Number(unconditional.has(pairOf(from, to)));
  const links = new Map<string, Link>();
  for (const [{ from = "", to = "" } = {}] of ways) {
    const margin = vote(from, to) - vote(to, from) || isUnconditional(from, to) - isUnconditional(to, from);
    const link = margin >= 0 ? { from, to, weight: vote(from, to) } : { from: to, to: from, weight: vote(to, from) };
    const isKnown = links.has(pairOf(from, to)) || links.has(pairOf(to, from));
    if (!isKnown && link.weight > 0) links.set(pairOf(link.from, link.to), link);
  }
  // A way to the next piece of work closes a circle. If there is none to close, it is how the work starts.
  const next = groupBy([...links.values()], ({ from }) => from);
  const laps = ways.flatMap((own) => own.find(isLap) ?? []);
  const onward = new Map<string, Set<string>>();
  for (const { from, to } of laps)
    if (!links.has(pairOf(from, to)) && !getOrCreate(onward, to, () => reachable(to, next, 0)).has(from))
      links.set(pairOf(from, to), { from, to, weight: MEANINGS.run.order });
  const ties = offeredInOrder(doors).filter(
    ({ from, to }) =>
      groupOf.get(from) === groupOf.get(to) && !votes.has(pairOf(from, to)) && !votes.has(pairOf(to, from)),
  );
  const named = groupBy(
    doors.flatMap(({ mentions }) => [...new Set(mentions.map(({ to }) => to))]),
    (name) => name,
  );
  const renown = new Map(Array.from(named, ([name, { length }]) => [name, length]));
  return { groups, ways, links: [...links.values(), ...ties], needs: needed, renown, indexes, conductors };
}
