// Measures and fits text by the columns that it takes. All that is shown passes through `printable` here.
import { printable } from "@escouade/engine/core";
import { eastAsianWidth } from "get-east-asian-width";

const ZERO_WIDTH = /[\p{Mn}\p{Me}\p{Cf}]/u;

function columnsOf(character: string): number {
  const code = character.codePointAt(0) ?? 0;
  // The emoji selector widens the character before it.
  if (code < 0x300 || code === 0xfe0f) return 1;
  return ZERO_WIDTH.test(character) ? 0 : eastAsianWidth(code);
}

export function widthOf(text: string): number {
  let width = 0;
  for (const character of text) width += columnsOf(character);
  return width;
}

function headOf(text: string, width: number): string {
  let head = "";
  let used = 0;
  for (const character of text) {
    used += columnsOf(character);
    if (used > width) break;
    head += character;
  }
  return head;
}

export function fit(text: string, width: number): string {
  const safe = printable(text);
  return widthOf(safe) <= width ? safe : `${headOf(safe, width - 1).trimEnd()}…`;
}

/** Breaks between words, and inside one only if it is longer than a line. */
export function wrap(text: string, width: number, indent = ""): string[] {
  const lines: string[] = [];
  let line = "";
  for (const word of printable(text).split(" ")) {
    if (line !== "" && widthOf(`${line} ${word}`) > width) {
      lines.push(line);
      line = indent + word;
    } else line = line === "" ? word : `${line} ${word}`;
    while (widthOf(line) > width) {
      const head = headOf(line, width);
      lines.push(head);
      line = indent + line.slice(head.length);
    }
  }
  return [...lines, line];
}
