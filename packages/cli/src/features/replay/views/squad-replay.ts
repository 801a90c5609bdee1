// A squad in a post-mortem: the way that it went, who was in it, and what became of its work.

import {
  longDuration,
  type MemberView,
  type Postmortem,
  percent,
  plural,
  type SquadView,
  type TenureView,
  usd,
} from "@escouade/engine/core";
import { type Column, figure } from "../../../shell/terminal/table.ts";
import { fit, wrap } from "../../../shell/terminal/text.ts";
import { duration, moment } from "../../../shell/views/figures.ts";
import { placeOf, projectName } from "../../../shell/views/paths.ts";
import type { Section, Setting } from "../../../shell/views/setting.ts";
import { brokenBy } from "./findings.ts";
import { opener } from "./opener.ts";
import { grid, type Passage } from "./passage.ts";
import { cappedTable, knownUsdColumn } from "./tables.ts";

const MAX_PHASES = 12;
const KINDS = { journal: "squad", registry: "squad, from its files", team: "agent team" } as const;
const ENDINGS = {
  complete: { state: "complete", verdict: "Complete" },
  aborted: { state: "aborted", verdict: "Aborted" },
  "criteria-unmet": { state: "criteria unmet", verdict: "Dissolved" },
  unverified: { state: "dissolved", verdict: "Dissolved" },
} as const;

export const squadTitle = ({ project, name, source, startedAt }: SquadView): string[] => [
  projectName(project),
  name,
  KINDS[source],
  moment(startedAt),
];

export function verdictOn(squad: SquadView, postmortem: Postmortem): string {
  const { outcome, phase, elapsedMs } = squad;
  const tasks = squad.tasks.filter(({ status }) => status !== "unknown");
  const broken = brokenBy(postmortem, squad);
  const state = outcome === null ? `In its ${phase} phase` : ENDINGS[outcome].verdict;
  const done = tasks.filter(({ status }) => status === "completed").length;
  const work = tasks.length > 0 ? `, with ${done} of ${plural(tasks.length, "task")} done` : "";
  const rules =
    broken > 0 ? ` ${plural(broken, "broken rule")}.` : squad.source === "journal" ? "" : " No broken rule found.";
  return `${state}${elapsedMs ? ` after ${longDuration(elapsedMs)}` : ""}${work}.${rules}`;
}

/** A registry has its times to the minute. */
const lengthOf = (ms: number | null): string =>
  !ms ? "" : ms % 60_000 === 0 && ms < 3_600_000 ? `${ms / 60_000}m` : duration(ms);

function phasesLine({ phases, phase }: SquadView, { screen }: Setting): Section {
  const steps = phases.map((one) => `${one.phase} ${lengthOf(one.elapsedMs)}`.trim());
  const half = MAX_PHASES / 2;
  const shown = steps.length > MAX_PHASES ? [...steps.slice(0, half), "…", ...steps.slice(-half)] : steps;
  return wrap([...shown, ...(phase === "dissolved" ? ["dissolved"] : [])].join(" → "), screen.width);
}

const toneOf = ({ status }: MemberView) => (status === "retired" || status === "lost" ? "dim" : undefined);
const memberColumn = (title: string, text: (member: MemberView) => string): Column<MemberView> => ({
  title,
  text,
  shrinks: true,
  style: toneOf,
});

const TEAMMATE = memberColumn("teammate", ({ name, charter }) =>
  charter && charter > 1 ? `${name} v${charter}` : name,
);
const MEMBER_FACTS: readonly Column<MemberView>[] = [
  memberColumn("archetype", ({ archetype }) => archetype ?? ""),
  memberColumn("model", ({ model }) => model ?? ""),
  { title: "status", text: ({ status }) => status, style: toneOf },
];

export const squadPassage = (squad: SquadView, postmortem: Postmortem): Passage => ({
  title: `Squad ${squad.name}`,
  blocks: [
    verdictOn(squad, postmortem),
    ...grid(squad.roster, [TEAMMATE, ...MEMBER_FACTS, knownUsdColumn(squad.costUsd !== null)]),
  ],
});

function rosterTable({ roster, messages, costUsd }: SquadView, setting: Setting): Section {
  const names = [...new Set(roster.map(({ name }) => name))];
  const rows = roster.toSorted((a, b) => names.indexOf(a.name) - names.indexOf(b.name));
  const sent = (row: MemberView): number =>
    rows.findLast(({ name }) => name === row.name) === row && Object.hasOwn(messages.sent, row.name)
      ? (messages.sent[row.name] ?? 0)
      : 0;
  return cappedTable(setting, rows, [
    TEAMMATE,
    { title: "agent", shrinks: true, text: ({ id }) => id ?? "", style: () => "dim" },
    ...MEMBER_FACTS,
    {
      title: "messages",
      align: "right",
      text: (row) => (sent(row) > 0 ? String(sent(row)) : ""),
      style: (row) => (sent(row) > messages.budget ? "yellow" : undefined),
    },
    knownUsdColumn(costUsd !== null),
  ]);
}

const tasksTable = ({ tasks }: SquadView, setting: Setting): Section =>
  cappedTable(setting, tasks, [
    { title: "task", shrinks: true, text: ({ id }) => id },
    { shrinks: true, text: ({ title }) => title },
    { title: "owner", shrinks: true, text: ({ owner }) => owner ?? "" },
    {
      title: "status",
      text: ({ status }) => status,
      style: ({ status }) => (status === "completed" ? undefined : "yellow"),
    },
  ]);

function setbacksTable({ tasks, rotations, gates }: SquadView, setting: Setting): Section {
  const rows = [
    ...tasks.flatMap(({ id, strikes }) =>
      strikes.map(({ name, reason }) => ["strike", name, `${id.replace(/^\d+$/, "task $&")}: ${reason}`]),
    ),
    ...rotations.map(({ name, reason }) => ["rotation", name, reason]),
    ...gates.map(({ name, action, status, by }) => [
      "gate",
      name,
      `${status}${by && by !== "engine" ? ` by the ${by}` : ""}: ${action}`,
    ]),
  ];
  return cappedTable(setting, rows, [
    { text: ([kind = ""]) => kind, style: () => "dim" },
    { shrinks: true, text: ([, name = ""]) => name },
    { shrinks: true, text: ([, , what = ""]) => what },
  ]);
}

function rotationsTable({ rotations, costUsd }: SquadView, setting: Setting): Section {
  const rows = rotations.flatMap(({ name, before, after }): (TenureView & { readonly label: string })[] => [
    ...(before ? [{ ...before, label: `${name} before` }] : []),
    ...(after ? [{ ...after, label: `${name} after` }] : []),
  ]);
  return cappedTable(setting, rows, [
    { title: "rotated", shrinks: true, text: ({ label }) => label },
    { title: "model", shrinks: true, text: ({ model }) => model ?? "" },
    figure("served", ({ elapsedMs }) => lengthOf(elapsedMs)),
    figure("tasks done", ({ tasksDone }) => String(tasksDone ?? "")),
    figure("strikes", ({ strikes }) => String(strikes)),
    knownUsdColumn(costUsd !== null),
  ]);
}

function coordinationLine({ coordination }: SquadView, { screen }: Setting): Section {
  if (!coordination) return [];
  const { costUsd, share, byPurpose } = coordination;
  const parts = Object.entries(byPurpose)
    .toSorted(([, one], [, other]) => other - one)
    .map(([purpose, amount]) => `${purpose} ${usd(amount)}`);
  const text = `Coordination cost ${usd(costUsd)}, ${percent(share, 1)} of the bill. By turn: ${parts.join(", ")}.`;
  return wrap(text, screen.width);
}

/** A team's criteria are its tasks, which are shown already. */
function criteriaLines({ criteria, source }: SquadView, { screen }: Setting): Section {
  if (source === "team" || criteria.length === 0) return [];
  const lines = criteria.map(({ text, met }) => fit(`${met ? "✓" : met === false ? "✗" : "·"} ${text}`, screen.width));
  return [screen.paint("dim", "exit criteria"), ...lines];
}

export const squadSections = (squad: SquadView, setting: Setting): Section[] =>
  [phasesLine, rosterTable, coordinationLine, tasksTable, setbacksTable, rotationsTable, criteriaLines].map((section) =>
    section(squad, setting),
  );

/** Notes on where the squad was read from, and on what that leaves unknown. */
export function squadNotes({ source, folder, roster, costUsd }: SquadView, setting: Setting): string[] {
  const place = placeOf(folder ?? "", setting);
  const origins = {
    journal: setting.isDemo || folder === null ? "" : `Its files are in ${place}.`,
    registry: `Read from ${place}, which shows no cost.`,
    team: "The total includes its lead. A teammate owns the files that it wrote.",
  };
  const unknown = costUsd === null ? 0 : roster.filter((member) => member.costUsd === null).length;
  return [origins[source], unknown > 0 ? `The cost of ${plural(unknown, "agent")} is not known.` : ""].filter(Boolean);
}

export function squadsTable(postmortem: Postmortem, setting: Setting): Section {
  const open = opener(postmortem, setting);
  const { squads } = postmortem;
  return cappedTable(setting, squads.toReversed(), [
    { title: "squad", shrinks: true, text: ({ name }) => name },
    { title: "state", text: ({ outcome, phase }) => (outcome ? ENDINGS[outcome].state : phase) },
    {
      title: "findings",
      align: "right",
      text: (squad) => String(brokenBy(postmortem, squad) || ""),
      style: () => "red",
    },
    knownUsdColumn(squads.some(({ costUsd }) => costUsd !== null)),
    {
      text: ({ id, source, folder }) => (source === "registry" ? placeOf(folder ?? "", setting) : open(id)),
      style: () => "dim",
    },
  ]);
}
