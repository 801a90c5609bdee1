// What history suggests, each with the command that would apply it.
import { plural, printable } from "@escouade/engine/core";
import type { Survey } from "@escouade/engine/runtime";
import type { Screen } from "../../../shell/terminal/screen.ts";
import { widthOf } from "../../../shell/terminal/text.ts";
import type { Section } from "../../../shell/views/setting.ts";
import { hanging } from "./lines.ts";

export type Proposal = Survey["proposals"][number] & {
  /** The arguments of `escouade` that apply the proposal. `command` is the same as a line for a shell. */
  readonly args: readonly string[];
  readonly command: string;
};

const quoted = (word: string): string =>
  /^[\p{L}\p{N}_.,:/-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

export function withCommands({ proposals, workflows }: Survey, project: string | undefined): Proposal[] {
  const flag = (name: string, value: string | undefined): string[] =>
    value === undefined ? [] : value.startsWith("-") ? [`--${name}=${value}`] : [`--${name}`, value];
  const handleOf = (id: string): string | undefined => {
    const name = workflows.find((workflow) => workflow.id === id)?.name;
    const namesakes = workflows.filter((workflow) => workflow.name.toLowerCase() === name?.toLowerCase());
    return workflows.length === 1 ? undefined : namesakes.length === 1 ? name : id;
  };
  return proposals.map((proposal) => {
    const isLink = proposal.kind === "link";
    const operands = isLink ? [proposal.from, proposal.to] : [proposal.doors.join(",")];
    const flags = [...flag("workflow", isLink ? handleOf(proposal.workflow) : undefined), ...flag("project", project)];
    const rest = operands.some((word) => word.startsWith("-"))
      ? [...flags, "--", ...operands]
      : [...operands, ...flags];
    const args = ["workflows", proposal.kind, ...rest];
    return { ...proposal, args, command: ["escouade", ...args.map(quoted)].join(" ") };
  });
}

function reasonOf(proposal: Proposal): string {
  if (proposal.kind === "create") {
    const ways = proposal.ways.map(
      ({ from, to, taken, sessions }) => `${to} followed ${from} ${taken} times in ${plural(sessions, "session")}`,
    );
    return `${ways.join(", and ")}. To make them a workflow:`;
  }
  const { from, to, back, taken, outOf, runs } = proposal;
  return `${from} ${back ? "went back" : "led"} to ${to} ${taken} times out of ${outOf}, in ${plural(runs, "run")}. To declare that ${back ? "return" : "way"}:`;
}

/** Breaks a command only between arguments, so that it can still be pasted. */
function commandLines({ args }: Proposal, screen: Screen): string[] {
  const lines: string[] = [];
  let line = "    escouade";
  for (const word of args.map((arg) => quoted(printable(arg)))) {
    if (widthOf(`${line} ${word} \\`) <= screen.width) line += ` ${word}`;
    else {
      lines.push(`${line} \\`);
      line = `      ${word}`;
    }
  }
  return [...lines, line].map((text) => screen.paint("cyan", text));
}

export function proposalsView(proposals: readonly Proposal[], screen: Screen): Section {
  if (proposals.length === 0) return [];
  return [
    screen.paint("bold", "History suggests"),
    ...proposals.flatMap((proposal) => [
      ...hanging(screen, "  ", reasonOf(proposal)),
      ...commandLines(proposal, screen),
    ]),
  ];
}
