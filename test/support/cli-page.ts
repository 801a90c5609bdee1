// Makes docs/reference/cli.md from the commands' own help. `npm run docs` writes it.
import { COMMANDS } from "../../packages/cli/src/commands.ts";
import { COMMON_FLAGS } from "../../packages/cli/src/shell/arguments/command.ts";
import { byTask, nounOf } from "../../packages/cli/src/shell/arguments/help.ts";
import { wrap } from "../../packages/cli/src/shell/terminal/text.ts";

/** Markdown would take `<slug>` for a tag and `**` for emphasis, so both are escaped outside backticks. */
const escaped = (text) => text.replace(/`[^`]*`|[<*]/g, (match) => (match.length === 1 ? `\\${match}` : match));

const paragraph = (text) => wrap(text, 120).join("\n");

const optionList = (flags) =>
  flags.map(([name, { value, help }]) => `- \`--${name}${value ? ` ${value}` : ""}\`: ${escaped(help)}`).join("\n");

/** The page has room only for the details that explain a placeholder, such as TARGET, and says each sentence once. */
function notesOf({ operands, details = [], flags }, said) {
  const placeholders = [...operands, ...Object.values(flags).map(({ value }) => value)].join().match(/[A-Z]{3,}/g);
  const text = details.join(" ");
  if (!placeholders?.some((name) => text.includes(name))) return [];
  const notes = text.split(/(?<=\.) /).filter((sentence) => !said.has(sentence));
  for (const sentence of notes) said.add(sentence);
  return notes;
}

/** `described` holds each option's latest description, so that the page does not repeat it. */
function entryOf(command, described, said) {
  const { name, operands, summary, flags } = command;
  const isRepeated = ([flag, { help }]) => described.get(flag) === help;
  const repeated = Object.entries(flags).filter(isRepeated);
  const fresh = Object.entries(flags).filter((flag) => !isRepeated(flag));
  for (const [flag, { help }] of fresh) described.set(flag, help);
  const takes = repeated.length > 0 ? [`Takes ${repeated.map(([flag]) => `\`--${flag}\``).join(", ")}.`] : [];
  const text = escaped([`${summary}.`, ...notesOf(command, said), ...takes].join(" "));
  return [paragraph(`**\`${[name, ...operands].join(" ")}\`**: ${text}`), optionList(fresh)].filter(Boolean);
}

function sectionOf({ title, commands }) {
  const [described, said] = [new Map(), new Set()];
  return [
    `## ${title}`,
    ...[...new Set(commands.map(nounOf))].flatMap((noun) => [
      `### ${noun}`,
      ...commands.filter((one) => nounOf(one) === noun).flatMap((command) => entryOf(command, described, said)),
    ]),
  ];
}

const OPENING = `# Commands

\`npm run docs\` generates this page from \`escouade COMMAND --help\`, which often says more.

An operand in brackets is optional, and one with \`…\` may be repeated. Options after "Takes" mean what they did
when last described. Every command also takes these:

${optionList(Object.entries(COMMON_FLAGS))}

The exit code is 0 on success, 1 on a failure or a refusal, and 2 on wrong usage. Warnings and errors go to standard
error. With \`--json\`, an error also prints \`{ "error": MESSAGE }\` on standard output.`;

export const cliPage = () => `${[OPENING, ...byTask(COMMANDS).flatMap(sectionOf)].join("\n\n")}\n`;
