// What a view says, apart from its form, so that the terminal and Markdown say the same.

import { printable } from "@escouade/engine/core";
import type { Screen } from "../../../shell/terminal/screen.ts";
import { type Column, table } from "../../../shell/terminal/table.ts";
import { wrap } from "../../../shell/terminal/text.ts";
import type { Section } from "../../../shell/views/setting.ts";

interface Grid {
  /** A column of figures is set to the right, and is never cut. */
  readonly columns: readonly { readonly title: string; readonly isFigure: boolean }[];
  readonly rows: readonly (readonly string[])[];
}

/** A sentence, a table, or a place in a file, which is never broken since it is there to be opened. */
export type Block = string | Grid | { readonly file: string; readonly line?: number; readonly what?: string };

export interface Passage {
  readonly title: string;
  readonly blocks: readonly Block[];
}

const MAX_ROWS = 20;

export const omitted = (count: number): string[] => (count > 0 ? [`And ${count} more, listed by --json.`] : []);

/** As in a terminal's table, a column with nothing in it is left out. */
export function grid<Row>(rows: readonly Row[], all: readonly Column<NoInfer<Row>>[]): Block[] {
  const shown = rows.slice(0, MAX_ROWS);
  const filled = all.filter(({ text }) => shown.some((row, index) => text(row, index) !== ""));
  const columns = filled.map(({ title = "", align }) => ({ title, isFigure: align === "right" }));
  const laid: Grid = { columns, rows: shown.map((row, index) => filled.map(({ text }) => text(row, index))) };
  return rows.length === 0 ? [] : [laid, ...omitted(rows.length - shown.length)];
}

export const isGrid = (block: Block | undefined): block is Grid => typeof block === "object" && "rows" in block;

export const placeLabel = (file: string, line: number | undefined): string =>
  line === undefined ? file : `${file}:${line}`;

export function passageView({ title, blocks }: Passage, screen: Screen, shorten: (file: string) => string): Section {
  const linesOf = (block: Block): string[] => {
    if (typeof block === "string") return wrap(block, screen.width);
    if (!isGrid(block)) {
      const place = printable(placeLabel(shorten(block.file), block.line));
      const what = block.what === undefined ? [] : wrap(block.what, screen.width - 4).map((line) => `    ${line}`);
      return [screen.paint("dim", block.line === undefined ? place : `  ${place}`), ...what];
    }
    const columns = block.columns.map((column, index) => ({
      title: column.title,
      text: (row: readonly string[]) => row[index] ?? "",
      ...(column.isFigure ? { align: "right" as const } : { shrinks: true, wraps: index === 0 }),
    }));
    return table(screen, block.rows, columns);
  };
  // A table stands apart, unless a file's name heads it.
  const isApart = (block: Block, before: Block | undefined): boolean =>
    isGrid(before) ||
    (isGrid(block) ? typeof before === "string" : typeof block === "object" && block.line === undefined);
  return [
    ...wrap(title, screen.width).map((line) => screen.paint("bold", line)),
    ...blocks.flatMap((block, index) => [...(isApart(block, blocks[index - 1]) ? [""] : []), ...linesOf(block)]),
  ];
}
