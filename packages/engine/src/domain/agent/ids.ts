// An id names its delegation's stream, so any agent or team is found with one read.
import { DELEGATION } from "./kind.ts";

const ID = /^(agent|team)_(\d{8}T\d{6}_[\da-f]{6})_\d{1,4}$/;

/** `random` is six hexadecimal digits. */
export function idsFor(at: number, random: string): { team: string; agent(rank: number): string } {
  const stem = `${new Date(at).toISOString().slice(0, 19).replace(/[-:]/g, "")}_${random}`;
  return { team: `team_${stem}_0`, agent: (rank) => `agent_${stem}_${rank + 1}` };
}

export function streamOf(id: string): string | undefined {
  const stem = ID.exec(id)?.[2];
  return stem && DELEGATION.prefix + stem;
}

export const isTeamId = (id: string): boolean => id.startsWith("team_");
