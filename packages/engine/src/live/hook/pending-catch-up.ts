// Saves history soon after each turn, since a harness may delete its transcripts before anyone runs a command.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PidFile } from "../../base/process/pid-file.ts";
import type { Observation } from "../../harness/observation.ts";

/** The pause before each catch-up limits their rate, and lets the harness write the turn's last lines. */
const PAUSE_MS = 3000;

export const endsWork = ({ type }: Observation): boolean => type === "turn-ended" || type === "session-ended";

/** Any number of hooks ask, and one process serves them. A catch-up begins after the last request. */
export class PendingCatchUp {
  readonly #request: string;
  readonly #server: PidFile;

  constructor(dataFolder: string) {
    this.#request = join(dataFolder, "catch-up.due");
    this.#server = new PidFile(join(dataFolder, "catch-up.pid"));
  }

  /** Asks for a catch-up. If no process is serving, `start` must start one and return its id. */
  async ask(start: () => Promise<number | undefined>): Promise<void> {
    writeFileSync(this.#request, "", { mode: 0o600 });
    if (!this.#server.claim(process.pid)) return;
    const pid = await start();
    if (pid === undefined) this.#server.release(process.pid);
    else this.#server.handTo(pid);
  }

  async serve(catchUp: () => Promise<void>): Promise<void> {
    do {
      try {
        await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
        // The data folder has been deleted meanwhile, and must not come back.
        if (!existsSync(this.#request)) return;
        rmSync(this.#request, { force: true });
        await catchUp();
      } finally {
        this.#server.release(process.pid);
      }
      // The check comes after the release, or a request made between the two would go unserved.
    } while (existsSync(this.#request) && this.#server.claim(process.pid));
  }
}
