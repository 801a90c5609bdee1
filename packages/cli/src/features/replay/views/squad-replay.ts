// A squad in a post-mortem: the way that it went, who was in it, and what became of its work.
import { type Postmortem, plural, type SquadView, type TenureView } from "@escouade/engine/core";
import { table } from "../../../shell/terminal/table.ts";
import { fit, wrap } from "../../../shell/terminal/text.ts";
import { duration, longDuration, moment, percent, usd } from "../../../shell/views/figures.ts";
import { opener, placeOf, projectName, type Section, type Setting } from "../../../shell/views/setting.ts";
import { moreLine } from "./groups.ts";

const MAX_ROWS = 30;
const MAX_PHASES = 12;
const KINDS = { journal: "squad", registry: "squad, from its files", team: "agent team" } as const;
const ENDINGS = {
  complete: "complete",
  aborted: "aborted",
  "criteria-unmet": "criteria unmet",
  unverified: "dissolved",
} as const;

export const squadTitle = ({ project, name, source, startedAt }: SquadView): string[] => [
  projectName(project),
  name,
  KINDS[source],
  moment(startedAt),
];

const findingsOf = ({ findings }: Postmortem, { id }: SquadView): Postmortem["findings"] =>
  findings.filter(({ squad, isBrokenRule }) => squad === id && isBrokenRule);

export function verdictOn(squad: SquadView, postmortem: Postmortem): string {
  const { outcome, phase, elapsedMs } = squad;
  const tasks = squad.tasks.filter(({ status }) => status !== "unknown");
  const broken = findingsOf(postmortem, squad).length;
  const state =
    outcome === null
      ? `In its ${phase} phase`
      : outcome === "aborted"
        ? "Aborted"
        : outcome === "complete"
          ? "Complete"
          : "Dissolved";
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

export function limited<Row>(rows: readonly Row[], setting: Setting, lay: (shown: readonly Row[]) => Section): Section {
  return [...lay(rows.slice(0, MAX_ROWS)), ...moreLine(rows.length - MAX_ROWS, "--json", setting)];
}

function rosterTable({ roster, messages, costUsd }: SquadView, setting: Setting): Section {
  const names = [...new Set(roster.map(({ name }) => name))];
  const rows = roster.toSorted((a, b) => names.indexOf(a.name) - names.indexOf(b.name));
  type Row = (typeof rows)[number];
  const sent = (row: Row): number =>
    rows.findLast(({ name }) => name === row.name) === row && Object.hasOwn(messages.sent, row.name)
      ? (messages.sent[row.name] ?? 0)
      : 0;
  const tone = ({ status }: Row) => (status === "retired" || status === "lost" ? "dim" : undefined);
  return limited(rows, setting, (shown) =>
    table(setting.screen, shown, [
      {
        title: "teammate",
        shrinks: true,
        text: ({ name, charter }) => (charter && charter > 1 ? `${name} v${charter}` : name),
        style: tone,
      },
      { title: "agent", shrinks: true, text: ({ id }) => id ?? "", style: () => "dim" },
      { title: "archetype", shrinks: true, text: ({ archetype }) => archetype ?? "", style: tone },
      { title: "model", shrinks: true, text: ({ model }) => model ?? "", style: tone },
      { title: "status", text: ({ status }) => status, style: tone },
      {
        title: "messages",
        align: "right",
        text: (row) => (sent(row) > 0 ? String(sent(row)) : ""),
        style: (row) => (sent(row) > messages.budget ? "yellow" : undefined),
      },
      { title: "cost", align: "right", text: (row) => (costUsd === null ? "" : usd(row.costUsd)) },
    ]),
  );
}

const tasksTable = ({ tasks }: SquadView, setting: Setting): Section =>
  limited(tasks, setting, (shown) =>
    table(setting.screen, shown, [
      { title: "task", shrinks: true, text: ({ id }) => id },
      { shrinks: true, text: ({ title }) => title },
      { title: "owner", shrinks: true, text: ({ owner }) => owner ?? "" },
      {
        title: "status",
        text: ({ status }) => status,
        style: ({ status }) => (status === "completed" ? undefined : "yellow"),
      },
    ]),
  );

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
  return limited(rows, setting, (shown) =>
    table(setting.screen, shown, [
      { text: ([kind = ""]) => kind, style: () => "dim" },
      { shrinks: true, text: ([, name = ""]) => name },
      { shrinks: true, text: ([, , what = ""]) => what },
    ]),
  );
}

function rotationsTable({ rotations, costUsd }: SquadView, setting: Setting): Section {
  const rows = rotations.flatMap(({ name, before, after }): (TenureView & { readonly label: string })[] => [
    ...(before ? [{ ...before, label: `${name} before` }] : []),
    ...(after ? [{ ...after, label: `${name} after` }] : []),
  ]);
  return limited(rows, setting, (shown) =>
    table(setting.screen, shown, [
      { title: "rotated", shrinks: true, text: ({ label }) => label },
      { title: "model", shrinks: true, text: ({ model }) => model ?? "" },
      { title: "served", align: "right", text: ({ elapsedMs }) => lengthOf(elapsedMs) },
      { title: "tasks done", align: "right", text: ({ tasksDone }) => String(tasksDone ?? "") },
      { title: "strikes", align: "right", text: ({ strikes }) => String(strikes) },
      { title: "cost", align: "right", text: (row) => (costUsd === null ? "" : usd(row.costUsd)) },
    ]),
  );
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

/** How far to trust the page. */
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
  const broken = (squad: SquadView): number => findingsOf(postmortem, squad).length;
  const hasCosts = squads.some(({ costUsd }) => costUsd !== null);
  return limited(squads.toReversed(), setting, (shown) =>
    table(setting.screen, shown, [
      { title: "squad", shrinks: true, text: ({ name }) => name },
      { title: "state", text: ({ outcome, phase }) => (outcome ? ENDINGS[outcome] : phase) },
      { title: "findings", align: "right", text: (squad) => String(broken(squad) || ""), style: () => "red" },
      { title: "cost", align: "right", text: ({ costUsd }) => (hasCosts ? usd(costUsd) : "") },
      {
        text: ({ id, source, folder }) => (source === "registry" ? placeOf(folder ?? "", setting) : open(id)),
        style: () => "dim",
      },
    ]),
  );
}
