// The stays, the pieces of work or the turns of a post-mortem, as RFC 4180 has it. Programs rely on the columns: add at the end, never change.
import { CAUSES, printable, type ReworkCause, type StayView, type WorkView } from "@escouade/engine/core";
import type { Replay } from "@escouade/engine/runtime";

type Value = string | number | boolean | null | undefined | readonly (string | number)[];

/** A spreadsheet would run what starts with one of these, with spaces before it or not. */
const FORMULA = /^\s*[=+\-@＝＋－＠]/;

const iso = (time: number | null): Value => (time === null ? null : new Date(time).toISOString());

function fieldOf(value: Value): string {
  if (Array.isArray(value)) return fieldOf(value.join(" "));
  if (typeof value !== "string") return String(value ?? "");
  // A tab or a line break becomes a space here, so none can start a field.
  const text = printable(value).replace(FORMULA, "'$&");
  // Some spreadsheets split at semicolons.
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Each line still needs its line feed. */
function linesOf<Name extends string>(names: readonly Name[], rows: readonly Record<NoInfer<Name>, Value>[]): string[] {
  const values = rows.map((row) => names.map((name) => row[name]));
  return [names, ...values].map((row) => `${row.map(fieldOf).join(",")}\r`);
}

const TIME = ["startedAt", "endedAt", "activeMs"] as const;
const TOKENS = ["inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens"] as const;
const SPEND = [...TIME, "turns", "requests", ...TOKENS, "costUsd", "estimatedUsd", "unpricedRequests"] as const;

/** The columns that are not a document's fields as they stand. */
const flattened = ({ startedAt, endedAt, tokens }: StayView | WorkView) => ({
  startedAt: iso(startedAt),
  endedAt: iso(endedAt),
  inputTokens: tokens?.input,
  outputTokens: tokens?.output,
  cacheReadTokens: tokens?.cacheRead,
  cacheWriteTokens: tokens?.cacheWrite,
});

export function staysCsv({ postmortem: { sessions, runs, work }, stayWork }: Replay): string[] {
  const names = new Map([...runs, ...work].map(({ id, name }) => [id, name]));
  const rows = sessions.flatMap(({ id: session, title, harness, project, branch, stays }) =>
    stays.map((stay) => {
      const { work: piece, reworkUsd, causes } = stayWork?.get(stay.id) ?? {};
      const place = { stay: stay.id, session, title, harness, project, branch, runName: names.get(stay.run ?? "") };
      return {
        ...stay,
        ...flattened(stay),
        ...place,
        work: piece,
        workName: names.get(piece ?? ""),
        reworkUsd,
        causes,
      };
    }),
  );
  const place = ["stay", "session", "title", "harness", "project", "branch", "run", "runName"] as const;
  const step = [
    "workflow",
    "version",
    "step",
    "return",
    "rework",
    "overMax",
    "relaunches",
    "reason",
    "outcome",
  ] as const;
  return linesOf([...place, ...step, ...SPEND, "subagents", "work", "workName", "reworkUsd", "causes"], rows);
}

export function workCsv({ postmortem: { work } }: Replay): string[] {
  const rows = work.map((piece) => {
    const isUnknown = piece.rounds.length === 0 && piece.reworkUsd === null;
    const count = (cause?: ReworkCause): Value =>
      isUnknown ? null : piece.rounds.filter((one) => !cause || one.cause === cause).length;
    const byCause = Object.fromEntries(CAUSES.map((cause) => [`${cause}Rounds`, count(cause)]));
    return {
      ...piece,
      ...flattened(piece),
      work: piece.id,
      rounds: count(),
      ...(byCause as Record<`${ReworkCause}Rounds`, Value>),
    };
  });
  const names = ["work", "name", "project", "sessions", "branches", "pullRequests", "tickets", "delivered"] as const;
  const rework = ["firstTryUsd", "reworkUsd", "reworkUnknownUsd", "rounds"] as const;
  return linesOf([...names, ...SPEND, ...rework, ...CAUSES.map((cause) => `${cause}Rounds` as const)], rows);
}

export function turnsCsv({ postmortem: { work, turns = [] } }: Replay): string[] {
  const names = new Map(work.map(({ id, name }) => [id, name]));
  const rows = turns.map((turn) => {
    const times = { startedAt: iso(turn.at), endedAt: iso(turn.endedAt) };
    return { ...turn, ...times, turn: turn.id, workName: names.get(turn.work ?? "") };
  });
  const place = ["turn", "session", "line", "work", "workName", "number"] as const;
  return linesOf([...place, "rework", "cause", "command", "branch", "did", ...TIME, "costUsd"], rows);
}
