// What directly follows what in a project's traces, and where that is too regular to be chance.
import { getOrCreate, groupBy, sortedBy } from "../../base/collections.ts";
import type { CommandTrace } from "./command-traces.ts";

/** How rarely a tossed coin may give the same votes: for a group's strongest way, and for its others. */
const CHANCE = { founding: 1 / 100, further: 1 / 20 };
/** The part of a command's traces that its ways must explain. This rules out a command that follows anything. */
const SHARE = 1 / 2;
/** When a succession is worth proposing, though it may still be chance. */
const HABIT = { votes: 3, sessions: 2 };
/** The strongest successions are kept, so that a workflow's file stays under its limit of steps. */
const MAX_WAYS = 200;

export interface Ends {
  readonly from: string;
  readonly to: string;
}

export interface Succession extends Ends {
  /** The traces in which `to` directly followed `from`, and those that began the two in the other order. */
  readonly votes: number;
  readonly against: number;
  /** The sessions that the votes came from. */
  readonly sessions: number;
}

/** What a project's traces show, strongest first. */
export interface Votes {
  /** The successions that history is clear about. */
  readonly clear: readonly Succession[];
  /** Those that have begun to recur. */
  readonly habits: readonly Succession[];
}

const keyOf = (from: string, to: string): string => JSON.stringify([from, to]);

/** A trace votes once for each pair, by which came first, so that going round a loop is no vote against its order. */
function tally(traces: readonly CommandTrace[]): Succession[] {
  const pairs = new Map<string, Ends & { votes: number; against: number; sessions: Set<string> }>();
  const pairOf = ({ from, to }: Ends) =>
    getOrCreate(pairs, keyOf(from, to), () => ({ from, to, votes: 0, against: 0, sessions: new Set<string>() }));
  for (const { session, commands: trace } of traces) {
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
    for (const pair of Array.from(onward.values(), pairOf)) {
      pair.votes++;
      pair.sessions.add(session);
    }
    for (const ends of reversed.values()) pairOf(ends).against++;
  }
  return Array.from(pairs.values(), (pair) => ({ ...pair, sessions: pair.sessions.size }));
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

type IsMostOf = (name: string, votes: number) => boolean;

function clearAmong(oneSided: readonly Succession[], isMostOf: IsMostOf): Succession[] {
  const likely = oneSided.filter((way) => chanceOf(way) <= CHANCE.further);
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
  return likely.filter(({ from, to }) => founded.has(groups.get(from)) && groups.get(from) === groups.get(to));
}

export function votesOf(traces: readonly CommandTrace[]): Votes {
  const uses = groupBy(
    traces.flatMap(({ commands }) => [...new Set(commands)]),
    (name) => name,
  );
  const isMostOf: IsMostOf = (name, votes) => votes > SHARE * (uses.get(name)?.length ?? 0);
  const oneSided = sortedBy(
    tally(traces).filter(({ votes, against }) => votes > 2 * against),
    ({ votes, from, to }) => [-votes, from, to],
  );
  const habits = oneSided.filter(
    ({ from, to, votes, sessions }) =>
      votes >= HABIT.votes && sessions >= HABIT.sessions && isMostOf(from, votes) && isMostOf(to, votes),
  );
  return { clear: clearAmong(oneSided, isMostOf).slice(0, MAX_WAYS), habits: habits.slice(0, MAX_WAYS) };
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
