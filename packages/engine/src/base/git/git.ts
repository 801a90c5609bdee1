// Runs git as its user would: with their settings, their identity and their hooks.
import { spawn } from "node:child_process";
import { Data, Effect } from "effect";
import type { Environment } from "../environment.ts";
import { reasonOf } from "../errors.ts";
import { tailOf } from "../process/command.ts";
import { MARK } from "../process/system.ts";
import { endTree } from "../process/tree.ts";
import { undirected } from "./environment.ts";
import { STATUS, type Status, statusIn } from "./status.ts";

const GRACE_MS = 1000;
/** A hook may leave a process behind that holds git's output open. */
const DRAIN_MS = 2000;
/** Upkeep would go on in the background, under our mark, while worktrees come and go. */
const QUIETLY = ["-c", "maintenance.auto=false", "-c", "gc.auto=0"];

export class GitError extends Data.TaggedError("GitError")<{
  readonly message: string;
  /** Null if git did not run to its end. */
  readonly status: number | null;
}> {}

type Asked<Answer> = Effect.Effect<Answer, GitError>;

export const literal = (path: string): string => `:(literal)${path}`;

export class Git {
  readonly #env: Environment;
  readonly #mark: string;
  readonly #ms: number;

  /** Its processes carry `mark`, and each may take `ms`. */
  constructor(env: Environment, mark: string, ms: number) {
    this.#env = { ...undirected(env), GIT_TERMINAL_PROMPT: "0", GIT_EDITOR: "true", [MARK]: mark };
    this.#mark = mark;
    this.#ms = ms;
  }

  /** It is never cut short but by its time limit, and it finishes even if this process dies. */
  run(folder: string, ...args: readonly string[]): Asked<string> {
    const finished = Effect.callback<string, GitError>((resume) => {
      const options = { env: this.#env, detached: process.platform !== "win32", windowsHide: true };
      const child = spawn("git", ["-C", folder, ...QUIETLY, ...args], {
        ...options,
        stdio: ["ignore", "pipe", "pipe"],
      });
      const said = { stdout: "", stderr: "" };
      for (const name of ["stdout", "stderr"] as const)
        child[name].setEncoding("utf8").on("data", (text: string) => (said[name] += text));
      const late = setTimeout(() => {
        said.stderr += `\nIt was stopped after ${this.#ms / 1000} s.`;
        void endTree({ mark: this.#mark }, GRACE_MS);
      }, this.#ms);
      const end = (status: number | null): void => {
        clearTimeout(late);
        const output = tailOf(`${said.stdout.trim()}\n${said.stderr}`);
        const message = `\`git ${args.find((arg) => /^[a-z][a-z-]*$/.test(arg))}\` failed in ${folder}:\n${output}`;
        resume(status === 0 ? Effect.succeed(said.stdout) : Effect.fail(new GitError({ message, status })));
      };
      child.on("error", (error) => {
        said.stderr = `Git cannot be started: ${reasonOf(error)}. Install it, and put it on the PATH.`;
        end(null);
      });
      child.once("close", end).once("exit", (status) => setTimeout(end, DRAIN_MS, status).unref());
    });
    return Effect.uninterruptible(finished);
  }

  line(folder: string, ...args: readonly string[]): Asked<string> {
    return Effect.map(this.run(folder, ...args), (text) => text.trim());
  }

  /** For a command that was given `-z`. */
  list(folder: string, ...args: readonly string[]): Asked<string[]> {
    return Effect.map(this.run(folder, ...args), (text) => text.split("\0").filter(Boolean));
  }

  /** For a command that says no with status 1. Any other failure is no answer. */
  ask(folder: string, ...args: readonly string[]): Asked<string | undefined> {
    return Effect.catch(this.line(folder, ...args), (error) =>
      error.status === 1 ? Effect.succeed(undefined) : Effect.fail(error),
    );
  }

  /** Undefined if there is no such thing. */
  resolve(folder: string, name: string): Asked<string | undefined> {
    return this.ask(folder, "rev-parse", "--quiet", "--verify", name);
  }

  contains(folder: string, tip: string, commit: string): Asked<boolean> {
    if (tip === commit) return Effect.succeed(true);
    return Effect.map(this.ask(folder, "merge-base", "--is-ancestor", commit, tip), (answer) => answer !== undefined);
  }

  status(folder: string, untracked: "no" | "normal" | "all"): Asked<Status> {
    return Effect.map(this.list(folder, "--no-optional-locks", ...STATUS, `--untracked-files=${untracked}`), statusIn);
  }

  /** For a worktree of ours that nobody is using. It updates the index, which spares later looks reading every new file. */
  refreshedStatus(folder: string): Asked<Status> {
    return Effect.map(this.list(folder, ...STATUS, "--untracked-files=normal"), statusIn);
  }

  changed(folder: string, from: string, to: string, ...options: readonly string[]): Asked<string[]> {
    return this.list(folder, "diff-tree", "-r", "-z", "--no-renames", "--name-only", ...options, from, to);
  }
}
