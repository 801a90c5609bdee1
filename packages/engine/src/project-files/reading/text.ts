// Small helpers for the texts of a project's files.

export interface NumberedLine {
  /** Lines count from 1. */
  readonly line: number;
  readonly text: string;
}

export const numbered = (lines: readonly string[]): NumberedLine[] =>
  lines.map((text, index) => ({ line: index + 1, text }));

/** Cuts a text to a length that counts its `ending`, and never inside a character. */
export const truncated = (text: string, length: number, ending = "…"): string =>
  text.length <= length ? text : text.slice(0, length - ending.length).replace(/[\ud800-\udbff]$/, "") + ending;
