import type { SquadMember, SquadState } from "../../domain/squad/state.ts";
import { dateOf } from "./clock.ts";
import { inline, page, table } from "./markup.ts";

const COLUMNS = ["agentId", "codename", "archetype", "model", "charter", "status"];

export const charterFileOf = (name: string, version: number): string => `charters/${name}-v${version}.md`;

function codenameOf({ name, kind, subject, charter, predecessor }: SquadMember, rank: number): string {
  // A reviewer lives for one review and holds no codename. The dot keeps its name apart from every codename.
  if (kind === "reviewer") return `review.${rank} (of ${subject})`;
  return predecessor === null ? name : `${name} (v${charter}, successor of ${predecessor})`;
}

function statusOf(squad: SquadState, { id, status, note, leftAt, turn }: SquadMember): string {
  const why = note ? ` — ${note}` : "";
  if (status === "retired") return `retired ${dateOf(squad, leftAt ?? 0)}${why}`;
  if (status === "stopped") return `stopped${why}`;
  if (status === "lost") return `stopped — failed${note ? `: ${note}` : ""}`;
  if ([...squad.tasks.values()].some((state) => state.agent === id && state.status === "stalled")) return "stalled";
  return status === "starting" || turn ? "active" : "idle";
}

function rowOf(squad: SquadState, member: SquadMember, reviewers: readonly SquadMember[]): string[] {
  const { id, name, kind, tier, model, charter } = member;
  const seat = kind === "reviewer" ? undefined : squad.seats.get(name);
  return [
    id,
    codenameOf(member, reviewers.indexOf(member) + 1),
    (seat?.teammate ?? squad.opening.mission.reviewer).archetype,
    model === null ? tier : `${tier} (${model})`,
    charter > 0 ? charterFileOf(name, charter) : "—",
    statusOf(squad, member),
  ];
}

export function rosterPage(squad: SquadState): string {
  const members = [...squad.members.values()];
  const reviewers = members.filter(({ kind }) => kind === "reviewer");
  const rows = members.map((member) => rowOf(squad, member, reviewers));
  return page(`Roster — ${inline(squad.opening.mission.name)}`, ["", ...table(COLUMNS, rows)]);
}
