// The terminal view of background agents and teams.
import { costSoFar, usd } from "@escouade/engine/core";
import type { AgentReport, PatternListing, Report, Spawning } from "@escouade/engine/runtime";
import type { Screen, Style } from "../../shell/terminal/screen.ts";
import { table } from "../../shell/terminal/table.ts";
import { fit, wrap } from "../../shell/terminal/text.ts";
import { duration, moment } from "../../shell/views/figures.ts";

const MAX_NOTES = 5;

/** An agent's fields stand at the top, and a team's under `members`. */
export function documentOf<Whole extends Report>({ members, ...rest }: Whole) {
  const [first] = members;
  return first?.id === rest.id ? { ...first, ...rest } : { ...rest, members };
}

function styleOf({ status }: Pick<AgentReport, "status">): Style | undefined {
  return status === "failed" ? "red" : status === "waiting" ? "yellow" : undefined;
}

const timeOf = ({ startedAt, endedAt }: AgentReport): string =>
  startedAt === null ? "" : duration((endedAt ?? Date.now()) - startedAt);

function waitOf({ id, waitingFor, resetsAt, status }: AgentReport): string[] {
  if (waitingFor === "slot") return ["It is in the queue."];
  if (waitingFor === "teammate") return ["It starts when the members that it comes after are done."];
  if (waitingFor !== "usage limit") return [];
  if (status === "starting") return ["It waits while another agent on its harness is at a usage limit."];
  const until = resetsAt === null ? "" : ` until ${moment(resetsAt)}`;
  return [`It is at a usage limit${until}. To go on:`, `  escouade agent resume ${id}`];
}

/** What a person must know about an agent, or do for it. */
function notesOf(agent: AgentReport): string[] {
  const { id, reason, gates, refusals, violations, warnings, overshootUsd } = agent;
  const some = (title: string, notes: readonly string[]): string[] => [
    ...notes.slice(0, MAX_NOTES).map((note) => `${title}: ${note}`),
    ...(notes.length > MAX_NOTES ? [`${title}: ${notes.length - MAX_NOTES} more, which --json lists.`] : []),
  ];
  return [
    ...(reason === null ? [] : [reason]),
    ...(overshootUsd ? [`It went ${usd(overshootUsd)} past its cap.`] : []),
    ...waitOf(agent),
    ...gates.flatMap((gate) => [
      `Gate: ${gate.reason.includes(gate.action) ? "" : `${gate.action}. `}${gate.reason}`,
      ...["approve", "deny"].map((verb) => `  escouade agent ${verb} ${id} ${gate.id}`),
    ]),
    ...some("Refused", refusals),
    ...some("Violation", violations),
    ...some("Warning", warnings),
  ];
}

export function listView(agents: readonly AgentReport[], screen: Screen): string[] {
  return table(screen, agents, [
    { title: "id", text: ({ id }) => id },
    { title: "status", text: ({ status }) => status, style: styleOf },
    { title: "role", shrinks: true, text: ({ role }) => role ?? "" },
    { title: "time", align: "right", text: timeOf },
    { title: "cost", align: "right", text: costSoFar },
    { title: "task", shrinks: true, text: ({ task }) => task },
  ]);
}

export function reportView({ id, status, members, sharedFolder }: Report, screen: Screen): string[] {
  const [agent] = members;
  const head = `${screen.paint("bold", id)}: ${screen.paint(styleOf({ status }), status)}`;
  // A command is there to be copied, so it is never broken.
  const wrapped = (lines: readonly string[]): string[] =>
    lines.flatMap((line) => (line.startsWith("  escouade") ? [line] : wrap(line, screen.width, "  ")));
  if (agent?.id !== id) {
    const notes = members.flatMap((member) =>
      notesOf(member).map((note, index) => (index === 0 ? `${member.role}: ${note}` : note)),
    );
    return [head, ...listView(members, screen), ...wrapped(notes), `Shared folder: ${sharedFolder}`];
  }
  const { role, harness, model, task, endedAt, resultPath } = agent;
  return [
    head,
    fit([role, harness, model, timeOf(agent), costSoFar(agent)].filter(Boolean).join(" · "), screen.width),
    fit(`Task: ${task}`, screen.width),
    ...wrapped(notesOf(agent)),
    ...(endedAt === null ? [] : [`Result: ${resultPath}`]),
  ];
}

export function spawningView({ id, members, wake, harnesses, caveats }: Spawning, screen: Screen): string[] {
  const noun = members[0]?.id === id ? "agent" : "team";
  const notes = [
    ...harnesses.flatMap(({ billing }) => billing ?? []),
    ...(caveats.length === 0 ? ["Writes outside what it owns, and gated commands, are prevented."] : []),
    wake.note,
  ];
  return [
    id,
    ...(noun === "team" ? listView(members, screen) : []),
    ...notes.flatMap((note) => wrap(note, screen.width)),
    `  escouade ${noun} wait ${id}`,
  ];
}

export function patternsView(patterns: readonly PatternListing[], screen: Screen): string[] {
  const indented = (text: string): string[] => wrap(text, screen.width - 2, "").map((line) => `  ${line}`);
  return patterns.flatMap(({ name, description, inputs }, index) => [
    ...(index > 0 ? [""] : []),
    screen.paint("bold", fit(name, screen.width)),
    ...indented(description),
    ...inputs.flatMap((input) =>
      indented(`--set ${input.name}=…${input.isList ? " (repeated)" : ""}: ${input.description}`),
    ),
  ]);
}
