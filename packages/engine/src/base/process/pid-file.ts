import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { orUndefined } from "../errors.ts";
import { isAlive } from "../is-alive.ts";

/** After this long, the id in the file may have gone to another program. */
const MAX_AGE_MS = 10 * 60_000;

/** Keeps background processes from piling up. Two may get through after a crash, which costs only time. */
export class PidFile {
  readonly #path: string;

  constructor(path: string) {
    this.#path = path;
  }

  /** Returns false if a living process holds the file. */
  claim(pid: number): boolean {
    if (this.#create(pid)) return true;
    const holder = this.#holder();
    const age = Date.now() - (statSync(this.#path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    // The file is empty for an instant, while it is being written.
    if (age < MAX_AGE_MS && (holder === undefined ? age < 1000 : isAlive(holder))) return false;
    rmSync(this.#path, { force: true });
    return this.#create(pid);
  }

  handTo(pid: number): void {
    writeFileSync(this.#path, String(pid), { mode: 0o600 });
  }

  release(pid: number): void {
    if (this.#holder() === pid) rmSync(this.#path, { force: true });
  }

  #create(pid: number): boolean {
    try {
      writeFileSync(this.#path, String(pid), { flag: "wx", mode: 0o600 });
      return true;
    } catch {
      return false;
    }
  }

  #holder(): number | undefined {
    return Number(orUndefined(() => readFileSync(this.#path, "utf8"))) || undefined;
  }
}
