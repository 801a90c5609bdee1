import { spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import { Effect } from "effect";
import { reasonOf } from "../../base/errors.ts";
import { statOf } from "../../base/files/paths.ts";
import { Installation } from "../../store/installation.ts";
import type { Stream } from "../../store/journal/aggregate-stream.ts";
import { isSupervised } from "../../store/journal/lock.ts";
import { DelegationError, refuse } from "./delegation-error.ts";

const MAX_LOG_BYTES = 2 ** 20;
const POLL_MS = 20;
const SUMMON_EVERY_MS = 1000;
const MAX_STARTS = 15;

const supervisorLog = (dataFolder: string): string => join(dataFolder, "supervisor.log");

/** The data folders for which this process has started one that has not exited, and may not have its lock yet. */
const started = new Set<string>();

/** Some harnesses end every descendant of their MCP servers, so a shell starts it and leaves it an orphan. */
const orphaning = (module: string): [string, string[]] =>
  process.platform === "win32"
    ? [process.execPath, [module]]
    : ["/bin/sh", ["-c", '"$0" "$1" &', process.execPath, module]];

/** Starts a supervisor if none runs, and does not wait for it. Returns false if one was running. */
export const summonSupervisor = Effect.gen(function* () {
  const { dataFolder, host, supervisorModule } = yield* Installation;
  return yield* Effect.try({
    try() {
      if (isSupervised(dataFolder)) return false;
      if (!supervisorModule || started.has(dataFolder)) return true;
      const path = supervisorLog(dataFolder);
      const log = openSync(path, (statOf(path)?.size ?? 0) > MAX_LOG_BYTES ? "w" : "a", 0o600);
      // The supervisor is no agent's process, even when an agent starts it.
      const own = Object.entries(host.env).filter(([name]) => !name.startsWith("ESCOUADE_AGENT_"));
      const child = spawn(...orphaning(supervisorModule), {
        cwd: dataFolder,
        env: { ...Object.fromEntries(own), ESCOUADE_HOME: dataFolder },
        detached: true,
        // The pipe is only there to close when the supervisor exits.
        stdio: ["ignore", log, log, "pipe"],
        windowsHide: true,
      })
        .on("error", () => started.delete(dataFolder))
        .on("close", () => started.delete(dataFolder));
      child.unref();
      (child.stdio[3] as Socket | undefined)?.unref();
      closeSync(log);
      started.add(dataFolder);
      return true;
    },
    catch: (error) => new DelegationError({ message: `Cannot start the supervisor: ${reasonOf(error)}.` }),
  });
});

type Followed = Pick<Stream<unknown, never>, "sync" | "isLive" | "version">;

/** Follows streams until something holds, and keeps a supervisor at work meanwhile. Returns false at the deadline. */
export const awaitStreams = Effect.fnUntraced(function* (
  streams: readonly Followed[],
  holds: () => boolean,
  timeoutMs: number,
) {
  const versions = (): string => streams.map(({ version }) => version).join();
  const began = performance.now();
  let summonedAt = began;
  let misses = 0;
  for (let seen: string | undefined; ; yield* Effect.sleep(POLL_MS)) {
    for (const { sync } of streams) yield* sync;
    if (versions() !== seen && holds()) return true;
    seen = versions();
    if (performance.now() - began >= timeoutMs) return false;
    if (performance.now() - summonedAt < SUMMON_EVERY_MS || !streams.some(({ isLive }) => isLive)) continue;
    summonedAt = performance.now();
    misses = (yield* summonSupervisor) ? misses + 1 : 0;
    if (misses <= MAX_STARTS) continue;
    const log = supervisorLog((yield* Installation).dataFolder);
    return yield* new DelegationError({ message: `The supervisor does not start. ${log} says why.` });
  }
});

/** Gives the command's events, and has a supervisor act on them. A refusal is an error. */
export const submit = Effect.fnUntraced(function* <State, Event, Command, Actor>(
  stream: Stream<State, Event, Command, Actor>,
  command: NoInfer<Command>,
  actor: NoInfer<Actor>,
) {
  const decision = yield* stream.execute(command, actor);
  if ("refusal" in decision) return yield* refuse(decision.refusal);
  if (decision.events.length > 0) yield* summonSupervisor;
  return decision.events;
});
