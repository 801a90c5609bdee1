// Chooses the lines that fit in a prompt. Those that name another command go first, and every file gets its turn.
import { groupBy, sortedBy } from "../../../base/collections.ts";
import { maskSecrets } from "../../../base/text/secrets.ts";
import { hasWords, type Page, type Shelf } from "./library.ts";

/** A line that more files than this repeat is boilerplate. */
const MAX_COPIES = 4;
const OPENING_LINES = 6;
const CLOSING_LINES = 12;
const LIMIT = /\b(?:max|at most|up to|retr|attempt|iteration|round|cycle|times\b)/i;
const HEADING = /^#{1,3} /;

interface Line {
  readonly page: Page;
  readonly number: number;
  readonly shown: string;
  /** The lower, the more it tells of a workflow. */
  readonly tier: number;
}

function linesOf(shelf: Shelf, page: Page, isBoilerplate: (line: string) => boolean): Line[] {
  const { lines, owners } = page;
  const names = shelf.namedIn(page).map((doors) => [...doors].some((door) => !owners.includes(door)));
  const leads = (index: number): boolean => names[index] === true && !isBoilerplate(lines[index] ?? "");
  const tierOf = (line: string, index: number): number => {
    if (leads(index)) return 0;
    if (isBoilerplate(line)) return names[index] ? 3 : 5;
    if (shelf.subagents.namedIn(line).length > 0 || (/\d/.test(line) && LIMIT.test(line))) return 1;
    if (leads(index - 1) || leads(index + 1) || leads(index + 2)) return 2;
    return HEADING.test(line) || index < OPENING_LINES || index >= lines.length - CLOSING_LINES ? 3 : 4;
  };
  return lines.flatMap((line, index) =>
    hasWords(line) ? { page, number: index + 1, shown: `${index + 1}: ${line.trim()}`, tier: tierOf(line, index) } : [],
  );
}

const headOf = ({ text, owners }: Page): string =>
  `=== ${text.shownPath} (${owners.length > 0 ? `instructions of ${owners.join(", ")}` : "a guide"})`;

export interface Extracts {
  readonly text: string;
  readonly files: readonly string[];
  readonly shown: number;
  readonly total: number;
}

export function extractsOf(shelves: readonly Shelf[], maxBytes: number): Extracts {
  const all = shelves.flatMap((shelf) => {
    const pages = [...shelf.pages.values()];
    const copies = groupBy(
      pages.flatMap(({ lines }) => [...new Set(lines)]),
      (line) => line,
    );
    return pages.map((page) => linesOf(shelf, page, (line) => (copies.get(line)?.length ?? 0) > MAX_COPIES));
  });
  // Next steps are mostly given at the end of a file, so its turns start there.
  const queue = all
    .flatMap((lines) => [...groupBy(lines.toReversed(), ({ tier }) => tier).values()])
    .flatMap((lines) => lines.map((line, turn) => ({ line, turn })));
  const chosen = new Set<Line>();
  const opened = new Set<Page>();
  let bytes = 0;
  for (const { line } of sortedBy(queue, ({ line: { tier }, turn }) => [tier, turn])) {
    bytes += Buffer.byteLength(opened.has(line.page) ? line.shown : `${headOf(line.page)}\n\n${line.shown}`) + 1;
    if (bytes > maxBytes) break;
    chosen.add(line);
    opened.add(line.page);
  }
  const byPage = groupBy(
    all.flat().filter((line) => chosen.has(line)),
    ({ page }) => page,
  );
  const parts = Array.from(byPage, ([page, lines]) =>
    [headOf(page), ...lines.map(({ shown }) => maskSecrets(shown))].join("\n"),
  );
  const files = Array.from(byPage.keys(), ({ text }) => text.shownPath);
  return { text: parts.join("\n\n"), files, shown: chosen.size, total: queue.length };
}
