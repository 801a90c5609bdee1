import { withCommas } from "@escouade/engine/core";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

const MORE_ROWS = 200;

export interface Column<Row> {
  readonly title: string;
  readonly cell: (row: Row, index: number) => ComponentChildren;
  /** A `picture` repeats a figure, so it has no visible title and a narrow window drops it. `wide` takes the slack. */
  readonly is?: "figure" | "picture" | "wide" | "acts";
}

/** The first items of a long list, and the button that shows more. */
export function useFirst<Item>(items: readonly Item[], count: number): [readonly Item[], ComponentChildren] {
  const [shown, setShown] = useState(count);
  const left = items.length - shown;
  return [
    items.slice(0, shown),
    left > 0 && (
      <button type="button" class="more" onClick={() => setShown(shown + MORE_ROWS)}>
        Show {left > MORE_ROWS ? `${MORE_ROWS} of ` : ""}
        {withCommas(String(left))} more
      </button>
    ),
  ];
}

interface TableProps<Row> {
  readonly name: string;
  readonly rows: readonly Row[];
  readonly columns: readonly (Column<Row> | false)[];
  /** Needed where rows can change places, so that the focus goes with them. */
  readonly keyOf?: (row: Row) => string;
  readonly first?: number;
}

export function Table<Row>({ name, rows, columns, keyOf, first = 20 }: TableProps<Row>) {
  const [shown, more] = useFirst(rows, first);
  const kept = columns.filter((column) => column !== false);
  return (
    <>
      <div class="scrolls" tabIndex={0} role="group" aria-label={name}>
        <table>
          <thead>
            <tr>
              {kept.map(({ title, is }) => (
                <th scope="col" class={is}>
                  <span class={is === "picture" || is === "acts" ? "unseen" : undefined}>{title}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row, index) => (
              <tr key={keyOf?.(row) ?? index}>
                {kept.map(({ cell, is }) => (
                  <td class={is}>{cell(row, index)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {more}
    </>
  );
}
