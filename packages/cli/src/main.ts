// Chooses the command, runs it, and prints what it has to say.

import { existsSync } from "node:fs";
import { printable } from "@escouade/engine/core";
import { COMMANDS } from "./commands.ts";
import { type Command, type Input, type Outcome, parseInput } from "./shell/arguments/command.ts";
import { commandHelp, nounHelp, overallHelp } from "./shell/arguments/help.ts";
import { didYouMean, UsageError } from "./shell/arguments/usage-error.ts";
import { verbsOf } from "./shell/arguments/verbs.ts";
import { VERSION } from "./shell/build.ts";
import { jsonText } from "./shell/terminal/json.ts";
import { screenOf } from "./shell/terminal/screen.ts";
import { warn } from "./shell/terminal/warn.ts";

const MAX_WARNINGS = 10;

const print = (stream: NodeJS.WriteStream, lines: readonly string[]): void =>
  void stream.write(lines.map((line) => `${line}\n`).join(""));

function printJson(value: unknown): void {
  if (value !== undefined) print(process.stdout, [jsonText(value, process.stdout.isTTY ? 2 : undefined)]);
}

function printWarnings(warnings: readonly string[]): void {
  const more = warnings.length - MAX_WARNINGS;
  warn(more > 0 ? [...warnings.slice(0, MAX_WARNINGS), `${more} more are listed by --json.`] : warnings);
}

const say = (lines: readonly string[], json: unknown = { help: lines.join("\n") }): Outcome => ({
  json,
  text: () => lines,
});

/** All that follows `--` is an operand. */
const optionsIn = (args: readonly string[]): readonly string[] =>
  args.includes("--") ? args.slice(0, args.indexOf("--")) : args;

function commandIn(args: readonly string[]): Command | undefined {
  const named = COMMANDS.filter(({ name }) => name.split(" ").every((word, index) => args[index] === word));
  // A noun may be a command by itself, and also have verbs.
  return named.sort((a, b) => b.name.length - a.name.length)[0];
}

/** Options that every command takes may also come before its name, or between its noun and its verb. */
function commandFirst(args: readonly string[]): string[] {
  let index = 0;
  while (args[index]?.startsWith("-")) index += args[index] === "--project" ? 2 : 1;
  let verb = index + 1;
  while (/^--(?:json$|project(?:=|$))/.test(args[verb] ?? "")) verb += args[verb] === "--project" ? 2 : 1;
  const rest = [...args.slice(index, index + 1), ...args.slice(verb)];
  return rest.toSpliced(optionsIn(rest).length, 0, ...args.slice(0, index), ...args.slice(index + 1, verb));
}

const firstWordIn = (args: readonly string[]): string | undefined =>
  args.find((arg, index) => !arg.startsWith("-") && args[index - 1] !== "--project");

/** A noun takes a mistyped verb for its operand, and would then complain of what follows. */
function inputOf(command: Command, args: readonly string[]): Input {
  try {
    return parseInput(command, args);
  } catch (error) {
    const word = firstWordIn(args);
    const near = word === undefined ? "" : didYouMean(word, [...verbsOf(command.name, COMMANDS).keys()]);
    throw near === "" ? error : new UsageError(`\`${command.name}\` has no verb "${word}".${near}`);
  }
}

function missingVerb(noun: string, verbs: readonly string[], word: string | undefined): UsageError {
  const choices = ` Use ${verbs.length > 1 ? "one of " : ""}${verbs.join(", ")}.`;
  return new UsageError(
    word === undefined
      ? `\`${noun}\` needs a verb.${choices}`
      : `\`${noun}\` has no verb "${word}".${didYouMean(word, verbs) || choices}`,
  );
}

/** History outlives its project, so the folder may be gone. A mistyped one must not pass for a quiet project. */
function warnIfAbsent(project: string | undefined): void {
  if (project !== undefined && !existsSync(project))
    warn([`There is no folder ${project}. Unless that project was moved or deleted, check the path.`]);
}

async function run(args: readonly string[]): Promise<Outcome> {
  const asksHelp = args[0] === "help" || optionsIn(args).some((arg) => arg === "--help" || arg === "-h");
  const words = args[0] === "help" ? args.slice(1) : args;
  const command = commandIn(words);
  if (command && asksHelp) return say(commandHelp(command, verbsOf(command.name, COMMANDS)));
  if (command) {
    const input = inputOf(command, words.slice(command.name.split(" ").length));
    // A team's project can be given by its name.
    if (!input.has("everyone")) warnIfAbsent(input.value("project"));
    return (await command.load())(input);
  }
  if (words.includes("--version") || words.includes("-v")) return say([VERSION], { version: VERSION });
  const [noun = "--json"] = words;
  const verbs = verbsOf(noun, COMMANDS);
  if (asksHelp || noun === "--json") return say(verbs.size > 0 ? nounHelp(noun, verbs) : overallHelp(COMMANDS));
  if (verbs.size > 0) throw missingVerb(noun, [...verbs.keys()], firstWordIn(words.slice(1)));
  const nouns = COMMANDS.map(({ name }) => name.split(" ")[0] ?? name);
  throw new UsageError(`Unknown command "${noun}".${didYouMean(noun, nouns)}`);
}

/** The command, or failing that the noun, whose help says how it is used. */
function topicOf(args: readonly string[]): string | undefined {
  const [noun = ""] = args;
  return commandIn(args)?.name ?? (verbsOf(noun, COMMANDS).size > 0 ? noun : undefined);
}

/** An error may repeat an argument, and a URL in the wrong place may hold a password. */
const withoutCredentials = (text: string, args: readonly string[]): string =>
  args
    .flatMap((arg) => /:\/\/.*@|[?&]password=.*/s.exec(arg) ?? [])
    .reduce((rest, secret) => rest.replaceAll(secret, secret.startsWith(":") ? "://…@" : "…"), text);

/** Gives the exit status: 0 done, 1 failed or refused, 2 wrong usage. */
export async function main(argv: readonly string[]): Promise<number> {
  const args = commandFirst(argv);
  const asJson = optionsIn(args).includes("--json");
  // A reader such as `head` may leave early, which is no failure.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    print(process.stderr, [`error: Cannot write the output: ${error.message}.`]);
    process.exitCode = 1;
  });
  try {
    const outcome = await run(args);
    if (asJson) printJson(outcome.json);
    else print(process.stdout, outcome.text(screenOf(process.stdout, process.env)));
    printWarnings(outcome.warnings ?? []);
    return outcome.failed ? 1 : 0;
  } catch (error) {
    const message = withoutCredentials(error instanceof Error ? error.message : String(error), argv);
    const isUsage = error instanceof UsageError;
    const lines = `error: ${message}`.split("\n").map(printable);
    if (isUsage) lines.push(`See \`${["escouade", topicOf(args), "--help"].filter(Boolean).join(" ")}\`.`);
    if (process.env.ESCOUADE_DEBUG && error instanceof Error) lines.push(withoutCredentials(error.stack ?? "", argv));
    print(process.stderr, lines);
    if (asJson) printJson({ error: message });
    return isUsage ? 2 : 1;
  }
}
