// Joins the habits of lone commands into chains, which a person can make workflows of before history is clear.
import type { LoneCommand } from "../../project-files/discovery/discovery.ts";
import type { Ends, Votes } from "./successions.ts";

export interface ChainProposal {
  readonly kind: "create";
  readonly doors: readonly string[];
  readonly ways: readonly (Ends & { readonly taken: number; readonly sessions: number })[];
}

export function proposeChains(alone: readonly LoneCommand[], votes: Votes): ChainProposal[] {
  // The correction takes its doors with commas between them.
  const lone = new Set(alone.map(({ name }) => name).filter((name) => !name.includes(",")));
  const habits = votes.habits
    .filter(({ from, to }) => lone.has(from) && lone.has(to))
    .map(({ from, to, votes: taken, sessions }) => ({ from, to, taken, sessions }));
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
