// What directly follows what in a project's traces, and where that is too regular to be chance.
import { getOrCreate, groupBy, sortedBy } from "../../base/collections.ts";

/** How rarely a tossed coin may give the same votes: for a group's strongest way, and for its others. */
const CHANCE = { founding: 1 / 100, further: 1 / 20 };
/** The part of a command's traces that its ways must explain. This rules out a command that follows anything. */
const SHARE = 1 / 2;

export interface Ends {
  readonly from: string;
  readonly to: string;
}

export interface Succession extends Ends {
  /** The traces in which `to` directly followed `from`, and those that began the two in the other order. */
  readonly votes: number;
  readonly against: number;
}

const keyOf = (from: string, to: string): string => JSON.stringify([from, to]);

/** A trace votes once for each pair, by which came first, so that going round a loop is no vote against its order. */
function tally(traces: readonly (readonly string[])[]): Succession[] {
  const pairs = new Map<string, Ends & { votes: number; against: number }>();
  const pairOf = ({ from, to }: Ends) =>
    getOrCreate(pairs, keyOf(from, to), () => ({ from, to, votes: 0, against: 0 }));
  for (const trace of traces) {
    const ranks = new Map([...new Set(trace)].map((name, rank) => [name, rank]));
    const onward = new Map<string, Ends>();
    const reversed = new Map<string, Ends>();
    for (const [index, to] of trace.entries()) {
      const from = trace[index - 1];
      if (from === undefined || from === to) continue;
      const isOnward = (ranks.get(from) ?? 0) < (ranks.get(to) ?? 0);
      if (isOnward) onward.set(keyOf(from, to), { from, to });
      const late = isOnward ? { from: to, to: from } : { from, to };
      reversed.set(keyOf(late.from, late.to), late);
    }
    for (const ends of onward.values()) pairOf(ends).votes++;
    for (const ends of reversed.values()) pairOf(ends).against++;
  }
  return [...pairs.values()];
}

/** The sign test: how often a coin is at least this one-sided. Logarithms keep large counts from overflowing. */
function chanceOf({ votes, against }: Succession): number {
  const tosses = votes + against;
  let logTerm = -tosses * Math.LN2;
  let chance = 0;
  for (let tails = 0; tails <= against; tails++) {
    chance += Math.exp(logTerm);
    logTerm += Math.log((tosses - tails) / (tails + 1));
  }
  return chance;
}

/** The successions that history is clear about, strongest first. */
export function clearSuccessions(traces: readonly (readonly string[])[]): Succession[] {
  const uses = groupBy(
    traces.flatMap((trace) => [...new Set(trace)]),
    (name) => name,
  );
  const isMostOf = (name: string, votes: number): boolean => votes > SHARE * (uses.get(name)?.length ?? 0);
  const likely = tally(traces).filter((way) => way.votes > 2 * way.against && chanceOf(way) <= CHANCE.further);
  // A way must be the usual one for one of its ends. The other end may choose among several such ways.
  const usual = likely.filter(({ from, to, votes }) => isMostOf(from, votes) || isMostOf(to, votes));
  const explainedAt = (end: keyof Ends): Set<string> =>
    new Set(
      [...groupBy(usual, (way) => way[end])].flatMap(([name, ways]) =>
        isMostOf(
          name,
          ways.reduce((sum, { votes }) => sum + votes, 0),
        )
          ? name
          : [],
      ),
    );
  const leading = explainedAt("from");
  const following = explainedAt("to");
  const joining = usual.filter(({ from, to }) => leading.has(from) && following.has(to));
  const groups = groupsOf(joining);
  const founded = new Set(
    joining.filter((way) => chanceOf(way) <= CHANCE.founding).map(({ from }) => groups.get(from)),
  );
  const clear = likely.filter(({ from, to }) => founded.has(groups.get(from)) && groups.get(from) === groups.get(to));
  return sortedBy(clear, ({ votes, from, to }) => [-votes, from, to]);
}

/** Every name that the ways lead to from `start`, and `start` itself. */
export function reachedFrom(start: string, ways: readonly Ends[]): Set<string> {
  const leaving = groupBy(ways, ({ from }) => from);
  const reached = new Set([start]);
  for (const name of reached) for (const { to } of leaving.get(name) ?? []) reached.add(to);
  return reached;
}

/** For each name, all the names that the ways connect it to. Connected names share one set. */
export function groupsOf(ways: readonly Ends[]): Map<string, ReadonlySet<string>> {
  const bothWays = ways.flatMap(({ from, to }) => [
    { from, to },
    { from: to, to: from },
  ]);
  const groups = new Map<string, ReadonlySet<string>>();
  for (const { from } of bothWays) {
    if (groups.has(from)) continue;
    const group = reachedFrom(from, bothWays);
    for (const name of group) groups.set(name, group);
  }
  return groups;
}
