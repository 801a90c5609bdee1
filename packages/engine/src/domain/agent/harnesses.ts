// The harnesses that an agent can be run on.
import type { Adapter } from "../../harness/kit/contract.ts";

export const runnableIn = (adapters: readonly Adapter[]): string[] =>
  adapters.flatMap(({ harness, running }) => (running ? harness : []));

/** The message has no full stop, since it is also used as a file's mistake. */
export function noSuchHarness(name: string | undefined, runnable: readonly string[]): string {
  const wrong = name === undefined ? "No harness was given" : `There is no harness "${name}"`;
  return `${wrong}. Name one of ${runnable.join(", ")}, or add an ACP agent under \`harnesses\` in config.yml`;
}
