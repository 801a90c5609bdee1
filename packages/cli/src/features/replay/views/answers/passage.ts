// What an answer says, apart from its form, so that the terminal and Markdown say the same.
import { printable } from "@escouade/engine/core";
import type { Screen } from "../../../../shell/terminal/screen.ts";
import { table } from "../../../../shell/terminal/table.ts";
import { wrap } from "../../../../shell/terminal/text.ts";
import type { Section } from "../../../../shell/views/setting.ts";

interface Grid {
  /** A figure's is set to the right, and is never cut. */
  readonly columns: readonly { readonly title: string; readonly isFigure: boolean }[];
  readonly rows: readonly (readonly string[])[];
}

/** A sentence, a table, or a place in a file, which is never broken since it is there to be opened. */
export type Block = string | Grid | { readonly file: string; readonly line?: number; readonly what?: string };

export interface Passage {
  readonly title: string;
  readonly blocks: readonly Block[];
}

type Cells<Row> = Readonly<Record<string, (row: Row) => string>>;

const MAX_ROWS = 20;

export const shortId = (id: string): string => id.slice(0, 8);

export const omitted = (count: number): string[] => (count > 0 ? [`And ${count} more, listed by --json.`] : []);

/** Columns by their titles. `figures` names those that hold numbers. */
export function grid<Row>(rows: readonly Row[], cells: Cells<Row>, figures: readonly string[] = []): Block[] {
  const shown = rows.slice(0, MAX_ROWS);
  const filled = Object.entries(cells).filter(([, text]) => shown.some((row) => text(row) !== ""));
  const columns = filled.map(([title]) => ({ title, isFigure: figures.includes(title) }));
  const laid: Grid = { columns, rows: shown.map((row) => filled.map(([, text]) => text(row))) };
  return rows.length === 0 ? [] : [laid, ...omitted(rows.length - shown.length)];
}

export const isGrid = (block: Block | undefined): block is Grid => typeof block === "object" && "rows" in block;

export function passageView({ title, blocks }: Passage, screen: Screen, shorten: (file: string) => string): Section {
  const linesOf = (block: Block): string[] => {
    if (typeof block === "string") return wrap(block, screen.width);
    if (!isGrid(block)) {
      const place = printable(`${shorten(block.file)}${block.line === undefined ? "" : `:${block.line}`}`);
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
