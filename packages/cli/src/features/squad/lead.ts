// What the squad's commands share: finding the squad, following it, and saying how it stands.

import { readText, reasonOf } from "@escouade/engine/adapter";
import { maskTexts, printable } from "@escouade/engine/core";
import {
  type Caller,
  findSquad,
  type Patience,
  type SquadStatus,
  type SquadStream,
  statusOf,
  verbs,
} from "@escouade/engine/runtime";
import { Effect } from "effect";
import type { Input, Outcome } from "../../shell/arguments/command.ts";
import { type Action, asCaller } from "../../shell/caller.ts";
import { untilLeft } from "../../shell/terminal/leaving.ts";
import { logScreenOf, screenOf } from "../../shell/terminal/screen.ts";
import { logView, needView, outcomeView } from "./view.ts";

const MAX_CHARTER_BYTES = 2 ** 16;

export const onSquad = <Result>(input: Input, action: (caller: Caller, stream: SquadStream) => Action<Result>) =>
  asCaller(input, (caller) =>
    Effect.flatMap(findSquad(caller, input.value("squad")), (stream) => action(caller, stream)),
  );

/** Runs a command that shows the squad's status, and notes which gates were shown. */
export const lookingAt = (input: Input, action: (caller: Caller, stream: SquadStream) => Action<Outcome>) =>
  onSquad(input, (caller, stream) => Effect.tap(action(caller, stream), () => verbs.noteLook(caller, stream)));

/** Runs a command that is over once it is recorded. It prints the new log lines, unless it has `words`. */
export const ordering = (
  input: Input,
  action: (caller: Caller, stream: SquadStream) => Action<readonly string[]>,
  words?: string,
) =>
  onSquad(input, (caller, stream) =>
    Effect.map(
      action(caller, stream),
      (logged): Outcome => ({
        json: { name: stream.state.opening.slug, phase: stream.state.phase, logged },
        text: () => (words === undefined ? logged : [words]).map(printable),
      }),
    ),
  );

/** Shows the log as it grows. Ctrl+C ends the wait and nothing else. */
export function following(
  stream: SquadStream,
  wait: (patience: Patience) => Action<unknown>,
  from = stream.state.log.length,
  parting = `The squad goes on without this command. To stop it:\n  escouade squad dissolve --abort --squad ${stream.state.opening.slug}`,
): Action<void> {
  const { stderr, env } = process;
  const screen = logScreenOf(stderr, env);
  let shown = from;
  let told = new Set<string>();
  const onLook: Patience["onLook"] = (squad) => {
    const { log } = squad;
    const { needs, outcome } = statusOf(squad);
    // The others may work on for an hour, so a gate is not left for the end.
    const news = outcome === null ? needs.filter(({ message }) => !told.has(message)) : [];
    const lines = [
      ...maskTexts(log.slice(shown)).flatMap((entry) => logView(entry, screen)),
      ...news.flatMap((need) => needView(need, screen).map((line) => screen.paint("yellow", line))),
    ];
    for (const line of lines) stderr.write(`${line}\n`);
    [shown, told] = [log.length, new Set(needs.map(({ message }) => message))];
  };
  const farewell = Effect.sync(() => stderr.write(`\n${parting}\n`));
  const waiting = wait({ timeoutMs: Number.POSITIVE_INFINITY, onLook });
  return Effect.asVoid(Effect.raceFirst(waiting, Effect.andThen(untilLeft, farewell)));
}

export const ended = (status: SquadStatus, succeeded: boolean, more?: object): Outcome => ({
  json: { ...status, ...more },
  text: () => outcomeView(status, screenOf(process.stdout, process.env)),
  failed: !succeeded,
});

export function charterOf(input: Input): string | undefined {
  const path = input.value("charter");
  if (path === undefined) return undefined;
  try {
    const text = readText(path, MAX_CHARTER_BYTES);
    if (text.trim() === "") throw new Error("it is empty");
    return text;
  } catch (error) {
    throw new Error(`Cannot read the charter ${path}: ${reasonOf(error)}.`, { cause: error });
  }
}
