// Runs a shell command of the user's, with a time limit, and leaves no process of it behind.

import { Effect } from "effect";
import type { Environment } from "../environment.ts";
import { reasonOf } from "../errors.ts";
import { outputTail, TAIL_READ_LENGTH } from "../text/output-tail.ts";
import { shellCallFor } from "./shell.ts";
import { startProcess } from "./start.ts";
import { endTree } from "./tree.ts";

const GRACE_MS = 1000;
/** What a command wrote last may come just after its exit. */
const DRAIN_MS = 200;

export interface CommandResult {
  readonly passed: boolean;
  readonly output: string;
}

interface Command {
  readonly command: string;
  readonly cwd: string;
  readonly env: Environment;
  readonly mark: string;
  readonly ms: number;
}

export const runCommand = Effect.fnUntraced(function* ({ command, cwd, env, mark, ms }: Command) {
  const call = shellCallFor(command, process.platform, process.env.SystemRoot);
  if (!call) {
    const output = `\`${command}\` has several lines, which Windows cannot run. Join them with &&, or call a script.`;
    return { passed: false, output } satisfies CommandResult;
  }
  // A supervisor that died may have left this very command running.
  yield* Effect.promise(() => endTree({ mark }, GRACE_MS));
  // What it runs is the agents' code, which may no more spawn or approve than they may.
  const own = Object.fromEntries(Object.entries({ ...env, ESCOUADE_AGENT_ID: "check", ESCOUADE_AGENT_NAME: "check" }));
  const { child } = yield* Effect.acquireRelease(
    Effect.sync(() => startProcess({ ...call, env: own as Record<string, string>, cwd, mark })),
    ({ child: { pid }, identity }) => Effect.promise(() => endTree({ mark, pid, identity }, GRACE_MS)),
  );
  let output = "";
  child.stdin.on("error", () => {}).end();
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding("utf8").on("data", (text: string) => (output = (output + text).slice(-TAIL_READ_LENGTH)));
  const ended = Effect.callback<string | null>((resume) => {
    child.on("error", (error) => resume(Effect.succeed(`could not be started: ${reasonOf(error)}`)));
    child.once("exit", (code, signal) => {
      const done = (): void => resume(Effect.succeed(code === 0 ? null : `ended with ${signal ?? `status ${code}`}`));
      child.once("close", done);
      setTimeout(done, DRAIN_MS).unref();
    });
  });
  const late = Effect.as(Effect.sleep(ms), `was stopped after ${ms / 1000} s`);
  const failure = yield* Effect.raceFirst(ended, late);
  return {
    passed: failure === null,
    output: [outputTail(output), failure && `\`${command}\` ${failure}.`].filter(Boolean).join("\n"),
  } satisfies CommandResult;
}, Effect.scoped);
