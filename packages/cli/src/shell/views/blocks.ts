import { printable } from "@escouade/engine/core";
import type { Screen } from "../terminal/screen.ts";
import { wrap } from "../terminal/text.ts";
import { clock } from "./figures.ts";

export const INDENT = "  ";

/** A command is there to be copied, so it is never broken. */
export function prose(text: string, width: number): string[] {
  const glued = printable(text).replace(/`(?:escouade|git) [^`]*`/g, (command) => command.replaceAll(" ", "\u00a0"));
  return wrap(glued, width, INDENT).map((line) => line.replaceAll("\u00a0", " "));
}

/** Quotes a text behind a bar, so that another's words cannot pass for ours. */
export function quoted(text: string, screen: Screen, most = Number.POSITIVE_INFINITY): string[] {
  const lines = text.trim() === "" ? [] : text.trimEnd().split(/\r?\n/);
  return lines
    .flatMap((line) => wrap(line, screen.width - 2))
    .slice(-most)
    .map((line) => `${screen.paint("dim", "│")} ${line}`);
}

export function section(title: string, screen: Screen, body: (inner: Screen) => readonly string[]): string[] {
  const lines = body({ ...screen, width: screen.width - INDENT.length });
  return lines.length === 0 ? [] : ["", screen.paint("bold", title), ...lines.map((line) => INDENT + line)];
}

export function timed(at: number, text: string, screen: Screen): string[] {
  const time = `${clock(at)} `;
  const lines = wrap(text, screen.width - time.length);
  return lines.map((line, index) => (index === 0 ? screen.paint("dim", time) : " ".repeat(time.length)) + line);
}
