// Helpers for adding squads and plans to a post-mortem.

import { isAlways, isInside, type Window } from "../../domain/stay/window.ts";
import type { Finding } from "../documents/finding.ts";
import type { Postmortem } from "../documents/postmortem.ts";
import type { MemberView, SquadView } from "../documents/squad.ts";
import { byCost } from "./findings.ts";
import { roundUsd } from "./spend.ts";

type Costed = Pick<MemberView, "sessions" | "costUsd">;

export function sumOfKnown(parts: readonly { readonly costUsd: number | null }[]): number | null {
  const known = parts.flatMap(({ costUsd }) => costUsd ?? []);
  return known.length === 0 ? null : roundUsd(known.reduce((sum, cost) => sum + cost, 0));
}

/** Takes an agent's cost from its sessions, since what was measured at the time may lack its last requests. */
export function recosting({ sessions }: Postmortem, window: Window) {
  // In a window, a session has only a part of its cost.
  const whole = new Map(isAlways(window) ? sessions.map((session) => [session.id, session]) : []);
  return <Agent extends Costed>(agent: Agent): Agent => ({
    ...agent,
    costUsd: sumOfKnown(agent.sessions.flatMap((id) => whole.get(id) ?? [])) ?? agent.costUsd,
  });
}

export const overlaps = (
  window: Window,
  { startedAt, elapsedMs }: Pick<SquadView, "startedAt" | "elapsedMs">,
): boolean => startedAt === null || (startedAt < window.until && startedAt + (elapsedMs ?? 0) >= window.since);

export function findingsWith(
  { findings }: Postmortem,
  teams: readonly { readonly findings: readonly Finding[] }[],
  window: Window,
): Finding[] {
  const theirs = teams.flatMap((one) => one.findings);
  return byCost([...findings, ...theirs.filter(({ evidence: [first] }) => !first?.at || isInside(window, first.at))]);
}
