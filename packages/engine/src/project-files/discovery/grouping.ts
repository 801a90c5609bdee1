// Decides which doors make a workflow together.
import { groupBy } from "../../base/collections.ts";
import type { Way } from "./mentions.ts";
import { MEANINGS, type Mention, SURE } from "./mentions.ts";
import { connectedGroups } from "./ordering.ts";

/** A door that this many others call is a helper of them all. */
const MIN_CALLERS = 3;
/** A path of no more steps than this may be only a part of a workflow. */
const MAX_STUB = 3;

/** A slight mention counts within a workflow, but cannot make one. */
export const isSlight = ({ meaning, isWord }: Mention): boolean =>
  meaning === "aside" || meaning === "detour" || isWord;

/** A door that is only ever called in passing comes back to its caller, whatever it offers in passing itself. */
export function withoutWaysFromHelpers(ways: readonly Way[]): Way[] {
  const firm = ways.filter(
    ({ mention }) => Math.abs(MEANINGS[mention.meaning].order) !== 1 || mention.meaning === "prerequisite",
  );
  const steps = new Set(firm.flatMap(({ from, to }) => [from, to]));
  return ways.filter(({ from }) => steps.has(from));
}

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
  const isUndoing = ({ to }: Way): boolean => to.startsWith("un") && names.has(to.slice(2));
  const isIdle = ({ mention: { meaning, condition, max } }: Way): boolean =>
    meaning === "back" && condition === null && max === null;
  const onward = joining.filter((way) => !isCall(way) && !isUndoing(way));
  const founders = new Set(onward.filter((way) => !isIdle(way)).map(({ from }) => from));
  const parts = connectedGroups(onward).filter((group) => group.some((name) => founders.has(name)));
  const placedInParts = new Set(parts.flat());
  const founding = onward.filter(({ from }) => placedInParts.has(from));
  const groups = connectedGroups([...founding, ...bridgesAmong(ways, founding, parts)]);
  // A helper goes with the first workflow that calls it, and does not tie two together.
  const homes = new Map(groups.flatMap((group) => group.map((name) => [name, group])));
  const placed = new Set(homes.keys());
  for (const { from, to } of joining.filter(isCall)) {
    const home = homes.get(from);
    if (!home || placed.has(to)) continue;
    home.push(to);
    placed.add(to);
  }
  // One skill that another invokes in one of its phases is a part of that skill's work.
  const beyondPhases = new Set(onward.filter(({ mention }) => mention.meaning !== "phase").map(({ from }) => from));
  return groups.filter((group) => group.length > 2 || group.some((name) => beyondPhases.has(name)));
}

/**
 * A command that the user is only offered can still join two paths: from the dead end of one to the start of the
 * other, or between two stubs of one namespace.
 */
function bridgesAmong(ways: readonly Way[], founding: readonly Way[], parts: readonly (readonly string[])[]): Way[] {
  const partOf = new Map(parts.flatMap((part) => part.map((name) => [name, part])));
  const left = new Set(founding.map(({ from }) => from));
  const entered = new Set(founding.map(({ to }) => to));
  const isStub = (name: string): boolean => name.includes(":") && (partOf.get(name)?.length ?? 0) <= MAX_STUB;
  const areStubs = ({ from, to }: Way): boolean =>
    isStub(from) && isStub(to) && from.split(":")[0] === to.split(":")[0];
  const offers = ways.filter(({ from, to, mention }) => mention.form === "typed" && partOf.has(from) && partOf.has(to));
  const isOnly = new Map(
    Array.from(
      groupBy(offers, ({ from }) => from),
      ([from, own]) => [from, own.every(({ to }) => to === own[0]?.to)],
    ),
  );
  return offers.filter((way) => (!left.has(way.from) && !entered.has(way.to) && isOnly.get(way.from)) || areStubs(way));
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
