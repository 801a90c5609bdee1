// Runs git as its user would: with their settings, their identity and their hooks.

import { Effect } from "effect";
import type { Environment } from "../environment.ts";
import { processTable } from "../process/process-table.ts";
import { MARK, type ProcessTable } from "../process/system.ts";
import { endTree } from "../process/tree.ts";
import { GitError, runGit } from "./run.ts";
import { type GitStatus, STATUS, statusIn } from "./status.ts";

const GRACE_MS = 1000;
/** Git's upkeep would go on in the background, under our mark, while worktrees come and go. */
const QUIETLY = ["-c", "maintenance.auto=false", "-c", "gc.auto=0"];

type GitEffect<Answer> = Effect.Effect<Answer, GitError>;

export const literal = (path: string): string => `:(literal)${path}`;

export class Git {
  readonly #env: Environment;
  readonly #mark: string;
  readonly #ms: number;
  readonly #system: ProcessTable;

  /** Each git process carries `mark`, and may take `ms`. */
  constructor(env: Environment, mark: string, ms: number, system = processTable) {
    this.#env = { ...env, GIT_TERMINAL_PROMPT: "0", GIT_EDITOR: "true", [MARK]: mark };
    this.#mark = mark;
    this.#ms = ms;
    this.#system = system;
  }

  /** Only the time limit cuts a command short, and it finishes even if this process dies. */
  run(folder: string, ...args: readonly string[]): GitEffect<string> {
    // Windows shows no marks, so there git and its hooks are found by its pid alone.
    const detach = (pid: number, since: number) => {
      const tree = { mark: this.#mark, pid, identity: this.#system.identityOf(pid, since) };
      return () => endTree(tree, GRACE_MS, this.#system);
    };
    const options = { env: this.#env, timeoutMs: this.#ms, detach };
    const running = Effect.tryPromise({
      try: () => runGit(folder, [...QUIETLY, ...args], options),
      catch: (error) => error,
    });
    return Effect.uninterruptible(
      Effect.catch(running, (error) => (error instanceof GitError ? Effect.fail(error) : Effect.die(error))),
    );
  }

  line(folder: string, ...args: readonly string[]): GitEffect<string> {
    return Effect.map(this.run(folder, ...args), (text) => text.trim());
  }

  /** Runs a command that was given `-z`, and gives its entries. */
  list(folder: string, ...args: readonly string[]): GitEffect<string[]> {
    return Effect.map(this.run(folder, ...args), (text) => text.split("\0").filter(Boolean));
  }

  /** Runs a command that says no with status 1, which gives undefined. Any other failure is an error. */
  ask(folder: string, ...args: readonly string[]): GitEffect<string | undefined> {
    return Effect.catch(this.line(folder, ...args), (error) =>
      error.status === 1 ? Effect.succeed(undefined) : Effect.fail(error),
    );
  }

  /** The id of the object with a name, or undefined if there is none. */
  resolve(folder: string, name: string): GitEffect<string | undefined> {
    return this.ask(folder, "rev-parse", "--quiet", "--verify", name);
  }

  contains(folder: string, tip: string, commit: string): GitEffect<boolean> {
    if (tip === commit) return Effect.succeed(true);
    return Effect.map(this.ask(folder, "merge-base", "--is-ancestor", commit, tip), (answer) => answer !== undefined);
  }

  status(folder: string, untracked: "no" | "normal" | "all"): GitEffect<GitStatus> {
    return Effect.map(this.list(folder, "--no-optional-locks", ...STATUS, `--untracked-files=${untracked}`), statusIn);
  }

  /** The status of an idle worktree of ours. It updates the index, so that later calls need not read every new file. */
  refreshedStatus(folder: string): GitEffect<GitStatus> {
    return Effect.map(this.list(folder, ...STATUS, "--untracked-files=normal"), statusIn);
  }

  changed(folder: string, from: string, to: string, ...options: readonly string[]): GitEffect<string[]> {
    return this.list(folder, "diff-tree", "-r", "-z", "--no-renames", "--name-only", ...options, from, to);
  }
}
