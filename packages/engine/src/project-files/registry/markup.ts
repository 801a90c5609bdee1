// The Markdown that the registry is written in. Whatever text is put through it stays text.
import { printable } from "../../base/text/printable.ts";

/** Joins a text's lines, so that it cannot start a line of its own. */
export const oneLine = (text: string): string => printable(text).replace(/\s+/g, " ").trim();

/** Like `oneLine`, and the text also cannot open a tag, or a comment that would hide what follows. */
export const prose = (text: string): string => oneLine(text).replace(/\\(?=[!-/:-@[-`{-~]|$)|<(?=[a-z/!?])/gi, "\\$&");

/** Like `prose`, and the text also cannot end the cell or the emphasis that it is in. */
export const inline = (text: string): string => prose(text).replace(/[`*|]/g, "\\$&");

export function code(text: string): string {
  const line = printable(text).trim();
  const longest = (line.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const fence = "`".repeat(longest + 1);
  const padding = longest > 0 ? " " : "";
  return fence + padding + line + padding + fence;
}

export const codes = (texts: readonly string[], otherwise: string): string => texts.map(code).join(", ") || otherwise;

/** Keeps a text's lines, escaped so that none can be taken for a heading, an item or a rule. */
export const paragraphs = (text: string): string[] =>
  text
    .trim()
    .split(/\r\n?|\n/)
    .map((line) => prose(line).replace(/^[#>+=~_*|-]|^`(?=``)|[.)](?<=^\d+.)(?= )/, "\\$&"));

export function table(columns: readonly string[], rows: readonly (readonly string[])[]): string[] {
  const row = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;
  return [row(columns), row(columns.map(() => "---")), ...rows.map((cells) => row(cells.map(inline)))];
}

export const section = (heading: string, lines: readonly string[]): string[] =>
  lines.length > 0 ? ["", `## ${heading}`, "", ...lines] : ["", `## ${heading}`];

export const page = (title: string, lines: readonly string[]): string => `${[`# ${title}`, ...lines].join("\n")}\n`;
