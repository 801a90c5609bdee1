import type { ReadProgress } from "@escouade/engine/runtime";

/** A read that ends sooner than this shows nothing. */
const QUIET_MS = { terminal: 250, log: 2000 };
const EVERY_MS = { terminal: 100, log: 5000 };

/** One line that is rewritten on a terminal, and a line now and then anywhere else. */
export function progressLine(
  stream: Pick<NodeJS.WriteStream, "isTTY" | "write">,
  now: () => number = () => performance.now(),
) {
  const kind = stream.isTTY ? "terminal" : "log";
  let next = now() + QUIET_MS[kind];
  let shown = 0;
  return {
    show({ doneBytes, totalBytes }: ReadProgress) {
      if (now() < next || doneBytes >= totalBytes) return;
      next = now() + EVERY_MS[kind];
      const text = `Reading history: ${Math.floor((100 * doneBytes) / totalBytes)}% of ${Math.ceil(totalBytes / 1e6)} MB`;
      stream.write(kind === "terminal" ? `\r${text}` : `${text}\n`);
      shown = text.length;
    },
    clear() {
      if (kind === "terminal" && shown > 0) stream.write(`\r${" ".repeat(shown)}\r`);
    },
  };
}
