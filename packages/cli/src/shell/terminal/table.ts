import { printable } from "@escouade/engine/core";
import type { Screen, Style } from "./screen.ts";
import { fit, widthOf, wrap } from "./text.ts";

const GAP = "  ";
const MIN_WIDTH = 8;

export interface Column<Row> {
  readonly title?: string;
  readonly align?: "right";
  /** The column's text may be cut when the table is too wide. The widest such column gives way first. */
  readonly shrinks?: boolean;
  /** What does not fit goes on to a second line, and is cut only there. */
  readonly wraps?: boolean;
  text(row: Row, index: number): string;
  style?(row: Row): Style | undefined;
}

/** A column of numbers. */
export const figure = <Row>(title: string, text: (row: Row) => string): Column<Row> => ({
  title,
  align: "right",
  text,
});

function inTwo(text: string, width: number): [first: string, second: string] {
  if (widthOf(text) <= width) return [text, ""];
  const [head = ""] = wrap(text, width);
  // A branch or a file has no spaces to break at.
  const first = text.startsWith(`${head} `) ? head : (/^.{8,}[-/_]/.exec(head)?.[0] ?? head);
  return [first, `  ${text.slice(text.indexOf(first) + first.length).trimStart()}`];
}

/** A column with nothing in it is left out. */
export function table<Row>(screen: Screen, rows: readonly Row[], columns: readonly Column<NoInfer<Row>>[]): string[] {
  const laid = columns
    .map((column) => ({ column, texts: rows.map((row, index) => printable(column.text(row, index))) }))
    .filter(({ texts }) => texts.some((text) => text !== ""))
    .map(({ column, texts }) => ({
      column,
      texts,
      width: texts.reduce((max, text) => Math.max(max, widthOf(text)), widthOf(column.title ?? "")),
    }));

  const needed = laid.reduce((sum, { width }) => sum + width + GAP.length, -GAP.length);
  for (let excess = needed - screen.width; excess > 0; excess--) {
    const [widest] = laid
      .filter(({ column, width }) => column.shrinks && width > MIN_WIDTH)
      .sort((a, b) => b.width - a.width);
    if (!widest) break;
    widest.width--;
  }

  const line = (cellOf: (cell: (typeof laid)[number]) => readonly [string, Style | undefined]): string =>
    laid
      .map((cell) => {
        const [whole, style] = cellOf(cell);
        const text = fit(whole, cell.width);
        const padding = " ".repeat(Math.max(0, cell.width - widthOf(text)));
        return cell.column.align === "right"
          ? padding + screen.paint(style, text)
          : screen.paint(style, text) + padding;
      })
      .join(GAP)
      .trimEnd();
  const header = line(({ column }) => [column.title ?? "", "dim"]);
  return [
    ...(header === "" ? [] : [header]),
    ...rows.flatMap((row, index) => {
      const [first = "", second = ""] = [0, 1].map((part) =>
        line(({ column, texts, width }) => {
          const text = texts[index] ?? "";
          return [(column.wraps ? inTwo(text, width) : [text])[part] ?? "", column.style?.(row)];
        }),
      );
      return second === "" ? [first] : [first, second];
    }),
  ];
}
