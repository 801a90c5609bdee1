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
import { type Column, table } from "../../../shell/terminal/table.ts";
import { wrap } from "../../../shell/terminal/text.ts";
import { moment } from "../../../shell/views/figures.ts";
import type { Section, Setting } from "../../../shell/views/setting.ts";
import { openColumn, opener } from "./opener.ts";
import { grid, type Passage } from "./passage.ts";
import { activeColumn, barColumn, costColumn, moreLine, shortTable, usdColumn } from "./tables.ts";

const MAX_SESSIONS = 10;
const MAX_RUNS = 5;

/** A piece's size, its branches and tickets, and how it ended. */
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

const toneOf = ({ round }: Attempt) => (round ? "yellow" : undefined);
const ROUND: Column<Attempt> = { title: "round", text: ({ name }) => name, style: toneOf };
const TURNS: Column<Attempt> = { title: "turns", shrinks: true, wraps: true, text: ({ turns }) => rangesOf(turns) };

export function roundsTable(piece: WorkView, { turns }: Postmortem, { screen }: Setting): Section {
  const attempts = attemptsOf(piece, turns);
  return table(screen, attempts, [
    ROUND,
    { title: "began", text: ({ startedAt }) => moment(startedAt) },
    TURNS,
    activeColumn,
    usdColumn,
    { ...barColumn(attempts), style: (attempt) => toneOf(attempt) ?? "cyan" },
  ]);
}

export const roundsPassage = (piece: WorkView, { turns }: Postmortem): Passage => ({
  title: "Rounds",
  blocks: [factsOf(piece), ...grid(attemptsOf(piece, turns), [ROUND, TURNS, activeColumn, usdColumn])],
});

/** A piece's sessions in order, each with only what it spent on the piece. */
export function pieceSessions(postmortem: Postmortem, setting: Setting): Section {
  const rows = postmortem.sessions.slice(0, MAX_SESSIONS);
  const turns = groupBy(postmortem.turns ?? [], ({ session }) => session);
  const numbersIn = (id: string): number[] => turns.get(id)?.flatMap(({ number }) => number ?? []) ?? [];
  const about = ({ id, title, branch }: SessionView): string => {
    const own = turns.get(id) ?? [];
    const command = own.find((turn) => turn.command !== null)?.command;
    return title ?? (command ? `/${command}` : (own.at(-1)?.branch ?? branch ?? ""));
  };
  return shortTable(setting, { rows, count: postmortem.sessions.length, how: "--by session" }, [
    { title: "session", text: ({ id, startedAt }) => moment(turns.get(id)?.[0]?.at ?? startedAt) },
    { shrinks: true, text: about },
    { shrinks: true, text: ({ person = "" }) => person },
    { title: "turns", shrinks: true, text: ({ id }) => rangesOf(numbersIn(id)) },
    costColumn,
    openColumn(postmortem, setting),
  ]);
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
