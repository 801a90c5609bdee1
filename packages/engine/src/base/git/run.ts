// Starts git in a folder, and gives what it printed or throws a GitError.
import { spawn, spawnSync } from "node:child_process";
import type { Environment } from "../environment.ts";
import { reasonOf } from "../errors.ts";
import { outputTail } from "../text/output-tail.ts";
import { withoutGitLocation } from "./environment.ts";

/** A hook may leave a process behind that holds git's output open. */
const DRAIN_MS = 2000;

interface GitOptions {
  readonly env?: Environment;
  readonly timeoutMs?: number;
}

interface AsyncGitOptions extends GitOptions {
  /** Git is stopped once it has printed more than this many characters. */
  readonly maxLength?: number;
  /** With this, git outlives us in a group of its own. It is told of the start, and gives the way to end all of git. */
  readonly detach?: (pid: number, since: number) => () => Promise<unknown>;
}

interface Outcome {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

export class GitError extends Error {
  readonly _tag = "GitError";
  /** Null if git could not be started, or did not run to its end. */
  readonly status: number | null;
  readonly stderr: string;

  constructor(folder: string, args: readonly string[], { status, stdout, stderr }: Outcome) {
    const command = args.find((arg) => /^[a-z][a-z-]*$/.test(arg));
    super(`\`git ${command}\` failed in ${folder}:\n${outputTail(`${stdout.trim()}\n${stderr}`)}`);
    this.status = status;
    this.stderr = stderr;
  }
}

const notStarted = (error: unknown): Outcome => ({
  status: null,
  stdout: "",
  stderr: `Git cannot be started: ${reasonOf(error)}. Install it, and put it on the PATH.`,
});

const spawnOptions = ({ env = process.env }: GitOptions) => ({
  env: withoutGitLocation(env),
  stdio: ["ignore", "pipe", "pipe"] as ["ignore", "pipe", "pipe"],
  windowsHide: true,
});

export function runGitSync(folder: string, args: readonly string[], options: GitOptions = {}): string {
  const settings = { ...spawnOptions(options), encoding: "utf8", timeout: options.timeoutMs } as const;
  const result = spawnSync("git", ["-C", folder, ...args], settings);
  if (result.status !== 0) throw new GitError(folder, args, result.pid ? result : notStarted(result.error));
  return result.stdout;
}

export function runGit(folder: string, args: readonly string[], options: AsyncGitOptions = {}): Promise<string> {
  const { timeoutMs, maxLength = Number.POSITIVE_INFINITY, detach } = options;
  return new Promise((resolve, reject) => {
    const detached = detach !== undefined && process.platform !== "win32";
    const since = Date.now();
    const child = spawn("git", ["-C", folder, ...args], { ...spawnOptions(options), detached });
    const endAll = child.pid === undefined ? undefined : detach?.(child.pid, since);
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const)
      child[name].setEncoding("utf8").on("data", (text: string) => {
        output[name] += text;
        if (output[name].length > maxLength) child.kill();
      });
    const timer =
      timeoutMs &&
      setTimeout(() => {
        output.stderr += `\nIt was stopped after ${timeoutMs / 1000} s.`;
        // Where processes cannot be listed, git itself can still be ended.
        if (endAll) void endAll().then(() => child.kill());
        else child.kill();
      }, timeoutMs);
    const end = (outcome: Outcome): void => {
      clearTimeout(timer);
      if (outcome.status === 0) resolve(outcome.stdout);
      else reject(new GitError(folder, args, outcome));
    };
    child.on("error", (error) => end(notStarted(error)));
    child.once("close", (status) => end({ ...output, status }));
    child.once("exit", (status) => setTimeout(() => end({ ...output, status }), DRAIN_MS).unref());
  });
}
