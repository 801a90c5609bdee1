// What an agent says goes to a file as it comes, so that a crash loses none of it and a flood takes no memory.
import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { statOf } from "../../base/files/paths.ts";

export const MAX_RESULT_BYTES = 8 * 2 ** 20;

export class Reply {
  readonly #path: string;
  #bytes: number;
  /** Where the agent's last message begins, and whether a later event has ended that message. */
  #lastAt = 0;
  #isEnded = true;

  constructor(path: string) {
    this.#path = path;
    this.#bytes = statOf(path)?.size ?? 0;
  }

  get isFull(): boolean {
    return this.#bytes >= MAX_RESULT_BYTES;
  }

  /** Whether the agent has spoken since its last tool call or prompt. */
  get isFresh(): boolean {
    return !this.#isEnded;
  }

  add(text: string): void {
    if (this.#isEnded && text.trim() === "") return;
    // The last message is the result, so earlier ones make room for it.
    if (this.#isEnded && this.#bytes > MAX_RESULT_BYTES / 2) this.clear();
    if (this.isFull) return;
    const gap = this.#isEnded && this.#bytes > 0 ? "\n\n" : "";
    if (this.#isEnded) this.#lastAt = this.#bytes + gap.length;
    const bytes = Buffer.from(gap + text).subarray(0, MAX_RESULT_BYTES - this.#bytes);
    appendFileSync(this.#path, bytes, { mode: 0o600 });
    this.#bytes += bytes.length;
    this.#isEnded = false;
  }

  /** Empties the reply between an agent's turns. */
  clear(): void {
    rmSync(this.#path, { force: true });
    [this.#bytes, this.#lastAt, this.#isEnded] = [0, 0, true];
  }

  endMessage(): void {
    this.#isEnded = true;
  }

  text(part: "last message" | "all"): string {
    if (this.#bytes === 0) return "";
    return readFileSync(this.#path)
      .subarray(part === "all" ? 0 : this.#lastAt)
      .toString();
  }
}
