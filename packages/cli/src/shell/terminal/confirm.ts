import { createInterface } from "node:readline";

export const canAsk = (): boolean => process.stdin.isTTY && process.stderr.isTTY;

/** Asks on stderr, which leaves stdout to the result. Anything but a yes is a no, Ctrl-C and Ctrl-D included. */
export function confirm(preamble: readonly string[], question: string): Promise<boolean> {
  process.stderr.write(`${preamble.join("\n")}\n`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    terminal.once("close", () => resolve(false));
    terminal.question(`${question} [y/N] `, (answer) => {
      resolve(/^y(?:es)?$/i.test(answer.trim()));
      terminal.close();
    });
  });
}
