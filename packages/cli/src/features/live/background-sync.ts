// Keeps the team's database up to date during `watch`. Each sync is a process of its own, so the board never waits for it.
import { type ChildProcess, execFile } from "node:child_process";
import { parseObject } from "@escouade/engine/adapter";
import { type Look, syncUrlOf } from "@escouade/engine/runtime";

const MIN_PAUSE_MS = 3000;
/** A pause is this many times as long as the sync before it, so that busy agents do not take a whole core. */
const PAUSE_FACTOR = 5;
const MAX_PAUSE_MS = 60_000;
/** A squad or a workflow can change with no new line in any session. */
const ROUTINE_MS = 10 * 60_000;

export class BackgroundSync {
  /** Why the last sync failed. */
  problem: string | undefined;
  #child: ChildProcess | undefined;
  #sent: { readonly archive: WeakRef<Look["index"]>; readonly at: number } | undefined;
  #notBefore = 0;
  #failures = 0;
  readonly #onEnd: () => void;

  /** A sync ends between two looks, so `onEnd` is the moment to show `problem`. */
  constructor(onEnd: () => void) {
    this.#onEnd = onEnd;
  }

  /** Starts a sync if one is due. Call it with each new board. */
  notice({ config, index: archive }: Look): void {
    if (syncUrlOf(config, process.env) === undefined) return void (this.problem = undefined);
    const at = performance.now();
    const isSent = this.#sent?.archive.deref() === archive && at - this.#sent.at < ROUTINE_MS;
    if (isSent || this.#child || at < this.#notBefore) return;
    const sent = { archive: new WeakRef(archive), at };
    const args = [process.argv[1] ?? "", "sync", "--json"];
    this.#child = execFile(process.execPath, args, { windowsHide: true }, (error, stdout) => {
      this.#child = undefined;
      this.#sent = error ? undefined : sent;
      this.#failures = error ? this.#failures + 1 : 0;
      this.problem = error ? `Not synced. ${parseObject(stdout)?.error ?? "`escouade sync` says why."}` : undefined;
      const pause = Math.max(MIN_PAUSE_MS * 2 ** this.#failures, PAUSE_FACTOR * (performance.now() - at));
      this.#notBefore = performance.now() + Math.min(pause, MAX_PAUSE_MS);
      this.#onEnd();
    });
  }

  /** Killing a sync is safe at any point. */
  stop(): void {
    this.#child?.kill();
  }
}
