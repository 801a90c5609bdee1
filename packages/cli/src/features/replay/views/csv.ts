// The stays, the pieces of work or the turns of a post-mortem, as RFC 4180 has it. Programs rely on the columns: add at the end, never change.
import {
  CAUSES,
  printable,
  type SessionView,
  type Spend,
  type StayView,
  type WorkTurnView,
  type WorkView,
} from "@escouade/engine/core";
import type { Replay } from "@escouade/engine/runtime";

type Value = string | number | boolean | null | undefined;

/** A spreadsheet would run what starts with one of these, with spaces before it or not. */
const FORMULA = /^\s*[=+\-@＝＋－＠]/;

const iso = (time: number | null): Value => (time === null ? null : new Date(time).toISOString());

function fieldOf(value: Value): string {
  if (typeof value !== "string") return String(value ?? "");
  // A tab or a line break becomes a space here, so none can start a field.
  const text = printable(value).replace(FORMULA, "'$&");
  // Some spreadsheets split at semicolons.
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Each line still needs its line feed. */
function linesOf<Row extends unknown[]>(
  columns: Record<string, (...row: Row) => Value>,
  rows: readonly Row[],
): string[] {
  const values = rows.map((row) => Object.values(columns).map((valueIn) => valueIn(...row)));
  return [Object.keys(columns), ...values].map((row) => `${row.map(fieldOf).join(",")}\r`);
}

const SPEND: Record<string, (spend: Spend) => Value> = {
  requests: ({ requests }) => requests,
  inputTokens: ({ tokens }) => tokens?.input,
  outputTokens: ({ tokens }) => tokens?.output,
  cacheReadTokens: ({ tokens }) => tokens?.cacheRead,
  cacheWriteTokens: ({ tokens }) => tokens?.cacheWrite,
  costUsd: ({ costUsd }) => costUsd,
  estimatedUsd: ({ estimatedUsd }) => estimatedUsd,
  unpricedRequests: ({ unpricedRequests }) => unpricedRequests,
};

export function staysCsv({ postmortem: { sessions, runs, work }, stayWork }: Replay): string[] {
  const names = new Map([...runs, ...work].map(({ id, name }) => [id, name]));
  const columns: Record<string, (stay: StayView, session: SessionView) => Value> = {
    stay: ({ id }) => id,
    session: (_, { id }) => id,
    title: (_, { title }) => title,
    harness: (_, { harness }) => harness,
    project: (_, { project }) => project,
    branch: (_, { branch }) => branch,
    run: ({ run }) => run,
    runName: ({ run }) => names.get(run ?? ""),
    workflow: ({ workflow }) => workflow,
    version: ({ version }) => version,
    step: ({ step }) => step,
    return: (stay) => stay.return,
    rework: ({ rework }) => rework,
    overMax: ({ overMax }) => overMax,
    relaunches: ({ relaunches }) => relaunches,
    reason: ({ reason }) => reason,
    outcome: ({ outcome }) => outcome,
    startedAt: ({ startedAt }) => iso(startedAt),
    endedAt: ({ endedAt }) => iso(endedAt),
    activeMs: ({ activeMs }) => activeMs,
    turns: ({ turns }) => turns,
    ...SPEND,
    subagents: ({ subagents }) => subagents.join(" "),
    work: ({ id }) => stayWork?.get(id)?.work,
    workName: ({ id }) => names.get(stayWork?.get(id)?.work ?? ""),
    reworkUsd: ({ id }) => stayWork?.get(id)?.reworkUsd,
    causes: ({ id }) => stayWork?.get(id)?.causes.join(" "),
  };
  return linesOf(
    columns,
    sessions.flatMap((session) => session.stays.map((stay): [StayView, SessionView] => [stay, session])),
  );
}

export function workCsv({ postmortem: { work } }: Replay): string[] {
  const roundsOf = ({ rounds, reworkUsd }: WorkView, cause?: string): Value =>
    rounds.length === 0 && reworkUsd === null
      ? null
      : rounds.filter((one) => one.cause === (cause ?? one.cause)).length;
  const columns: Record<string, (piece: WorkView) => Value> = {
    work: ({ id }) => id,
    name: ({ name }) => name,
    project: ({ project }) => project,
    sessions: ({ sessions }) => sessions.join(" "),
    branches: ({ branches }) => branches.join(" "),
    pullRequests: ({ pullRequests }) => pullRequests.join(" "),
    tickets: ({ tickets }) => tickets.join(" "),
    delivered: ({ delivered }) => delivered,
    startedAt: ({ startedAt }) => iso(startedAt),
    endedAt: ({ endedAt }) => iso(endedAt),
    activeMs: ({ activeMs }) => activeMs,
    turns: ({ turns }) => turns,
    ...SPEND,
    firstTryUsd: ({ firstTryUsd }) => firstTryUsd,
    reworkUsd: ({ reworkUsd }) => reworkUsd,
    reworkUnknownUsd: ({ reworkUnknownUsd }) => reworkUnknownUsd,
    rounds: (piece) => roundsOf(piece),
    ...Object.fromEntries(CAUSES.map((cause) => [`${cause}Rounds`, (piece: WorkView) => roundsOf(piece, cause)])),
  };
  return linesOf(
    columns,
    work.map((piece): [WorkView] => [piece]),
  );
}

export function turnsCsv({ postmortem: { work, turns = [] } }: Replay): string[] {
  const names = new Map(work.map(({ id, name }) => [id, name]));
  const columns: Record<string, (turn: WorkTurnView) => Value> = {
    turn: ({ id }) => id,
    session: ({ session }) => session,
    line: ({ line }) => line,
    work: (turn) => turn.work,
    workName: (turn) => names.get(turn.work ?? ""),
    number: ({ number }) => number,
    rework: ({ rework }) => rework,
    cause: ({ cause }) => cause,
    command: ({ command }) => command,
    branch: ({ branch }) => branch,
    did: ({ did }) => did.join(" "),
    startedAt: ({ at }) => iso(at),
    endedAt: ({ endedAt }) => iso(endedAt),
    activeMs: ({ activeMs }) => activeMs,
    costUsd: ({ costUsd }) => costUsd,
  };
  return linesOf(
    columns,
    turns.map((turn): [WorkTurnView] => [turn]),
  );
}
