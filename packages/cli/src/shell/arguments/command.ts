import { parseArgs } from "node:util";
import type { Screen } from "../terminal/screen.ts";
import { didYouMean, UsageError } from "./usage-error.ts";

interface Flag {
  /** The name of the flag's value. Without one, the flag is a switch. */
  readonly value?: string;
  readonly help: string;
}

export interface Input {
  readonly operands: readonly string[];
  has(flag: string): boolean;
  value(flag: string): string | undefined;
  /** All the values of a flag that may be repeated. */
  values(flag: string): string[];
}

/** The names that a flag gives, between commas or by being repeated, each once. */
export const listedIn = (input: Input, flag: string): string[] => [
  ...new Set(input.values(flag).flatMap((list) => list.split(",").map((name) => name.trim()))),
];

/** What a command has to say. The caller prints it in the form that was asked for. */
export interface Outcome {
  /** Undefined for a command that has written as it went. */
  readonly json: unknown;
  text(screen: Screen): readonly string[];
  readonly warnings?: readonly string[];
  readonly failed?: boolean;
}

export type Handler = (input: Input) => Promise<Outcome>;

export interface Command {
  /** One word, or a noun and a verb. */
  readonly name: string;
  /** The operands as the help shows them. One in brackets may be left out, and one with `…` may be repeated. */
  readonly operands: readonly string[];
  readonly summary: string;
  readonly details?: readonly string[];
  readonly flags: Readonly<Record<string, Flag>>;
  /** A command's code is loaded only when it runs. */
  load(): Promise<Handler>;
}

/** A command as its feature declares it. By default it has no operands, and no flags of its own. */
export type CommandSpec = Omit<Command, "operands" | "flags"> & Partial<Command>;

export const COMMON_FLAGS: Command["flags"] = {
  project: { value: "DIR", help: "The project (default: the one around this folder)" },
  json: { help: "Print one JSON document" },
  help: { help: "Show this help" },
};

export function parseInput(command: Command, args: readonly string[]): Input {
  const flags = new Map(Object.entries({ ...command.flags, ...COMMON_FLAGS }));
  const options = Object.fromEntries(
    Array.from(flags, ([name, { value }]) => [name, { type: value ? "string" : "boolean" } as const]),
  );
  const { tokens, positionals } = parseArgs({ args: [...args], options, strict: false, tokens: true });
  const spellings = Array.from(flags.keys(), (name) => `--${name}`);
  const values = new Map<string, string[]>();
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const { rawName, name, value, inlineValue } = token;
    const flag = flags.get(name);
    if (!flag) throw new UsageError(`Unknown option ${rawName}.${didYouMean(rawName, spellings)}`);
    if (flag.value && (!value || (!inlineValue && value.startsWith("--"))))
      throw new UsageError(`${rawName} needs a value: ${rawName} ${flag.value}.`);
    if (!flag.value && value !== undefined) throw new UsageError(`${rawName} takes no value.`);
    values.set(name, [...(values.get(name) ?? []), ...(value === undefined ? [] : [value])]);
  }
  const lacking = command.operands.slice(positionals.length).find((operand) => !operand.startsWith("["));
  if (lacking) throw new UsageError(`${lacking} is missing.`);
  const isRepeated = command.operands.some((operand) => operand.includes("…"));
  const extra = isRepeated ? undefined : positionals[command.operands.length];
  if (extra !== undefined)
    throw new UsageError(`Unexpected argument "${extra}". Put a name of several words in quotes.`);
  if (positionals.includes("")) throw new UsageError("An argument is empty.");
  return {
    operands: positionals,
    has: (flag) => values.has(flag),
    value: (flag) => values.get(flag)?.at(-1),
    values: (flag) => values.get(flag) ?? [],
  };
}
