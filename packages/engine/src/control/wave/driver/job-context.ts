// What every job works with.
import { Clock, Data, Effect } from "effect";
import { withoutGitLocation } from "../../../base/git/environment.ts";
import { Git } from "../../../base/git/git.ts";
import { runCommand } from "../../../base/process/command.ts";
import type { Move, Stop } from "../../../domain/wave/events.ts";
import type { WaveState } from "../../../domain/wave/state.ts";
import { waysOn } from "../../../domain/wave/words.ts";
import type { Host } from "../../../harness/kit/host.ts";
import type { JournalError } from "../../../store/journal/journal.ts";

const CHECK_MINUTES = 5;

export class Halt extends Data.TaggedError("Halt")<{ readonly stop: Stop }> {}

/** `fix` is the first half of a sentence that ends with how to go on. */
export const halt = (kind: string, reason: string, fix: string): Halt =>
  new Halt({ stop: { kind, reason, fix: `${fix}, then ${waysOn.goOn}.` } });

export const gitMarkOf = ({ opening }: WaveState): string => `${opening.id} git`;

export const landingMarkOf = ({ opening }: WaveState): string => `${opening.id} landing`;

export class JobContext {
  readonly run: WaveState;
  readonly git: Git;
  /** Git for the user's own checkout. It is never killed, so that nothing there is left half done. */
  readonly usersGit: Git;
  readonly record: (...moves: Move[]) => Effect.Effect<unknown, JournalError>;
  readonly #env: Host["env"];
  readonly #ms: number;

  constructor(run: WaveState, env: Host["env"], record: JobContext["record"]) {
    this.run = run;
    this.record = record;
    this.#env = withoutGitLocation(env);
    this.#ms = (run.plan.workshop.checkMinutes ?? CHECK_MINUTES) * 60_000;
    const gitMs = Math.max(this.#ms, CHECK_MINUTES * 60_000);
    this.git = new Git(env, gitMarkOf(run), gitMs);
    this.usersGit = new Git(env, landingMarkOf(run), gitMs);
  }

  warn(text: string): Effect.Effect<unknown, JournalError> {
    return this.run.warnings.includes(text) ? Effect.void : this.record({ type: "plan-warned", text });
  }

  /** One command at a time runs in a folder, so the folder marks its processes. */
  try(command: string, cwd: string) {
    return runCommand({ command, cwd, env: this.#env, mark: `${this.run.opening.id} ${cwd}`, ms: this.#ms });
  }

  /** Runs a command as `try` does, and records it. */
  runAndRecord(kind: string, command: string, cwd: string, seat: string | null = null) {
    return Effect.gen({ self: this }, function* () {
      const began = yield* Clock.currentTimeMillis;
      const result = yield* this.try(command, cwd);
      const ms = (yield* Clock.currentTimeMillis) - began;
      yield* this.record({ type: "command-ran", kind, command, passed: result.passed, ms, seat });
      return result;
    });
  }
}
