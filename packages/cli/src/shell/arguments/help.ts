import { wrap } from "../terminal/text.ts";
import { COMMON_FLAGS, type Command } from "./command.ts";

const WIDTH = 80;

type Row = readonly [name: string, text: string];

const widestName = (rows: readonly Row[]): number => Math.max(...rows.map(([name]) => name.length));

function columns(rows: readonly Row[], width = widestName(rows)): string[] {
  return rows.flatMap(([left, right]) =>
    wrap(right, WIDTH - width - 4).map((line, index) => `  ${(index === 0 ? left : "").padEnd(width)}  ${line}`),
  );
}

/** The headings of the first page, each with the first words of its commands. A new command needs a place here. */
const TASKS = [
  { title: "See where the money went", nouns: ["replay", "work", "run", "workflows", "refine"] },
  { title: "Follow agents live, and limit them", nouns: ["agents", "watch", "ui", "brake"] },
  { title: "Run agents", nouns: ["agent", "team", "squad", "wave"] },
  { title: "Keep and share your history", nouns: ["export", "import", "verify", "forget", "sync", "project"] },
  { title: "Set up", nouns: ["install", "uninstall", "doctor", "prices", "adapter", "mcp", "hook"] },
];

export const nounOf = ({ name }: Command): string => name.split(" ")[0] ?? name;

export const byTask = (commands: readonly Command[]): { title: string; commands: Command[] }[] =>
  TASKS.map(({ title, nouns }) => ({
    title,
    commands: nouns.flatMap((noun) => commands.filter((command) => nounOf(command) === noun)),
  }));

/** Nouns that are no command by themselves, and have too many verbs for the first page. */
const NOUNS = new Map([
  ["agent", "Hand a task to a background agent, and follow it"],
  ["team", "Start several agents with a shared folder, and follow them"],
  ["refine", "Have a model take a second look, and keep what holds"],
  ["work", "Correct a piece of work: split it, join two, or mark rework"],
]);

const verbList = (noun: string, verbs: ReadonlyMap<string, Command>): string[] => [
  "Verbs:",
  ...columns(Array.from(verbs, ([verb, { summary }]) => [verb, summary])),
  "",
  `\`escouade ${noun} VERB --help\` says more.`,
];

/** A noun with a line of its own lists its verbs in its own help. */
function rowsOf(commands: readonly Command[]): Row[] {
  const rows = new Map<string, string>();
  for (const command of commands) {
    const noun = nounOf(command);
    const ofNoun = NOUNS.get(noun) ?? commands.find(({ name }) => name === noun)?.summary;
    rows.set(ofNoun === undefined ? command.name : noun, ofNoun ?? command.summary);
  }
  return [...rows];
}

export function overallHelp(commands: readonly Command[]): string[] {
  const width = widestName(rowsOf(commands));
  return [
    "Escouade: a flight recorder and control tower for coding agents.",
    "",
    "Usage: escouade COMMAND [OPTIONS]",
    "",
    ...byTask(commands).flatMap((task) => [`${task.title}:`, ...columns(rowsOf(task.commands), width), ""]),
    "Start with `escouade replay` in a project, or `escouade replay --demo`.",
    "`escouade COMMAND --help` says more. `escouade --version` prints the version.",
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
