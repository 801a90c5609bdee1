import type { CommandSpec } from "./command.ts";

/** A noun's commands, by their second word. */
export function verbsOf<One extends CommandSpec>(noun: string, commands: readonly One[]): Map<string, One> {
  const own = commands.filter(({ name }) => name.startsWith(`${noun} `));
  return new Map(own.map((command) => [command.name.slice(noun.length + 1), command]));
}
