// The terminal view of a squad. What needs the lead comes last, where the eye ends.

import { join } from "node:path";
import { costSoFar, plural, printable, usd } from "@escouade/engine/core";
import type { SquadStatus } from "@escouade/engine/runtime";
import type { Screen, Style } from "../../shell/terminal/screen.ts";
import { table } from "../../shell/terminal/table.ts";
import { fit, wrap } from "../../shell/terminal/text.ts";
import { INDENT, prose, quoted, section, timed } from "../../shell/views/blocks.ts";
import { clock, duration, tokens } from "../../shell/views/figures.ts";

const OUTPUT_LINES = 12;
const LATEST_DECISIONS = 5;
const LED_BY = { rule: "led by rule", person: "led by a person", agent: "led by an agent" } as const;

const STYLES: Readonly<Record<string, Style>> = {
  failed: "red",
  unmet: "red",
  "handed back": "red",
  waiting: "yellow",
  blocked: "yellow",
  stalled: "yellow",
  completed: "dim",
  done: "dim",
};
const styleOf = ({ status }: { readonly status: string }): Style | undefined => STYLES[status];
const countOf = (count: number): string => (count === 0 ? "" : String(count));

export const logView = ({ at, by, text }: SquadStatus["log"][number], screen: Screen): string[] =>
  timed(at, by === "lead" ? text : `${by}: ${text}`, screen);

export const needView = ({ message }: SquadStatus["needs"][number], { width }: Screen): string[] =>
  prose(message, width);

function spendOf(squad: SquadStatus): string {
  const { costUsd, budget } = squad;
  if (costUsd === null) return budget.usd === null ? "" : `no cost seen, cap ${usd(budget.usd)}`;
  return budget.usd === null ? costSoFar(squad) : `${costSoFar(squad)} of ${usd(budget.usd)}`;
}

function headOf(status: SquadStatus, screen: Screen): string {
  const { name, phase, outcome, lead, startedAt, lastAt } = status;
  const isOver = phase === "dissolved";
  const elapsed = duration((isOver ? lastAt : Date.now()) - startedAt);
  const state = outcome === "needs-person" ? `${phase}, waiting for you` : (outcome ?? phase);
  const facts = [state, LED_BY[lead], elapsed, spendOf(status)];
  return `${screen.paint("bold", printable(name))}: ${facts.filter(Boolean).join(" · ")}`;
}

function rosterOf({ roster, budget }: SquadStatus, screen: Screen): string[] {
  const rows = table(screen, roster, [
    { title: "name", text: ({ name, charter }) => (charter === 0 ? name : `${name} v${charter}`) },
    {
      title: "status",
      shrinks: true,
      text: ({ status, doing }) => (doing === null ? status : `${status}: ${doing}`),
      style: styleOf,
    },
    { title: "model", shrinks: true, text: ({ harness, model, tier }) => `${harness} ${model ?? tier}` },
    { title: "owns", shrinks: true, text: ({ owns }) => owns.join(" ") },
    { title: "context", align: "right", text: ({ contextTokens: size }) => (size === null ? "" : tokens(size)) },
    {
      title: "messages",
      align: "right",
      text: ({ messagesUsed }) => (messagesUsed === 0 ? "" : `${messagesUsed}/${budget.messages}`),
    },
    { title: "cost", align: "right", text: costSoFar },
  ]);
  const signals = roster.flatMap(({ name, strikes, compactions, violations, latestViolations }) => {
    const seen = Object.entries({ strike: strikes, compaction: compactions, violation: violations })
      .filter(([, count]) => count > 0)
      .map(([noun, count]) => plural(count, noun));
    const latest = latestViolations.slice(-1).map((text) => ` ${text}`);
    return seen.length === 0 ? [] : wrap(`${name} has ${seen.join(", ")}.${latest.join("")}`, screen.width, INDENT);
  });
  return [...rows, ...signals.map((line) => screen.paint("yellow", line))];
}

const tasksOf = ({ tasks }: SquadStatus, screen: Screen): string[] =>
  table(screen, tasks, [
    { title: "id", text: ({ id }) => id },
    { title: "status", text: ({ status }) => status, style: styleOf },
    { title: "owner", text: ({ owner }) => owner ?? "" },
    { title: "strikes", align: "right", text: ({ strikes }) => countOf(strikes) },
    { title: "after", shrinks: true, text: ({ after }) => after.join(" ") },
    { title: "title", shrinks: true, text: ({ title }) => title },
  ]);

const criteriaOf = ({ criteria }: SquadStatus, screen: Screen): string[] =>
  table(screen, criteria, [
    { text: ({ id }) => id },
    { text: ({ status }) => status, style: styleOf },
    { shrinks: true, text: ({ kind, text }) => `${kind}: ${text}` },
  ]);

/** What stands in the way, in the words of the check or the reviewer. */
function failuresOf({ criteria, tasks }: SquadStatus, screen: Screen): string[] {
  const stuck = tasks.filter(({ status, strikes }) => status === "handed back" || (status === "open" && strikes > 0));
  return [
    ...stuck.flatMap(({ id, title, feedback }) =>
      feedback ? [fit(`${id}: ${title}`, screen.width), ...quoted(feedback, screen, OUTPUT_LINES)] : [],
    ),
    ...criteria.flatMap(({ id, text, output }) =>
      output === null ? [] : [fit(`${id} is unmet: ${text}`, screen.width), ...quoted(output, screen, OUTPUT_LINES)],
    ),
  ];
}

const messagesOf = ({ messages }: SquadStatus, screen: Screen): string[] =>
  messages.flatMap(({ from, at, kind, text }) =>
    kind === "report"
      ? logView({ at, by: from, text }, screen)
      : [
          `${screen.paint("dim", clock(at))} ${printable(from)}${kind === "note" ? "" : ", blocked"}:`,
          ...quoted(text, screen),
        ],
  );

/** A squad can be complete with tasks left over, and with nothing to see in the user's own checkout. */
function leftBy({ tasks, worktree, checkout }: SquadStatus, screen: Screen): string[] {
  const carried = tasks.filter(({ status }) => status === "carried").map(({ id }) => id);
  return [
    ...(carried.length > 0 ? prose(`Left unfinished: ${carried.join(", ")}.`, screen.width) : []),
    ...(worktree ? [`Commit and merge the work in its worktree: ${printable(checkout)}`] : []),
  ];
}

function nextOf(status: SquadStatus, screen: Screen): string[] {
  const { needs, outcome, lead, archive } = status;
  if (archive !== null) return [...leftBy(status, screen), `Read the report: ${printable(join(archive, "AAR.md"))}`];
  if (needs.length > 0) return needs.flatMap((need) => needView(need, screen));
  if (outcome !== null) return prose("Nothing is under way. Add a task, or `escouade squad dissolve`.", screen.width);
  const follow = lead === "rule" ? "`escouade squad run` follows it." : "`escouade squad wait` returns when it does.";
  return prose(`The squad is at work, and does not need you. ${follow}`, screen.width);
}

const attention = (status: SquadStatus, screen: Screen): string[] => [
  ...section("Failures", screen, (inner) => failuresOf(status, inner)),
  ...section("Held edits", screen, ({ width }) =>
    status.edits.flatMap(({ id, file, change }) => wrap(`${id}, in ${file}: ${change}`, width, INDENT)),
  ),
  ...section("Messages", screen, (inner) => (status.archive === null ? messagesOf(status, inner) : [])),
  ...section("Next", screen, (inner) => nextOf(status, inner)),
];

/** Ends the output of a command that has already shown the log. */
export const outcomeView = (status: SquadStatus, screen: Screen): string[] => [
  headOf(status, screen),
  ...attention({ ...status, messages: status.messages.filter(({ kind }) => kind !== "report") }, screen),
];

export function squadView(status: SquadStatus, screen: Screen): string[] {
  const omitted = Object.entries(status.omitted).map(([kind, count]) => `${count} ${kind}`);
  return [
    headOf(status, screen),
    ...wrap(status.objective, screen.width),
    ...(status.archive === null ? [screen.paint("dim", `Registry: ${printable(status.registry)}`)] : []),
    ...(status.worktree && status.archive === null
      ? [screen.paint("dim", `Worktree: ${printable(status.checkout)}`)]
      : []),
    ...(omitted.length > 0 ? wrap(`Only the registry shows the other ${omitted.join(" and ")}.`, screen.width) : []),
    ...section("Exit criteria", screen, (inner) => criteriaOf(status, inner)),
    ...section("Roster", screen, (inner) => rosterOf(status, inner)),
    ...section("Tasks", screen, (inner) => tasksOf(status, inner)),
    ...section("Latest decisions", screen, (inner) =>
      status.log.slice(-LATEST_DECISIONS).flatMap((entry) => logView(entry, inner)),
    ),
    ...attention(status, screen),
  ];
}
