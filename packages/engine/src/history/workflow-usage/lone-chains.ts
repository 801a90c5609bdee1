// Finds lone commands that have begun to follow each other, though too seldom yet for history to join them itself.

import { groupBy, sortedBy } from "../../base/collections.ts";
import type { Track } from "../../domain/stay/track.ts";
import { doorKey } from "../../domain/workflow/graph.ts";
import type { LoneCommand } from "../../project-files/discovery/discovery.ts";

/** When two commands are a habit. The share is of the uses of each, which rules out a command that follows anything. */
const HABIT = { times: 3, sessions: 2, share: 1 / 2 };

interface Succession {
  readonly from: string;
  readonly to: string;
  readonly taken: number;
  readonly sessions: number;
}

export interface ChainProposal {
  readonly kind: "create";
  readonly doors: readonly string[];
  readonly ways: readonly Succession[];
}

/** The lone commands of each stay outside, in order. A command that is repeated counts once. */
function sequencesOf({ stays }: Track, names: ReadonlyMap<string, string>): string[][] {
  return stays
    .filter(({ step }) => step === null)
    .map(({ ledger }) =>
      sortedBy(ledger, ({ turn }) => [turn ?? 0])
        .filter(({ subagent }) => subagent === undefined)
        .flatMap(({ command }) => (command === undefined ? [] : (names.get(doorKey(command)) ?? [])))
        .filter((name, index, all) => name !== all[index - 1]),
    );
}

function habitsOf(alone: readonly LoneCommand[], sessions: readonly Track[]): Succession[] {
  // The correction takes its doors with commas between them.
  const names = new Map(alone.filter(({ name }) => !name.includes(",")).map(({ name }) => [doorKey(name), name]));
  const uses = sortedBy(sessions, ({ startedAt, id }) => [startedAt ?? 0, id]).flatMap((session) =>
    sequencesOf(session, names).flatMap((all) => all.map((from, index) => ({ session, from, to: all[index + 1] }))),
  );
  const byName = groupBy(uses, ({ from }) => from);
  return [...byName].flatMap(([from, own]) =>
    [...groupBy(own, ({ to }) => to)].flatMap(([to, times]) => {
      if (to === undefined) return [];
      const way = { from, to, taken: times.length, sessions: new Set(times.map(({ session }) => session)).size };
      const share = way.taken / Math.max(own.length, byName.get(to)?.length ?? 0);
      return way.taken >= HABIT.times && way.sessions >= HABIT.sessions && share >= HABIT.share ? [way] : [];
    }),
  );
}

export function proposeChains(alone: readonly LoneCommand[], sessions: readonly Track[]): ChainProposal[] {
  const habits = sortedBy(habitsOf(alone, sessions), ({ taken }) => [-taken]);
  const names = new Set(habits.flatMap(({ from, to }) => [from, to]));
  let chains = Array.from(names, (name): ChainProposal => ({ kind: "create", doors: [name], ways: [] }));
  // The strongest habits are joined first, and one that would fork a chain or close a circle is left out.
  for (const way of habits) {
    const head = chains.find(({ doors }) => doors.at(-1) === way.from);
    const tail = chains.find(({ doors }) => doors[0] === way.to);
    if (!head || !tail || head === tail) continue;
    const joined = { ...head, doors: [...head.doors, ...tail.doors], ways: [...head.ways, way, ...tail.ways] };
    chains = chains.filter((chain) => chain !== tail).map((chain) => (chain === head ? joined : chain));
  }
  return chains.filter(({ ways }) => ways.length > 0);
}
