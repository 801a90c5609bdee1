import type { Command } from "./command.ts";

/** A noun's commands, by their second word. */
export function verbsOf(noun: string, commands: readonly Command[]): Map<string, Command> {
  const own = commands.filter(({ name }) => name.startsWith(`${noun} `));
  return new Map(own.map((command) => [command.name.slice(noun.length + 1), command]));
}
