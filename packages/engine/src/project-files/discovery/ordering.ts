// Turns weighted ways between doors into groups of steps, and gives each step its depth.
import { addTo, groupBy, sortedBy } from "../../base/collections.ts";
import { MEANINGS, SURE } from "./mentions.ts";

/** A door is the entry if this many others need it, and it needs no other such door. */
const MIN_DEPENDANTS = 3;

/** A lighter link than this is to a helper or a way out, which the main path does not take. */
const LEAST_ONWARD = 2;

export interface Ends {
  readonly from: string;
  readonly to: string;
}

/** Evidence that `from` comes before `to`. Links that are also ways come in the order of the text. */
export interface Link extends Ends {
  readonly weight: number;
}

/** Doors that lead to each other, in either direction. A door alone is in no group. */
export function connectedGroups(ways: readonly Ends[]): string[][] {
  const groups = new Map<string, string[]>();
  for (const { from, to } of ways) {
    const [small = [], large = []] = [groups.get(from) ?? [from], groups.get(to) ?? [to]].sort(
      (a, b) => a.length - b.length,
    );
    if (small === large || from === to) continue;
    large.push(...small);
    for (const name of [...small, from, to]) groups.set(name, large);
  }
  return Array.from(new Set(groups.values()), (group) => group.sort());
}

/** By step, the links that leave it. */
type Successors = ReadonlyMap<string, readonly Link[]>;

interface Layout {
  readonly orders: ReadonlyMap<string, number>;
  /** The longest path of sure ways from the entry. */
  readonly mainPath: readonly string[];
}

export function reachable(start: string, next: Successors, least: number): Set<string> {
  const seen = new Set([start]);
  for (const step of seen) for (const { to, weight } of next.get(step) ?? []) if (weight >= least) seen.add(to);
  return seen;
}

/** `links` has at most one link per pair of steps, in the direction that the evidence favours. */
export function layOutSteps(
  steps: readonly string[],
  links: readonly Link[],
  needs: readonly Ends[],
  renown: ReadonlyMap<string, number>,
): Layout {
  // Of equally sure ways, the last in the text is where the step ends.
  const next = groupBy(
    links.toReversed().toSorted((a, b) => b.weight - a.weight),
    ({ from }) => from,
  );
  const entering = groupBy(links, ({ to }) => to);
  const strongestIn = (step: string): number => Math.max(0, ...(entering.get(step) ?? []).map(({ weight }) => weight));
  const strongestOut = (step: string): number => next.get(step)?.[0]?.weight ?? 0;
  // The entry is the step whose sure ways reach the most steps, and that little leads to. Of equals, it is the best known.
  const merit = (step: string): number =>
    (reachable(step, next, 3).size +
      reachable(step, next, 0).size / 100 +
      strongestOut(step) / 10 +
      Math.min(renown.get(step) ?? 0, 2) / 3) *
    (strongestIn(step) >= strongestOut(step) ? 0.5 : 1);
  const needsOf = groupBy(needs, ({ from }) => from);
  const dependants = (step: string): number => new Set(needsOf.get(step)?.map(({ to }) => to)).size;
  const isNeeded = (step: string): boolean => dependants(step) >= MIN_DEPENDANTS;
  const foundationScore = (step: string): number =>
    isNeeded(step) && !needs.some(({ from, to }) => to === step && isNeeded(from))
      ? dependants(step) * steps.length
      : 0;
  const merits = new Map(steps.map((step) => [step, merit(step) + foundationScore(step)]));
  const byMerit = steps.toSorted((a, b) => (merits.get(b) ?? 0) - (merits.get(a) ?? 0));
  // If just one door leads to the likeliest entry, and mostly leads onto its path, that door is the true entry.
  for (let [entry = ""] = byMerit; foundationScore(entry) === 0; ) {
    const [only, ...others] = links.filter(({ to, weight }) => to === entry && weight >= 2);
    if (!only || others.length > 0) break;
    const onward = reachable(entry, next, 0);
    const ways = next.get(only.from) ?? [];
    const isAbove = ways.filter(({ to }) => onward.has(to)).length * 2 >= ways.length;
    if (!isAbove || onward.has(only.from)) break;
    entry = only.from;
    byMerit.unshift(entry);
  }

  const orders = new Map<string, number>();
  for (const root of byMerit) {
    if (orders.has(root)) continue;
    // The root's prerequisites come before it, even if a later step also leads to them.
    const needed = needs
      .filter(({ from, to }) => to === root && !needsOf.get(root)?.some((need) => need.to === from))
      .map(({ from }) => from);
    const part = depthsFrom(root, next, new Set([...orders.keys(), ...needed]));
    // Steps that the entry does not lead to are placed just before the step where they join in.
    const joins = [...part].flatMap(([step, depth]) =>
      (next.get(step) ?? []).filter(({ to }) => orders.has(to)).map((link) => ({ ...link, depth })),
    );
    const [join] = sortedBy(joins, ({ weight, to }) => [-weight, orders.get(to) ?? 0]);
    const place = orders.get(join?.to ?? "") ?? 0;
    // The surest way into a step comes from the step just before it, so the others there come earlier still.
    const isNearest = !entering
      .get(join?.to ?? "")
      ?.some(({ from, weight }) => orders.get(from) === place - 1 && weight >= Math.min(SURE, join?.weight ?? 0));
    const shift = join ? place - join.depth - (isNearest ? 0.5 : 1) : 0;
    for (const [step, depth] of part) orders.set(step, depth + shift);
  }
  const used = [...new Set(orders.values())].sort((a, b) => a - b);
  return {
    orders: new Map(Array.from(orders, ([step, order]) => [step, used.indexOf(order)])),
    mainPath: mainPathFrom(byMerit[0] ?? "", next, orders),
  };
}

function mainPathFrom(entry: string, next: Successors, orders: ReadonlyMap<string, number>): string[] {
  const paths = new Map<string, string[]>();
  for (const [step, order] of [...orders].sort((a, b) => b[1] - a[1])) {
    const all = next.get(step) ?? [];
    const isOnward = ({ to }: Link): boolean => (orders.get(to) ?? 0) > order;
    const onward = all[0] && isOnward(all[0]) ? all.filter(isOnward) : [];
    // A step with no sure way goes on by its likeliest way. A step whose surest way leads back is the end.
    const least = Math.max(step === entry ? 0 : LEAST_ONWARD, Math.min(SURE, all[0]?.weight ?? 0));
    const rests = onward.filter(({ weight }) => weight >= least).map(({ to }) => paths.get(to) ?? []);
    paths.set(step, [step, ...rests.reduce((a, b) => (b.length > a.length ? b : a), [])]);
  }
  return paths.get(entry) ?? [];
}

/** The longest way to each step that is not barred, leaving out the ways that close a circle. */
function depthsFrom(root: string, next: Successors, barred: ReadonlySet<string>): Map<string, number> {
  // The surest ways are taken first, so that the way dropped for closing a circle is a doubtful one.
  const taken = new Map<string, Link[]>();
  // No way is taken against an order that is stated outright, even before the walk has come to that order.
  const binding = groupBy(
    [...next.values()].flat().filter(({ weight }) => weight >= MEANINGS.listed.order),
    ({ from }) => from,
  );
  const reached = new Set([root]);
  const waiting = [...(next.get(root) ?? [])];
  while (waiting.length > 0) {
    const link = waiting.splice(
      waiting.reduce((best, { weight }, index) => (weight > (waiting[best]?.weight ?? 0) ? index : best), 0),
      1,
    )[0];
    if (!link || barred.has(link.to)) continue;
    const isStated = link.weight >= MEANINGS.listed.order;
    if (reachable(link.to, isStated ? taken : binding, 0).has(link.from)) continue;
    addTo(taken, link.from, link);
    if (!isStated) addTo(binding, link.from, link);
    if (!reached.has(link.to)) waiting.push(...(next.get(link.to) ?? []));
    reached.add(link.to);
  }
  const depths = new Map([[root, 0]]);
  const entering = groupBy([...taken.values()].flat(), ({ to }) => to);
  const depthOf = (step: string): number => {
    const depth = depths.get(step) ?? Math.max(...(entering.get(step) ?? []).map(({ from }) => depthOf(from) + 1));
    depths.set(step, depth);
    return depth;
  };
  reached.forEach(depthOf);
  return depths;
}
