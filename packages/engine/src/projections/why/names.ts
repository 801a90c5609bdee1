import type { Postmortem } from "../documents/postmortem.ts";

export function namesIn({ squads, plans }: Postmortem): Map<string, string> {
  const teammates = squads.flatMap(({ source, roster }) => (source === "journal" ? roster : []));
  const agents = plans.flatMap(({ waves }) => waves.flatMap((wave) => wave.agents));
  const all = [...teammates, ...agents.map(({ id, sessions }) => ({ name: id, sessions }))];
  return new Map(all.flatMap(({ name, sessions }) => sessions.map((id) => [id, name] as const)));
}
