// The terminal view of a plan's run. What needs the lead comes last, where the eye ends.
import { costSoFar, plural, printable } from "@escouade/engine/core";
import type { Need, PlanStatus, Review } from "@escouade/engine/runtime";
import type { Screen, Style } from "../../shell/terminal/screen.ts";
import { table } from "../../shell/terminal/table.ts";
import { wrap } from "../../shell/terminal/text.ts";
import { INDENT, prose, quoted, section, timed } from "../../shell/views/blocks.ts";
import { duration } from "../../shell/views/figures.ts";

const OUTPUT_LINES = 15;
const LATEST = 5;
const STYLES: Readonly<Record<string, Style>> = { held: "red", waiting: "yellow", planned: "dim", merged: "dim" };

const waveName = (number: number | null): string => (number === null ? "Scaffolds" : `Wave ${number}`);

export const logView = ({ at, seat, text }: PlanStatus["log"][number], screen: Screen): string[] =>
  timed(at, seat === null ? text : `${seat}: ${text}`, screen);

/** After its first line, a reason quotes a command's output or an agent's words. */
export function needView({ agent, reason, fix }: Need, screen: Screen): string[] {
  const [first = "", ...rest] = reason.split("\n");
  return [
    ...prose(agent === null ? first : `${agent}: ${first}`, screen.width).map((line) => screen.paint("yellow", line)),
    ...quoted(rest.join("\n"), screen, OUTPUT_LINES),
    ...(fix === "" ? [] : prose(fix, screen.width)),
  ];
}

/** No command is cut, since it is what is being agreed to. */
export function reviewView({ title, waves, commands, copies, landsOn }: Review, screen: Screen): string[] {
  const whole = (label: string, text: string, { width }: Screen): string[] =>
    text.split("\n").flatMap((line, index) => wrap(index === 0 ? `${label}: ${line}` : INDENT + line, width, INDENT));
  return [
    screen.paint("bold", printable(title)),
    ...waves.flatMap(({ number, agents }) =>
      section(waveName(number), screen, (inner) =>
        agents.flatMap(({ id, harness, files }) => whole(`${id} (${harness})`, files.join(", "), inner)),
      ),
    ),
    ...section("Commands that will run", screen, (inner) =>
      commands.length === 0
        ? ["None, so nothing checks the merged work."]
        : commands.flatMap(({ kind, command }) => whole(kind, command, inner)),
    ),
    ...section("Copied into each worktree", screen, () => copies.map(printable)),
    "",
    ...landsOn.map(({ checkout, branch }) => printable(`It lands on ${branch} in ${checkout}.`)),
    "",
  ];
}

function headOf(plan: PlanStatus, screen: Screen): string {
  const { title, phase, outcome, startedAt, lastAt, costUsd } = plan;
  const elapsed = duration((outcome === null ? Date.now() : lastAt) - startedAt);
  const facts = [outcome ?? phase, elapsed, ...(costUsd === null ? [] : [costSoFar(plan)])];
  return `${screen.paint("bold", printable(title))}: ${facts.join(" · ")}`;
}

function agentsOf({ waves }: PlanStatus, screen: Screen): string[] {
  const rows = waves.flatMap(({ number, agents }) =>
    agents.map((agent, rank) => ({ ...agent, wave: rank === 0 ? waveName(number) : "" })),
  );
  return table(screen, rows, [
    { text: ({ wave }) => wave },
    { title: "Agent", text: ({ id }) => id },
    { title: "Status", text: ({ status }) => status, style: ({ status }) => STYLES[status] },
    { title: "On", shrinks: true, text: ({ harness, model }) => [harness, model].filter(Boolean).join(" ") },
    { title: "Turns", align: "right", text: ({ turns }) => (turns === 0 ? "" : String(turns)) },
    { title: "Cost", align: "right", text: costSoFar },
    { title: "Commit", text: ({ commit }) => commit?.slice(0, 7) ?? "" },
    { title: "Files", shrinks: true, text: ({ files }) => files.join(", ") },
  ]);
}

function closingOf({ outcome, needs, landed, kept, warnings, waves }: PlanStatus, screen: Screen): string[] {
  const agents = plural(waves.flatMap((wave) => wave.agents).length, "agent");
  const last = [
    ...needs.flatMap((need) => needView(need, screen)),
    ...landed.flatMap(({ checkout, branch }) =>
      prose(`The work of ${agents} is on ${branch}, in ${checkout}.`, screen.width),
    ),
    ...(outcome === "abandoned" ? ["Nothing has landed."] : []),
  ];
  return [
    ...section("Warnings", screen, ({ width }) => warnings.flatMap((warning) => prose(warning, width))),
    ...section("Kept, since they hold work", screen, () => kept.map(printable)),
    ...(last.length > 0 ? ["", ...last] : []),
  ];
}

export const statusView = (status: PlanStatus, screen: Screen): string[] => [
  headOf(status, screen),
  "",
  ...agentsOf(status, screen),
  ...section("Latest", screen, (inner) => status.log.slice(-LATEST).flatMap((entry) => logView(entry, inner))),
  ...closingOf(status, screen),
];

/** Ends the output of a command that has already shown the log. */
export const endView = (status: PlanStatus, screen: Screen): string[] => [
  "",
  ...statusView({ ...status, log: [] }, screen),
];
