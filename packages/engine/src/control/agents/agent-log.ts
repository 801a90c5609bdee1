// What a person reads to see what an agent is doing. No failure to write it stops the agent.
import { closeSync, fstatSync, openSync, readSync, renameSync, truncateSync, writeSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { printable } from "../../base/text/printable.ts";
import { maskSecrets } from "../../base/text/secrets.ts";

/** At this size the log starts again, and the earlier part is kept beside it. */
const MAX_BYTES = 4 * 2 ** 20;
const MAX_ENTRY = 2000;
/** A secret may come in pieces, so the end of an entry is masked again with each. This much holds a private key. */
const MAX_OPEN = 8000;

const masked = (text: string): string => maskSecrets(stripVTControlCharacters(text));

/** Where the part of a text starts that a later piece could show to be a secret. */
function openFrom(text: string): number {
  const key = text.lastIndexOf("-----BEGIN");
  const line = text.lastIndexOf("\n") + 1;
  const start = key > text.lastIndexOf("-----END", line - 1) ? Math.min(key, line) : line;
  if (text.length - start <= MAX_OPEN) return start;
  const middle = text.length - MAX_OPEN / 2;
  return Math.max(middle, text.indexOf(" ", middle));
}

export class AgentLog {
  readonly #path: string;
  #file: number | undefined;
  #bytes = 0;
  #kind = "";
  /** The end of the open entry, as it came and as it stands in the file. */
  #open = { text: "", written: "" };

  constructor(path: string) {
    this.#path = path;
  }

  note(kind: string, text: string): void {
    this.#kind = "";
    this.stream(kind, masked(text.slice(0, MAX_ENTRY + MAX_OPEN)).slice(0, MAX_ENTRY));
    this.#kind = "";
  }

  /** Pieces of one kind that follow each other make one entry. */
  stream(kind: string, text: string): void {
    const head = kind === this.#kind ? "" : `\n${new Date().toISOString()} ${kind}: `;
    this.#kind = kind;
    if (head) this.#open = { text: "", written: "" };
    try {
      if (this.#bytes > MAX_BYTES) {
        this.close();
        renameSync(this.#path, `${this.#path}.1`);
        this.#open.written = "";
      }
      if (this.#file === undefined) {
        this.#file = openSync(this.#path, "a", 0o600);
        this.#bytes = fstatSync(this.#file).size;
      }
      const whole = this.#open.text + text;
      const from = openFrom(whole);
      const open = { text: whole.slice(from), written: masked(whole.slice(from)) };
      const wanted = head + masked(whole.slice(0, from)) + open.written;
      let { written } = this.#open;
      if (!wanted.startsWith(written)) {
        this.#bytes -= Buffer.byteLength(written);
        truncateSync(this.#path, this.#bytes);
        written = "";
      }
      this.#bytes += writeSync(this.#file, wanted.slice(written.length));
      this.#open = open;
    } catch {
      this.close();
      this.#open.written = "";
      this.#bytes = 0;
    }
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }
}

/** Gives the log's last characters, safe to show, and when they were written. */
export function tailOf(path: string, length: number): { readonly text: string; readonly at: number | null } {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const { size, mtime } = fstatSync(file);
    // More is read than is shown, so that a secret across the cut is still recognised.
    const bytes = Buffer.alloc(Math.min(size, length * 8));
    readSync(file, bytes, 0, bytes.length, size - bytes.length);
    const lines = bytes
      .toString()
      .split("\n")
      .map((line) => maskSecrets(printable(line)));
    return { text: lines.join("\n").slice(-length).trim(), at: mtime.getTime() };
  } catch {
    return { text: "", at: null };
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
