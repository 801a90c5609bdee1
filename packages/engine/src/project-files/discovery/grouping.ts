// Decides which doors make a workflow together.
import { groupBy } from "../../base/collections.ts";
import type { Way } from "./mentions.ts";
import { MEANINGS, type Mention, SURE } from "./mentions.ts";
import { connectedGroups } from "./ordering.ts";

/** A door that this many others call is a helper of them all. */
const MIN_CALLERS = 3;

/** A slight mention counts within a workflow, but cannot make one. */
export const isSlight = ({ meaning, isWord }: Mention): boolean =>
  meaning === "aside" || meaning === "detour" || isWord;

export function groupsOf(ways: readonly Way[], passesFile: (from: string, to: string) => boolean): string[][] {
  const shared = sharedHelpers(ways);
  // A plain word does name a door if that door reads a file that this one writes.
  const joining = withoutPassingAdvice(
    ways.filter(
      ({ from, to, mention }) => !shared.has(to) && (!isSlight(mention) || (mention.isWord && passesFile(from, to))),
    ),
    passesFile,
  );
  const isCall = ({ mention }: Way): boolean => mention.meaning === "helper";
  // To undo a command, or to repeat it for no stated reason, is not to go on with the work.
  const names = new Set(ways.flatMap(({ from, to }) => [from, to]));
  const isIdle = ({ to, mention: { meaning, condition, max } }: Way): boolean =>
    (to.startsWith("un") && names.has(to.slice(2))) || (meaning === "back" && condition === null && max === null);
  const onward = joining.filter((way) => !isCall(way));
  const founders = new Set(onward.filter((way) => !isIdle(way)).map(({ from }) => from));
  const groups = connectedGroups(onward).filter((group) => group.some((name) => founders.has(name)));
  // A helper goes with the first workflow that calls it, and does not tie two together.
  const homes = new Map(groups.flatMap((group) => group.map((name) => [name, group])));
  const placed = new Set(homes.keys());
  for (const { from, to } of joining.filter(isCall)) {
    const home = homes.get(from);
    if (!home || placed.has(to)) continue;
    home.push(to);
    placed.add(to);
  }
  return groups;
}

/** The doors that lead nowhere, and that most of their several callers use without naming them as next. */
function sharedHelpers(ways: readonly Way[]): Set<string> {
  const leaving = new Set(ways.filter(({ mention }) => MEANINGS[mention.meaning].order > 1).map(({ from }) => from));
  const callers = (own: readonly Way[]): number => new Set(own.map(({ from }) => from)).size;
  const isHelper = (door: string, entering: readonly Way[]): boolean => {
    const strength = ({ mention }: Way): number => Math.abs(MEANINGS[mention.meaning].order);
    return (
      !leaving.has(door) &&
      callers(entering) >= MIN_CALLERS &&
      entering.some((way) => strength(way) === 1) &&
      entering.every((way) => strength(way) <= SURE && way.mention.meaning !== "call") &&
      callers(entering.filter((way) => strength(way) === SURE)) * MIN_CALLERS < callers(entering)
    );
  };
  return new Set([...groupBy(ways, ({ to }) => to)].flatMap(([door, own]) => (isHelper(door, own) ? door : [])));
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
