import { COMMON_FLAGS, type Command } from "./command.ts";

function columns(rows: readonly (readonly [string, string])[]): string[] {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`);
}

export function overallHelp(commands: readonly Command[]): string[] {
  return [
    "Escouade: a flight recorder and control tower for coding agents.",
    "",
    "Usage: escouade COMMAND [OPTIONS]",
    "",
    ...columns(commands.map(({ name, summary }) => [name, summary])),
    "",
    "Start with `escouade replay` in a project, or `escouade replay --demo`.",
    "`escouade COMMAND --help` says more, and `escouade --version` which this is.",
  ];
}

export function commandHelp({ name, operands, summary, details, flags }: Command): string[] {
  return [
    `${summary}.`,
    "",
    `Usage: ${["escouade", name, ...operands].join(" ")} [OPTIONS]`,
    "",
    ...(details ? [...details, ""] : []),
    ...columns(
      Object.entries({ ...flags, ...COMMON_FLAGS }).map(([flag, { value, help }]) => [
        `--${flag} ${value ?? ""}`,
        help,
      ]),
    ),
  ];
}
