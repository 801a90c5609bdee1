// Weighs all that the doors say about each other, and keeps the ways that the evidence supports.
import { groupBy } from "../../base/collections.ts";
import { MEANINGS, type Mention } from "./mentions.ts";
import { connectedGroups, type Ends, type Link } from "./ordering.ts";

/** A door that leads to more doors than this, and launches no sub-agent, is an index of the others. */
const MAX_FAN_OUT = 6;
/** A door that names more doors than this is an index, whatever else it does. */
const MAX_NAMED = 18;

/** A door that names this many doors, all of them in a table, is an index. */
const MIN_TABLE = 4;

interface DoorFacts {
  readonly name: string;
  readonly mentions: readonly Mention[];
  readonly launchesSubagents: boolean;
  /** `writes` are the files that the door writes, and `reads` those that it only reads. */
  readonly writes: ReadonlySet<string>;
  readonly reads: ReadonlySet<string>;
}

/** A mention that leads from one door to another. */
export interface Way {
  readonly from: string;
  readonly to: string;
  readonly mention: Mention;
}

export interface WayGraph {
  readonly groups: readonly (readonly string[])[];
  /** All the mentions for each pair of ends. */
  readonly ways: readonly (readonly Way[])[];
  readonly links: readonly Link[];
  /** Each pair goes from a prerequisite to the door that needs it. */
  readonly needs: readonly Ends[];
  /** How many doors each index leads to or names. */
  readonly indexes: ReadonlyMap<string, number>;
}

const pairOf = (a: string, b: string): string => `${a}\n${b}`;
const distinct = (mentions: readonly Mention[]): number => new Set(mentions.map(({ to }) => to)).size;
/** A slight mention counts within a workflow, but cannot make one. */
const isSlight = ({ meaning, isWord }: Mention): boolean => meaning === "aside" || isWord;

export function buildWayGraph(doors: readonly DoorFacts[]): WayGraph {
  const indexes = new Map<string, number>();
  for (const { name, mentions, launchesSubagents } of doors) {
    const fanOut = distinct(mentions.filter((mention) => MEANINGS[mention.meaning].way === "to" && !isSlight(mention)));
    const named = distinct(mentions);
    const rows = distinct(mentions.filter(({ sentence }) => sentence.text.startsWith("|")));
    const isTable = rows >= MIN_TABLE && rows === named && !launchesSubagents;
    if (named > MAX_NAMED || isTable || (fanOut > MAX_FAN_OUT && !launchesSubagents)) indexes.set(name, named);
  }

  const allMentions = doors.flatMap(({ name, mentions }) =>
    indexes.has(name)
      ? []
      : mentions.filter(({ to }) => !indexes.has(to)).map((mention) => ({ inDoor: name, mention })),
  );
  const byName = new Map(doors.map((inDoor) => [inDoor.name, inDoor]));
  const passesFile = (from: string, to: string): boolean =>
    [...(byName.get(from)?.writes ?? [])].some((file) => byName.get(to)?.reads.has(file));
  const stated = allMentions.flatMap(({ inDoor, mention }): Way[] => {
    const { way } = MEANINGS[mention.meaning];
    const [from, to] = way === "to" ? [inDoor, mention.to] : [mention.to, inDoor];
    return way === null ? [] : [{ mention, from, to }];
  });
  // If nothing leads to a door, its prerequisite does, provided that it writes a file that the door reads.
  const ledTo = new Set(stated.map(({ to }) => to));
  const implied = allMentions
    .filter(
      ({ inDoor, mention }) =>
        mention.meaning === "prerequisite" && !ledTo.has(inDoor) && passesFile(mention.to, inDoor),
    )
    .map(({ inDoor, mention }): Way => ({ mention, from: mention.to, to: inDoor }));
  const all = [...stated, ...implied];
  // A plain word does name a door if that door reads a file that this one writes.
  const groups = connectedGroups(
    withoutPassingAdvice(
      all.filter(({ from, to, mention }) => !isSlight(mention) || (mention.isWord && passesFile(from, to))),
      passesFile,
    ),
  );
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
  const vote = (from: string, to: string): number => {
    const weights = (votes.get(pairOf(from, to)) ?? []).map(({ mention }) => Math.abs(MEANINGS[mention.meaning].order));
    const others = Math.min(Math.max(weights.length - 1, 0), 8) / 10;
    return (
      weights.reduce((a, b) => Math.max(a, b), 0) + others + (passesFile(from, to) && !passesFile(to, from) ? 0.5 : 0)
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
  const needs = allMentions
    .filter(({ mention }) => mention.meaning === "prerequisite")
    .map(({ inDoor, mention }) => ({ from: mention.to, to: inDoor }));
  return { groups, ways, links: [...links.values()], needs, indexes };
}

/** Leaves out a door that nothing leads to, and that only advises, on some condition, one step that others lead to. */
function withoutPassingAdvice(ways: readonly Way[], passesFile: (from: string, to: string) => boolean): Way[] {
  const entering = groupBy(ways, ({ to }) => to);
  const isAdvice = ({ from, to, mention }: Way): boolean =>
    mention.meaning === "run" &&
    mention.condition !== null &&
    !passesFile(from, to) &&
    !passesFile(to, from) &&
    !!entering
      .get(to)
      ?.some(
        (other) => other.from !== from && other.mention.condition === null && MEANINGS[other.mention.meaning].order > 0,
      );
  const advisers = [...groupBy(ways, ({ from }) => from)]
    .filter(([door, own]) => !entering.has(door) && own.every(isAdvice) && own.every(({ to }) => to === own[0]?.to))
    .map(([door]) => door);
  return ways.filter(({ from }) => !advisers.includes(from));
}
