// The run of a plan in a post-mortem: its waves, who held each barrier, and what was checked.
import { type PlanView, type Postmortem, plural, type WaveAgentView } from "@escouade/engine/core";
import { table } from "../../../shell/terminal/table.ts";
import { prose } from "../../../shell/views/blocks.ts";
import { duration, longDuration, moment, usd } from "../../../shell/views/figures.ts";
import { opener, projectName, type Section, type Setting } from "../../../shell/views/setting.ts";
import { limited } from "./squad-replay.ts";

const STATES = { complete: "Complete", blocked: "Blocked", abandoned: "Abandoned" } as const;

const waveName = (number: number | null): string => (number === null ? "scaffolds" : String(number));

export const planTitle = ({ project, title, startedAt }: PlanView): string[] => [
  projectName(project),
  title,
  "plan",
  moment(startedAt),
];

const brokenBy = ({ findings }: Postmortem, { id }: PlanView): number =>
  findings.filter(({ plan, isBrokenRule }) => plan === id && isBrokenRule).length;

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

function wavesTable({ waves, costUsd }: PlanView, setting: Setting): Section {
  const rows = waves.flatMap(({ number, barrier, agents }) =>
    agents.map((agent, rank) => ({
      ...agent,
      wave: rank === 0 ? waveName(number) : "",
      heldMs: barrier?.agent === agent.id ? barrier.heldMs : null,
    })),
  );
  return limited(rows, setting, (shown) =>
    table(setting.screen, shown, [
      { title: "wave", text: ({ wave }) => wave },
      { title: "agent", shrinks: true, text: ({ id }) => id },
      { title: "on", shrinks: true, text: ({ harness, model }) => model ?? harness, style: () => "dim" },
      { title: "status", text: ({ status }) => status, style: ({ status }) => (status === "held" ? "red" : undefined) },
      {
        title: "took",
        align: "right",
        text: ({ startedAt, reportedAt }) => (startedAt && reportedAt ? duration(reportedAt - startedAt) : ""),
      },
      { title: "last by", align: "right", text: ({ heldMs }) => (heldMs === null ? "" : duration(heldMs)) },
      { title: "setbacks", shrinks: true, text: setbacksOf, style: () => "yellow" },
      { title: "cost", align: "right", text: (row) => (costUsd === null || !row.startedAt ? "" : usd(row.costUsd)) },
    ]),
  );
}

function commandsTable({ waves }: PlanView, setting: Setting): Section {
  const rows = waves.flatMap(({ number, commands }) => commands.map((one) => ({ ...one, wave: waveName(number) })));
  return limited(rows, setting, (shown) =>
    table(setting.screen, shown, [
      { title: "wave", text: ({ wave }) => wave },
      { title: "command", shrinks: true, text: ({ kind, command }) => `${kind}: ${command}` },
      { text: ({ passed }) => (passed ? "passed" : "failed"), style: ({ passed }) => (passed ? undefined : "red") },
      { title: "took", align: "right", text: ({ ms }) => duration(ms) },
    ]),
  );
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

/** The first lines count sessions, and an agent's cost may be known without one. */
export function planNotes({ costUsd }: PlanView, { totals, window }: Postmortem): string[] {
  if (usd(costUsd) === usd(totals.costUsd) || costUsd === null) return [];
  const isWhole = window.since === null && window.until === null;
  return [
    `Its agents cost ${usd(costUsd)}, ${isWhole ? "with those whose sessions were not read" : "over the whole run"}.`,
  ];
}

export function plansTable(postmortem: Postmortem, setting: Setting): Section {
  const open = opener(postmortem, setting);
  const hasCosts = postmortem.plans.some(({ costUsd }) => costUsd !== null);
  return limited(postmortem.plans.toReversed(), setting, (shown) =>
    table(setting.screen, shown, [
      { title: "plan", shrinks: true, text: ({ title }) => title },
      { title: "state", text: ({ outcome }) => outcome ?? "under way" },
      { title: "waves", align: "right", text: (plan) => progressOf(plan).join("/") },
      {
        title: "findings",
        align: "right",
        text: (plan) => String(brokenBy(postmortem, plan) || ""),
        style: () => "red",
      },
      { title: "cost", align: "right", text: ({ costUsd }) => (hasCosts ? usd(costUsd) : "") },
      { text: ({ id }) => open(id), style: () => "dim" },
    ]),
  );
}
