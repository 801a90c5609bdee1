// The run of a plan in a post-mortem: its waves, who held each barrier, and what was checked.

import { longDuration, type PlanView, type Postmortem, plural, usd, type WaveAgentView } from "@escouade/engine/core";
import { figure } from "../../../shell/terminal/table.ts";
import { prose } from "../../../shell/views/blocks.ts";
import { duration, moment } from "../../../shell/views/figures.ts";
import { projectName } from "../../../shell/views/paths.ts";
import type { Section, Setting } from "../../../shell/views/setting.ts";
import { brokenBy } from "./findings.ts";
import { isWindowed } from "./headline.ts";
import { openColumn } from "./opener.ts";
import { grid, type Passage } from "./passage.ts";
import { cappedTable, knownUsdColumn, usdColumn } from "./tables.ts";

const STATES = { complete: "Complete", blocked: "Blocked", abandoned: "Abandoned" } as const;

const waveName = (number: number | null): string => (number === null ? "scaffolds" : String(number));

export const planTitle = ({ project, title, startedAt }: PlanView): string[] => [
  projectName(project),
  title,
  "plan",
  moment(startedAt),
];

function progressOf(plan: PlanView): [merged: number, all: number] {
  const waves = plan.waves.filter(({ number }) => number !== null);
  return [waves.filter(({ status }) => status === "merged").length, waves.length];
}

export function planVerdict(plan: PlanView, postmortem: Postmortem): string {
  const [merged, all] = progressOf(plan);
  const broken = brokenBy(postmortem, plan);
  const state = `${plan.outcome ? STATES[plan.outcome] : "Under way"} after ${longDuration(plan.elapsedMs)}`;
  return `${state}, with ${merged} of ${plural(all, "wave")} merged.${broken > 0 ? ` ${plural(broken, "broken rule")}.` : ""}`;
}

const setbacksOf = ({ sendBacks, retries, reds }: WaveAgentView): string =>
  Object.entries({ "sent back": sendBacks, retried: retries, red: reds })
    .flatMap(([word, count]) => (count === 0 ? [] : count === 1 ? word : `${word} ×${count}`))
    .join(", ");

const agentRows = ({ waves }: PlanView) =>
  waves.flatMap(({ number, barrier, agents }) =>
    agents.map((agent, rank) => {
      const held = barrier?.agent === agent.id ? duration(barrier.heldMs) : "";
      return { ...agent, wave: waveName(number), isFirst: rank === 0, held };
    }),
  );

export const planPassage = (plan: PlanView): Passage => ({
  title: `Plan ${plan.title}`,
  blocks: [
    `It is ${plan.outcome ?? "under way"} after ${longDuration(plan.elapsedMs)}.`,
    ...grid(agentRows(plan), [
      { title: "wave", text: ({ wave }) => wave },
      { title: "agent", text: ({ id }) => id },
      { title: "role", text: ({ role }) => role ?? "" },
      { title: "status", text: ({ status }) => status },
      figure("held the wave", ({ held }) => held),
      usdColumn,
    ]),
  ],
});

function wavesTable(plan: PlanView, setting: Setting): Section {
  return cappedTable(setting, agentRows(plan), [
    { title: "wave", text: ({ wave, isFirst }) => (isFirst ? wave : "") },
    { title: "agent", shrinks: true, text: ({ id }) => id },
    { title: "on", shrinks: true, text: ({ harness, model }) => model ?? harness, style: () => "dim" },
    { title: "status", text: ({ status }) => status, style: ({ status }) => (status === "held" ? "red" : undefined) },
    figure("took", ({ startedAt, reportedAt }) => (startedAt && reportedAt ? duration(reportedAt - startedAt) : "")),
    figure("last by", ({ held }) => held),
    { title: "setbacks", shrinks: true, text: setbacksOf, style: () => "yellow" },
    figure("cost", (row) => (plan.costUsd === null || !row.startedAt ? "" : usd(row.costUsd))),
  ]);
}

function commandsTable({ waves }: PlanView, setting: Setting): Section {
  const rows = waves.flatMap(({ number, commands }) => commands.map((one) => ({ ...one, wave: waveName(number) })));
  return cappedTable(setting, rows, [
    { title: "wave", text: ({ wave }) => wave },
    { title: "command", shrinks: true, text: ({ kind, command }) => `${kind}: ${command}` },
    { text: ({ passed }) => (passed ? "passed" : "failed"), style: ({ passed }) => (passed ? undefined : "red") },
    figure("took", ({ ms }) => duration(ms)),
  ]);
}

const needsLines = ({ needs }: PlanView, { screen }: Setting): Section =>
  needs.flatMap(({ agent, reason, fix }) => [
    ...prose(`${agent === null ? "" : `${agent}: `}${reason.split("\n", 1)[0]}`, screen.width).map((line) =>
      screen.paint("yellow", line),
    ),
    ...(fix === "" ? [] : prose(fix, screen.width)),
  ]);

export const planSections = (plan: PlanView, setting: Setting): Section[] =>
  [needsLines, wavesTable, commandsTable].map((section) => section(plan, setting));

/** The headline counts only sessions, and an agent's cost may be known without one. */
export function planNotes({ costUsd }: PlanView, postmortem: Postmortem): string[] {
  if (usd(costUsd) === usd(postmortem.totals.costUsd) || costUsd === null) return [];
  const which = isWindowed(postmortem) ? "over the whole run" : "with those whose sessions were not read";
  return [`Its agents cost ${usd(costUsd)}, ${which}.`];
}

export function plansTable(postmortem: Postmortem, setting: Setting): Section {
  return cappedTable(setting, postmortem.plans.toReversed(), [
    { title: "plan", shrinks: true, text: ({ title }) => title },
    { title: "state", text: ({ outcome }) => outcome ?? "under way" },
    figure("waves", (plan) => progressOf(plan).join("/")),
    {
      title: "findings",
      align: "right",
      text: (plan) => String(brokenBy(postmortem, plan) || ""),
      style: () => "red",
    },
    knownUsdColumn(postmortem.plans.some(({ costUsd }) => costUsd !== null)),
    openColumn(postmortem, setting),
  ]);
}
