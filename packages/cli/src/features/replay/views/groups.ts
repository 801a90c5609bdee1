// Cost and time gathered by model, sub-agent, day and the like.

import {
  costliestFirst,
  type Group,
  type Grouping,
  type Postmortem,
  plural,
  type SessionView,
  sessionNamer,
  sessionSummaryOf,
  type TurnView,
  tokenCount,
  type WorkView,
  withCommas,
} from "@escouade/engine/core";
import { figure, table } from "../../../shell/terminal/table.ts";
import { moment, tokens } from "../../../shell/views/figures.ts";
import { projectName, shortPath } from "../../../shell/views/paths.ts";
import type { Section, Setting } from "../../../shell/views/setting.ts";
import { openColumn, opener } from "./opener.ts";
import { activeColumn, barColumn, costColumn, shortTable } from "./tables.ts";

const TITLES: Partial<Record<Grouping, string>> = { subagent: "sub-agent", command: "command or skill" };

function nameOf({ key }: Group, grouping: Grouping, setting: Setting): string {
  if (key === null)
    return grouping === "subagent" ? "(main agent)" : grouping === "command" ? "(plain prompts)" : "(unknown)";
  if (grouping === "command") return `/${key}`;
  if (grouping === "project") return shortPath(key, setting);
  return grouping === "harness" ? (setting.labels.get(key) ?? key) : key;
}

export function groupsTable(postmortem: Postmortem, grouping: Grouping, limit: number, setting: Setting): Section {
  const all = postmortem.by[grouping] ?? [];
  const rows = all.slice(0, limit);
  return shortTable(setting, { rows, count: all.length, how: `--by ${grouping}` }, [
    // Padded, so that the figures of several such tables line up.
    {
      title: (TITLES[grouping] ?? grouping).padEnd(24),
      shrinks: true,
      text: (group) => nameOf(group, grouping, setting),
    },
    figure("requests", ({ requests }) => withCommas(String(requests))),
    figure("tokens", (group) => (group.tokens ? tokens(tokenCount(group.tokens)) : "?")),
    activeColumn,
    { ...costColumn, title: "cost".padStart(9) },
    barColumn(rows),
  ]);
}

/** Always groups by model, and also by sub-agent and by command if there was one. */
export function breakdown(postmortem: Postmortem, setting: Setting, limit = 6): Section[] {
  const groupings = (["model", "subagent", "command"] as const).filter((grouping) =>
    postmortem.by[grouping]?.some(({ key }) => key !== null),
  );
  return groupings.map((grouping) => groupsTable(postmortem, grouping, limit, setting));
}

export function sessionsTable(postmortem: Postmortem, limit: number, setting: Setting): Section {
  const rows = postmortem.sessions.toSorted(costliestFirst).slice(0, limit);
  const hasProjects = new Set(postmortem.sessions.map(({ project }) => project)).size > 1;
  const called = sessionNamer(postmortem);
  const describe = (session: SessionView): string => {
    const { startedAt, project, turns } = session;
    const name = called(session) ?? moment(startedAt && Math.max(startedAt, postmortem.window.since ?? 0));
    return [hasProjects ? projectName(project) : "", name].filter(Boolean).join(": ") || plural(turns, "turn");
  };
  const how = Number.isFinite(limit) ? "--by session" : "raise --limit";
  return shortTable(setting, { rows, count: sessionSummaryOf(postmortem).sessions, how }, [
    { title: "costliest sessions", shrinks: true, wraps: true, text: describe },
    { shrinks: true, text: ({ person = "" }) => person },
    figure("turns", ({ turns }) => String(turns)),
    activeColumn,
    costColumn,
    openColumn(postmortem, setting),
  ]);
}

/** Without the post-mortem's turns, a turn's piece is known only if no other piece was under way. */
function pieceOf({ session, startedAt: at }: TurnView, { work, turns }: Postmortem): WorkView | undefined {
  const served = turns?.find((turn) => turn.session === session && turn.at === at)?.work;
  if (served !== undefined || at === null) return work.find(({ id }) => id === served);
  const [piece, other] = work.filter(
    ({ sessions, startedAt, endedAt }) =>
      sessions.includes(session) && (startedAt ?? at) <= at && at <= (endedAt ?? at),
  );
  return other ? undefined : piece;
}

/** The costliest turns. Across several sessions, each turn comes with the command that opens its session. */
export function turnsTable(postmortem: Postmortem, limit: number, setting: Setting): Section {
  const turns = postmortem.costliestTurns.slice(0, limit);
  if (turns.length < 2) return [];
  const open = opener(postmortem, setting);
  return table(setting.screen, turns, [
    {
      title: "costliest turns",
      shrinks: true,
      text: ({ startedAt, command }) => `${moment(startedAt)} ${command ? `/${command}` : ""}`.trim(),
    },
    { shrinks: true, text: (turn) => pieceOf(turn, postmortem)?.name ?? "" },
    figure("requests", ({ requests }) => String(requests)),
    activeColumn,
    costColumn,
    postmortem.sessions.length > 1 ? { text: ({ session }) => open(session), style: () => "dim" } : barColumn(turns),
  ]);
}
