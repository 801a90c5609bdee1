import { wrap } from "../terminal/text.ts";
import { COMMON_FLAGS, type Command } from "./command.ts";

const WIDTH = 80;

function columns(rows: readonly (readonly [string, string])[]): string[] {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.flatMap(([left, right]) =>
    wrap(right, WIDTH - width - 4).map((line, index) => `  ${(index === 0 ? left : "").padEnd(width)}  ${line}`),
  );
}

/** A noun that is a command by itself lists its verbs in its own help. */
export function overallHelp(commands: readonly Command[]): string[] {
  const listed = commands.filter(({ name }) => !commands.some((noun) => name.startsWith(`${noun.name} `)));
  return [
    "Escouade: a flight recorder and control tower for coding agents.",
    "",
    "Usage: escouade COMMAND [OPTIONS]",
    "",
    ...columns(listed.map(({ name, summary }) => [name, summary])),
    "",
    "Start with `escouade replay` in a project, or `escouade replay --demo`.",
    "`escouade COMMAND --help` says more, and `escouade --version` which this is.",
  ];
}

export function commandHelp(
  { name, operands, summary, details, flags }: Command,
  verbs: ReadonlyMap<string, Command>,
): string[] {
  const rows = Array.from(verbs, ([verb, command]) => [verb, command.summary] as const);
  return [
    `${summary}.`,
    "",
    `Usage: ${["escouade", name, ...operands].join(" ")} [OPTIONS]`,
    ...(rows.length > 0 ? [`       escouade ${name} VERB [OPTIONS]`] : []),
    "",
    ...(details ? [...details, ""] : []),
    ...columns(
      Object.entries({ ...flags, ...COMMON_FLAGS }).map(([flag, { value, help }]) => [
        `--${flag} ${value ?? ""}`,
        help,
      ]),
    ),
    ...(rows.length > 0 ? ["", "Verbs:", ...columns(rows), "", `\`escouade ${name} VERB --help\` says more.`] : []),
  ];
}
