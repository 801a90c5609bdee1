// One piece of work: its first try and its rounds, how it ended, and where it was done.
import {
  type Attempt,
  attemptsOf,
  endingOf,
  groupBy,
  type Postmortem,
  plural,
  rangesOf,
  type SessionView,
  type WorkView,
} from "@escouade/engine/core";
import { table } from "../../../shell/terminal/table.ts";
import { wrap } from "../../../shell/terminal/text.ts";
import { moment, usd } from "../../../shell/views/figures.ts";
import {
  activeColumn,
  barColumn,
  costColumn,
  opener,
  type Section,
  type Setting,
} from "../../../shell/views/setting.ts";
import { moreLine } from "./groups.ts";

const MAX_SESSIONS = 10;
const MAX_RUNS = 5;

/** How it ended, and all that it goes by. */
export function factsOf(piece: WorkView): string {
  const { branches, pullRequests, tickets, turns, sessions, filesWritten } = piece;
  const earlier = pullRequests.slice(0, -1);
  const ending = endingOf(piece) + (earlier.length > 0 ? `, after PR ${earlier.join(", ")}` : "");
  return [
    `${plural(turns, "turn")} in ${plural(sessions.length, "session")} wrote ${plural(filesWritten, "file")}${branches.length > 0 ? `, on ${branches.join(", ")}` : ""}.`,
    ...(tickets.length > 0 ? [`For ${tickets.join(", ")}.`] : []),
    `Ended: ${ending}.`,
  ].join(" ");
}

export function roundsTable(piece: WorkView, { turns }: Postmortem, { screen }: Setting): Section {
  const attempts = attemptsOf(piece, turns);
  const tone = ({ round }: Attempt) => (round ? "yellow" : undefined);
  return table(screen, attempts, [
    { title: "round", text: ({ name }) => name, style: tone },
    { title: "began", text: ({ startedAt }) => moment(startedAt) },
    { title: "turns", shrinks: true, wraps: true, text: (attempt) => rangesOf(attempt.turns) },
    activeColumn,
    { title: "cost", align: "right", text: ({ costUsd }) => usd(costUsd) },
    { ...barColumn(attempts), style: (attempt) => tone(attempt) ?? "cyan" },
  ]);
}

/** In order, each with only what it spent on the piece. */
export function pieceSessions(postmortem: Postmortem, setting: Setting): Section {
  const sessions = postmortem.sessions.slice(0, MAX_SESSIONS);
  const open = opener(postmortem, setting);
  const turns = groupBy(postmortem.turns ?? [], ({ session }) => session);
  const about = ({ id, title, branch }: SessionView): string => {
    const own = turns.get(id) ?? [];
    const command = own.find((turn) => turn.command !== null)?.command;
    return title ?? (command ? `/${command}` : (own.at(-1)?.branch ?? branch ?? ""));
  };
  return [
    ...table(setting.screen, sessions, [
      { title: "session", text: ({ id, startedAt }) => moment(turns.get(id)?.[0]?.at ?? startedAt) },
      { shrinks: true, text: about },
      { shrinks: true, text: ({ person = "" }) => person },
      {
        title: "turns",
        shrinks: true,
        text: ({ id }) => rangesOf(turns.get(id)?.flatMap(({ number }) => number ?? []) ?? []),
      },
      costColumn,
      { text: ({ id }) => open(id), style: () => "dim" },
    ]),
    ...moreLine(postmortem.sessions.length - sessions.length, "--by session", setting),
  ];
}

export function runLines(postmortem: Postmortem, setting: Setting): Section {
  const open = opener(postmortem, setting);
  const runs = postmortem.runs.slice(0, MAX_RUNS);
  return [
    ...runs.flatMap(({ id, workflow }) =>
      wrap(`Its run of ${workflow}, stay by stay: ${open(id)}`, setting.screen.width),
    ),
    ...moreLine(postmortem.runs.length - runs.length, "--json", setting),
  ];
}
