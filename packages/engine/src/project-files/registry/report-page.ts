// The after-action report. Every figure in it is counted from the state.
import { addTo, groupBy } from "../../base/collections.ts";
import { dollars } from "../../base/text/dollars.ts";
import { plural } from "../../base/text/plural.ts";
import type { Happening } from "../../domain/squad/events.ts";
import {
  type CriterionState,
  hasFailed,
  isMet,
  type Seat,
  type SquadMember,
  type SquadState,
  type TaskState,
} from "../../domain/squad/state.ts";
import { dateOf } from "./clock.ts";
import { codes, inline, page, prose, section, table } from "./markup.ts";
import { criterionOf } from "./mission-page.ts";
import { pointsUnder } from "./points.ts";
import { charterFileOf } from "./roster-page.ts";

const COLUMNS = ["name", "archetype", "charter", "tasks done", "cost", "strikes", "rotations", "messages", "notes"];

const orNothing = (items: readonly string[]): string[] =>
  items.length > 0 ? items.map((item) => `- ${item}`) : ["Nothing."];

/** A cost that could not be seen is never taken for $0. */
function costOf(members: readonly SquadMember[]): string {
  const costs = members
    .filter(({ turns, measures }) => turns > 0 || measures.costUsd !== null)
    .map(({ measures }) => measures.costUsd);
  const sum = costs.reduce<number>((total, cost) => total + (cost ?? 0), 0);
  const amount = `${members.some(({ measures }) => measures.isEstimate) ? "~" : ""}${dollars(sum)}`;
  if (costs.includes(null)) return sum > 0 ? `at least ${amount}` : "unknown";
  return sum > 0 ? amount : "$0.00";
}

function durationOf(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 1) return `${Math.max(0, Math.floor(ms / 1000))} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

const verdictOn = (one: CriterionState): string => (isMet(one) ? "met" : hasFailed(one) ? "failed" : "not verified");
const completedIn = ({ tasks }: SquadState): TaskState[] =>
  [...tasks.values()].filter(({ status }) => status === "completed");
const strikesIn = ({ tasks }: SquadState) =>
  [...tasks.values()].flatMap(({ task, strikes }) => strikes.map((strike) => ({ task, ...strike })));
const retiredAmong = (members: readonly SquadMember[]): SquadMember[] =>
  members.filter(({ status }) => status === "retired");

function outcomeOf(squad: SquadState, { aborted, reason, at }: Happening<"dissolve-begun">): string[] {
  const members = [...squad.members.values()];
  const met = squad.criteria.filter(isMet).length;
  const sent = [...squad.seats.values()].reduce((sum, seat) => sum + seat.sent, 0);
  return [
    aborted
      ? `The mission was aborted, with ${met} of ${squad.criteria.length} exit criteria met.${reason ? ` Reason: ${prose(reason)}` : ""}`
      : "The mission is complete: every exit criterion is met.",
    "",
    ...squad.criteria.map(
      (one) => `- [${isMet(one) ? "x" : " "}] ${one.id}, ${verdictOn(one)} — ${criterionOf(one.criterion)}`,
    ),
    "",
    `${completedIn(squad).length} of ${plural(squad.tasks.size, "task")} completed in ${durationOf(at - squad.opening.at)}, by ${plural(members.length, "agent")}, with ${plural(strikesIn(squad).length, "strike")}, ${plural(retiredAmong(members).length, "rotation")} and ${plural(sent, "message")}.`,
    `Cost at list prices: ${costOf(members)}${squad.terms.budget.usd === null ? "" : `. The cap was $${squad.terms.budget.usd}`}.`,
    ...(squad.opening.mission.worktree
      ? [`The work is in the squad's worktree, and is not merged: ${codes([squad.opening.checkout], "")}`]
      : []),
  ];
}

function notesOn({ members, isDropped, hasConsolidated }: Seat): string {
  const lost = members.filter(({ status }) => status === "lost").length;
  const strays = members.reduce((sum, { measures }) => sum + measures.violations.length, 0);
  const first = members[0]?.tier;
  const last = members.at(-1)?.tier;
  const notes = [
    isDropped && "its stream was planned again without it",
    first !== last && `moved to the ${last} model`,
    lost > 0 && `${plural(lost, "agent")} failed`,
    strays > 0 && plural(strays, "ownership violation"),
    hasConsolidated && "used up its messages",
  ];
  return notes.filter(Boolean).join("; ");
}

function rowsOf(squad: SquadState): string[][] {
  const completed = completedIn(squad);
  const strikes = strikesIn(squad);
  const rows = [...squad.seats].map(([name, seat]) => {
    const done = completed.filter(({ task }) => task.owner === name).map(({ task }) => task.id);
    const charter = seat.charters.at(-1);
    const counts = [strikes.filter((one) => one.name === name).length, retiredAmong(seat.members).length, seat.sent];
    return [
      name,
      seat.teammate.archetype,
      charter ? charterFileOf(name, charter.version) : "—",
      done.length > 0 ? `${done.length} (${done.join(", ")})` : "0",
      costOf(seat.members),
      ...counts.map(String),
      notesOn(seat),
    ];
  });
  const reviewers = [...squad.members.values()].filter(({ kind }) => kind === "reviewer");
  const { archetype } = squad.opening.mission.reviewer;
  if (reviewers.length === 0) return rows;
  const notes = plural(reviewers.length, "review");
  return [...rows, ["reviewers", archetype, "—", "0", costOf(reviewers), "0", "0", "0", notes]];
}

const fromHandoffs = ({ seats }: SquadState, heading: RegExp): string[] =>
  [...seats].flatMap(([name, { handoffs }]) =>
    handoffs.flatMap(({ text, charter }) =>
      pointsUnder(text, heading).map((point) => `From ${name} v${charter}: ${prose(point)}`),
    ),
  );

/** The charters under which work was completed with no strike. */
function provenCharters(squad: SquadState): string[] {
  const proven = new Map<string, string[]>();
  for (const { task, agent, strikes } of completedIn(squad)) {
    const member = squad.members.get(agent ?? "");
    if (member && !strikes.some(({ name, at }) => name === member.name && at >= member.enlistedAt))
      addTo(proven, charterFileOf(member.name, member.charter), inline(task.id));
  }
  return [...proven].map(([file, tasks]) => `${file} completed ${tasks.join(", ")} with no strike.`);
}

/** Lists each line once, with how often it occurs. */
const withCounts = (lines: readonly string[]): string[] =>
  Array.from(
    groupBy(lines, (line) => line),
    ([line, { length }]) => (length > 1 ? `${line} (${length} times)` : line),
  );

const troublesIn = (squad: SquadState): string[] => [
  ...squad.criteria.filter(hasFailed).map(({ id, criterion }) => `${id} was not met — ${criterionOf(criterion)}`),
  ...strikesIn(squad).map(({ task, name, reason }) => `${name} failed ${inline(task.id)}: ${prose(reason)}`),
  ...[...squad.members.values()].flatMap(({ name, status, note, measures }) => [
    ...(status === "lost" ? [`An agent of ${name} failed: ${prose(note ?? "no reason is known")}`] : []),
    ...measures.violations.map((violation) => `${name} went outside what it owns: ${prose(violation)}`),
  ]),
];

function carriedLineOf({ task, strikes }: TaskState): string {
  const facts = [
    `owner: ${task.owner ?? "unclaimed"}`,
    task.produces.length > 0 && `produces: ${codes(task.produces, "")}`,
    strikes.length > 0 && plural(strikes.length, "strike"),
  ];
  return `**${inline(task.id)}: ${inline(task.title)}** — ${facts.filter(Boolean).join(" · ")}`;
}

export function reportPage(squad: SquadState, dissolution: Happening<"dissolve-begun">): string {
  const toKeep = [...fromHandoffs(squad, /^lessons?\b/i), ...provenCharters(squad)];
  const toChange = [...fromHandoffs(squad, /^what\b.*\bchange\b/i), ...withCounts(troublesIn(squad))];
  const unfinished = [...squad.tasks.values()].filter(({ status }) => status !== "completed");
  return page(`After-action report — ${inline(squad.opening.mission.name)}, ${dateOf(squad, dissolution.at)}`, [
    ...section("Outcome", outcomeOf(squad, dissolution)),
    ...section("Per teammate", table(COLUMNS, rowsOf(squad))),
    ...section("What the next squad should keep", orNothing(toKeep)),
    ...section("What to change", orNothing(toChange)),
    ...section("Unfinished — carried to next squad", orNothing(unfinished.map(carriedLineOf))),
  ]);
}
