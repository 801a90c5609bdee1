import { wrap } from "../terminal/text.ts";
import { COMMON_FLAGS, type Command } from "./command.ts";

const WIDTH = 80;

function columns(rows: readonly (readonly [string, string])[]): string[] {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.flatMap(([left, right]) =>
    wrap(right, WIDTH - width - 4).map((line, index) => `  ${(index === 0 ? left : "").padEnd(width)}  ${line}`),
  );
}

/** Nouns that are no command by themselves, and have too many verbs for the first page. */
const NOUNS = new Map([
  ["agent", "Hand a task to a background agent, and follow it"],
  ["team", "Start several agents with a shared folder, and follow them"],
  ["work", "Correct a piece of work: split it, join two, or mark rework"],
]);

const verbList = (noun: string, verbs: ReadonlyMap<string, Command>): string[] => [
  "Verbs:",
  ...columns(Array.from(verbs, ([verb, { summary }]) => [verb, summary])),
  "",
  `\`escouade ${noun} VERB --help\` says more.`,
];

/** A noun with a line of its own lists its verbs in its own help. */
export function overallHelp(commands: readonly Command[]): string[] {
  const rows = new Map<string, string>();
  for (const { name, summary } of commands) {
    const [noun = name] = name.split(" ");
    const ofNoun = NOUNS.get(noun) ?? commands.find((command) => command.name === noun)?.summary;
    rows.set(ofNoun === undefined ? name : noun, ofNoun ?? summary);
  }
  return [
    "Escouade: a flight recorder and control tower for coding agents.",
    "",
    "Usage: escouade COMMAND [OPTIONS]",
    "",
    ...columns([...rows]),
    "",
    "Start with `escouade replay` in a project, or `escouade replay --demo`.",
    "`escouade COMMAND --help` says more, and `escouade --version` which this is.",
  ];
}

export function nounHelp(noun: string, verbs: ReadonlyMap<string, Command>): string[] {
  return [`Usage: escouade ${noun} VERB [OPTIONS]`, "", ...verbList(noun, verbs)];
}

export function commandHelp(
  { name, operands, summary, details, flags }: Command,
  verbs: ReadonlyMap<string, Command>,
): string[] {
  return [
    `${summary}.`,
    "",
    `Usage: ${["escouade", name, ...operands].join(" ")} [OPTIONS]`,
    ...(verbs.size > 0 ? [`       escouade ${name} VERB [OPTIONS]`] : []),
    "",
    ...(details ? [...details, ""] : []),
    ...columns(
      Object.entries({ ...flags, ...COMMON_FLAGS, ...flags }).map(([flag, { value, help }]) => [
        `--${flag} ${value ?? ""}`,
        help,
      ]),
    ),
    ...(verbs.size > 0 ? ["", ...verbList(name, verbs)] : []),
  ];
}
