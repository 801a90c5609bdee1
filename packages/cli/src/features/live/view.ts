// Where every agent is now: a line for each, and a second for what it is doing.
import {
  type AgentView,
  type Board,
  cost,
  counted,
  dotted,
  isActive,
  outOf,
  type Position,
  plural,
  shortId,
  usd,
} from "@escouade/engine/core";
import type { Style } from "../../shell/terminal/screen.ts";
import { type Column, figure, table } from "../../shell/terminal/table.ts";
import { fit, wrap } from "../../shell/terminal/text.ts";
import { day, duration } from "../../shell/views/figures.ts";
import { projectName, shortPath } from "../../shell/views/paths.ts";
import type { Setting } from "../../shell/views/setting.ts";

const DAY_MS = 86_400_000;
/** Agents at rest fill the list up to this many. */
const FILLED = 12;

interface Frame {
  readonly board: Board;
  /** Undefined when the board is of all projects. */
  readonly project: string | undefined;
  /** How many lines there is room for. */
  readonly height?: number | undefined;
}

function styleOf({ needsPerson, status }: AgentView): Style | undefined {
  if (needsPerson) return status === "failed" ? "red" : "yellow";
  return isActive(status) ? undefined : "dim";
}

function ordinal(n: number): string {
  const suffix = Math.floor(n / 10) % 10 === 1 ? undefined : ["th", "st", "nd", "rd"][n % 10];
  return `${n}${suffix ?? "th"}`;
}

function stepOf(position: Position | null): string {
  if (!position) return "";
  const { step, pass, turn } = position;
  if (step === null) return "outside";
  return turn === null ? `${step}${pass !== null && pass > 1 ? `, ${ordinal(pass)}` : ""}` : `${step}, turn ${turn}`;
}

function progressOf(position: Position | null): string {
  const { phase, checked } = position?.progress ?? {};
  return [phase && `phase ${phase.done}/${phase.total}`, checked && `${checked.done}/${checked.total} done`]
    .filter(Boolean)
    .join(", ");
}

function ageOf(since: number | null, now: number): string {
  if (since === null) return "";
  return now - since < DAY_MS ? duration(Math.max(0, now - since)) : day(since);
}

/** Why an agent needs a person, or what it waits for. */
export function needOf({ status, waitingFor, tool, trips, spawned }: AgentView): string | undefined {
  const trip = trips.at(-1);
  if (waitingFor === "permission") return tool === null ? "asks for permission" : `asks for permission: ${tool}`;
  if (waitingFor === "gate") return `waits for approval: ${spawned?.gates[0]?.action}`;
  if (waitingFor === "question") return "has asked a question";
  if (waitingFor === "usage limit") return "has hit a usage limit";
  if (trip) return `${trip.enforced ? "stopped by a brake" : "passed a brake"}: ${trip.reason}`;
  if (status === "stalled") return tool === null ? "has gone silent in mid-turn" : `has gone silent in ${tool}`;
  return status === "failed" ? (spawned?.reason ?? "its last turn failed") : undefined;
}

function detailOf(agent: AgentView): string {
  const { status, needsPerson, tool, subagents, workflow, costUsd } = agent;
  if (!isActive(status) && !needsPerson) return "";
  const { returned, overMax, runCostUsd = null } = workflow ?? {};
  return dotted(
    needOf(agent) ?? (subagents.length > 0 ? undefined : tool),
    subagents.length > 0 && `sub-agent ${counted(subagents).join(", ")}`,
    [returned && `return ${outOf(returned)}`, overMax && "over the maximum"].filter(Boolean).join(", "),
    runCostUsd !== null && runCostUsd > (costUsd ?? 0) && `run ${usd(runCostUsd)}`,
  );
}

/** `2 need you, 1 working`, where `who` words the first count. */
const tallyOf = (needing: number, who: string, working: number): string =>
  [needing > 0 && `${who} ${needing === 1 ? "needs" : "need"} you`, working > 0 && `${working} working`]
    .filter(Boolean)
    .join(", ");

function headline({ board: { agents }, project }: Frame, setting: Setting): string {
  const count = (test: (agent: AgentView) => boolean): number => agents.filter(test).length;
  const needing = count(({ needsPerson }) => needsPerson);
  const working = count(({ status }) => status === "working" || status === "starting");
  const busy = tallyOf(needing, plural(needing, "agent"), working);
  const where = project === undefined ? "All projects" : shortPath(project, setting);
  const state = busy || (agents.length > 0 ? "no agent is working" : "no agent yet");
  return setting.screen.paint("bold", `${fit(where, setting.screen.width - state.length - 2)}: ${state}`);
}

function footer({ board: { elsewhere, more, agents } }: Frame, hidden: number): string[] {
  const { working, needPerson } = elsewhere;
  const others = tallyOf(needPerson, String(needPerson), working);
  return [
    agents.length === 0 && "Start one in any harness, and it shows here. `escouade doctor` says where Escouade looks.",
    hidden + more > 0 && `${hidden + more} more not shown.`,
    others !== "" && `In other projects: ${others}. Add --all to see them.`,
  ].filter((line) => line !== false);
}

/** Shows as many agents as fit. In a low terminal, the first agent matters more than the spacing and the notes. */
export function agentsView(frame: Frame, setting: Setting): string[] {
  const { board, height = Number.POSITIVE_INFINITY } = frame;
  const wanted = board.agents.filter((agent, index) => index < FILLED || agent.needsPerson || isActive(agent.status));
  let count = Math.min(wanted.length, Math.max(1, height));
  let lines = linesOf(wanted.slice(0, count), frame, setting);
  while (lines.length > height && count > 1) {
    // An agent takes two lines at most.
    count = Math.max(1, count - Math.ceil((lines.length - height) / 2));
    lines = linesOf(wanted.slice(0, count), frame, setting);
  }
  return lines.length > height ? lines.filter((line) => line !== "").slice(0, Math.max(1, height)) : lines;
}

function linesOf(shown: readonly AgentView[], frame: Frame, setting: Setting): string[] {
  const { screen, labels } = setting;
  const { agents, at } = frame.board;
  const differ = (field: "project" | "harness"): boolean => new Set(shown.map((agent) => agent[field])).size > 1;
  const columns: Column<AgentView>[] = [
    { title: "  status", text: ({ needsPerson, status }) => `${needsPerson ? "!" : " "} ${status}` },
    figure("since", ({ since }) => ageOf(since, at)),
    {
      title: "agent",
      shrinks: true,
      text: ({ id, name, spawned }) => (name === id ? (spawned?.task ?? shortId(id)) : name),
    },
    {
      title: "project",
      shrinks: true,
      text: ({ project }) => (frame.project === undefined || differ("project") ? projectName(project) : ""),
    },
    {
      title: "harness",
      shrinks: true,
      text: ({ harness }) => (differ("harness") ? (labels.get(harness) ?? harness) : ""),
    },
    { title: "step", shrinks: true, text: ({ workflow }) => stepOf(workflow) },
    { title: "progress", shrinks: true, text: ({ workflow }) => (workflow?.isLeftBehind ? "" : progressOf(workflow)) },
    figure("cost", cost),
  ];
  const styled = columns.map((column) => ({ ...column, style: styleOf }));
  const [header, ...rows] = table(screen, shown, styled);
  const lines = shown.flatMap((agent, index) => {
    const detail = detailOf(agent);
    const style = agent.needsPerson ? undefined : "dim";
    return [rows[index] ?? "", ...(detail === "" ? [] : [screen.paint(style, fit(`    ${detail}`, screen.width))])];
  });
  const notes = footer(frame, agents.length - shown.length).flatMap((line) => wrap(line, screen.width));
  return [
    headline(frame, setting),
    ...(header === undefined ? [] : ["", header, ...lines]),
    ...(notes.length === 0 ? [] : ["", ...notes]),
  ];
}
