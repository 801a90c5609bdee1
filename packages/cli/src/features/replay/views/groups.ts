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
import { table } from "../../../shell/terminal/table.ts";
import { moment, tokens } from "../../../shell/views/figures.ts";
import {
  activeColumn,
  barColumn,
  costColumn,
  opener,
  projectName,
  type Section,
  type Setting,
  shortPath,
} from "../../../shell/views/setting.ts";

const TITLES: Readonly<Record<Grouping, string>> = {
  session: "session",
  day: "day",
  branch: "branch",
  model: "model",
  harness: "harness",
  project: "project",
  subagent: "sub-agent",
  work: "piece of work",
  command: "command or skill",
};

function nameOf({ key }: Group, grouping: Grouping, setting: Setting): string {
  if (key === null)
    return grouping === "subagent" ? "(main agent)" : grouping === "command" ? "(plain prompts)" : "(unknown)";
  if (grouping === "command") return `/${key}`;
  if (grouping === "project") return shortPath(key, setting);
  return grouping === "harness" ? (setting.labels.get(key) ?? key) : key;
}

export function moreLine(hidden: number, how: string, { screen }: Setting): Section {
  return hidden > 0 ? [screen.paint("dim", `and ${withCommas(String(hidden))} more: ${how}`)] : [];
}

export function groupsTable(postmortem: Postmortem, grouping: Grouping, limit: number, setting: Setting): Section {
  const all = postmortem.by[grouping] ?? [];
  const groups = all.slice(0, limit);
  return [
    ...table(setting.screen, groups, [
      // Padded, so that the figures of several such tables line up.
      { title: TITLES[grouping].padEnd(24), shrinks: true, text: (group) => nameOf(group, grouping, setting) },
      { title: "requests", align: "right", text: ({ requests }) => withCommas(String(requests)) },
      { title: "tokens", align: "right", text: (group) => (group.tokens ? tokens(tokenCount(group.tokens)) : "?") },
      activeColumn,
      { ...costColumn, title: "cost".padStart(9) },
      barColumn(groups),
    ]),
    ...moreLine(all.length - groups.length, `--by ${grouping}`, setting),
  ];
}

/** By model always; by sub-agent and by command when there was one. */
export function breakdown(postmortem: Postmortem, setting: Setting, limit = 6): Section[] {
  const groupings = (["model", "subagent", "command"] as const).filter((grouping) =>
    postmortem.by[grouping]?.some(({ key }) => key !== null),
  );
  return groupings.map((grouping) => groupsTable(postmortem, grouping, limit, setting));
}

export function sessionsTable(postmortem: Postmortem, limit: number, setting: Setting): Section {
  const sessions = postmortem.sessions.toSorted(costliestFirst).slice(0, limit);
  const open = opener(postmortem, setting);
  const hasProjects = new Set(postmortem.sessions.map(({ project }) => project)).size > 1;
  const called = sessionNamer(postmortem);
  const describe = (session: SessionView): string => {
    const { startedAt, project, turns } = session;
    const name = called(session) ?? moment(startedAt && Math.max(startedAt, postmortem.window.since ?? 0));
    return [hasProjects ? projectName(project) : "", name].filter(Boolean).join(": ") || plural(turns, "turn");
  };
  return [
    ...table(setting.screen, sessions, [
      { title: "costliest sessions", shrinks: true, wraps: true, text: describe },
      { shrinks: true, text: ({ person = "" }) => person },
      { title: "turns", align: "right", text: ({ turns }) => String(turns) },
      activeColumn,
      costColumn,
      { text: ({ id }) => open(id), style: () => "dim" },
    ]),
    ...moreLine(
      sessionSummaryOf(postmortem).sessions - sessions.length,
      limit < Number.POSITIVE_INFINITY ? "--by session" : "raise --limit",
      setting,
    ),
  ];
}

/** Without the post-mortem's turns, it is known only if one piece alone was under way. */
function pieceOf({ session, startedAt: at }: TurnView, { work, turns }: Postmortem): WorkView | undefined {
  const served = turns?.find((turn) => turn.session === session && turn.at === at)?.work;
  if (served !== undefined || at === null) return work.find(({ id }) => id === served);
  const [piece, other] = work.filter(
    ({ sessions, startedAt, endedAt }) =>
      sessions.includes(session) && (startedAt ?? at) <= at && at <= (endedAt ?? at),
  );
  return other ? undefined : piece;
}

/** In one session, where its money went. Across several, each turn comes with the command that opens its session. */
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
    { title: "requests", align: "right", text: ({ requests }) => String(requests) },
    activeColumn,
    costColumn,
    postmortem.sessions.length > 1 ? { text: ({ session }) => open(session), style: () => "dim" } : barColumn(turns),
  ]);
}
