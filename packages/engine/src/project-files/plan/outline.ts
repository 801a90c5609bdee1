// The headings, fences and tables of a Markdown text. A CommonMark parser will not do: plans quote a fence inside
// another of the same length, after which such a parser takes prose for code and code for prose.

export interface Fence {
  readonly info: string;
  /** The content, without the fence's own indentation. */
  readonly body: string;
  /** `line` opens the fence and `end` closes it. Lines count from 0. */
  readonly line: number;
  readonly end: number;
}

export interface Heading {
  readonly line: number;
  readonly depth: number;
  readonly text: string;
}

export interface Outline {
  readonly lines: readonly string[];
  /** The same lines, with those inside fences left empty. */
  readonly prose: readonly string[];
  readonly headings: readonly Heading[];
  readonly fences: readonly Fence[];
  /** The marks of a fence that is never closed, and so is read as text. */
  readonly unclosed: string | undefined;
}

interface FenceMark {
  readonly line: number;
  readonly indent: number;
  readonly signs: string;
  readonly info: string;
}

export interface TableRow {
  readonly line: number;
  /** The cells by their column's name in lower case. Each has its text as written, and its offset in the line. */
  readonly cells: ReadonlyMap<string, { readonly text: string; readonly at: number }>;
}

/** A fence that is never closed may hide another. */
const MAX_STRAY_ROUNDS = 4;

function marksIn(lines: readonly string[]): FenceMark[] {
  return lines.flatMap((text, line) => {
    const [, indent = "", signs, info = ""] = /^([ \t]*)(`{3,}(?!`)|~{3,}(?!~))([^`]*)$/.exec(text) ?? [];
    return signs ? [{ line, indent: indent.length, signs, info: info.trim() }] : [];
  });
}

function pairMarks(marks: readonly FenceMark[], nests: boolean) {
  const open: FenceMark[] = [];
  const pairs: [FenceMark, number][] = [];
  for (const mark of marks) {
    const last = open.at(-1);
    if (last && (!mark.signs.startsWith(last.signs) || mark.indent > last.indent + 3)) continue;
    if (last && !mark.info) {
      while ((pairs.at(-1)?.[0].line ?? -1) > last.line) pairs.pop();
      pairs.push([last, mark.line]);
      open.pop();
    } else if (!last || nests) open.push(mark);
  }
  return { pairs, open };
}

function fencesAmong(marks: readonly FenceMark[]) {
  const nested = pairMarks(marks, true);
  const flat = pairMarks(marks, false);
  const first = nested.open.length > 0 && flat.open.length === 0 ? flat : nested;
  let { pairs, open } = first;
  let rest = marks;
  for (let round = 0; open.length > 0 && round < MAX_STRAY_ROUNDS; round++) {
    const stray = new Set(open);
    rest = rest.filter((mark) => !stray.has(mark));
    ({ pairs, open } = pairMarks(rest, true));
  }
  return { pairs, unclosed: first.open.at(-1)?.signs };
}

export function outlineOf(text: string): Outline {
  const lines = text.split("\n");
  const { pairs, unclosed } = fencesAmong(marksIn(lines));
  const prose = [...lines];
  const fences = pairs.map(([{ line, indent, info }, end]) => {
    prose.fill("", line, end + 1);
    const margin = new RegExp(`^[ \\t]{0,${indent}}`);
    const body = lines.slice(line + 1, end).map((one) => `${one.replace(margin, "")}\n`);
    return { info, line, end, body: body.join("") };
  });
  const lastClose = prose.findLastIndex((one) => one.includes("-->"));
  let isComment = false;
  const headings = prose.flatMap((one, line) => {
    isComment = (isComment || one.startsWith("<!--")) && !one.includes("-->") && line < lastClose;
    const [, signs, words = ""] = (isComment ? null : /^ {0,3}(#{1,6})[ \t](.*)/.exec(one)) ?? [];
    const title = words.slice(0, 500).replace(/\*\*|\s#+\s*$/g, "");
    return signs ? { line, depth: signs.length, text: title.trim() } : [];
  });
  return { lines, prose, headings, fences, unclosed };
}

function cellsIn(line: string): { text: string; at: number }[] {
  let at = 0;
  const cells = line.split(/(?<!\\)\|/).map((text) => {
    const cell = { text, at };
    at += text.length + 1;
    return cell;
  });
  return line.trimStart().startsWith("|") ? cells.slice(1) : cells;
}

/** The rows of every table from one line up to another, in a fence or not. */
export function rowsIn(lines: readonly string[], from: number, to: number): TableRow[] {
  const rows: TableRow[] = [];
  let columns: string[] | undefined;
  for (let line = from; line < to; line++) {
    const text = lines[line] ?? "";
    if (!text.includes("|")) columns = text.trim() ? undefined : columns;
    else if (/^[\s|:-]+$/.test(text)) continue;
    else if (/^[\s|:]*-[\s|:-]*$/.test(lines[line + 1] ?? "") && lines[line + 1]?.includes("|"))
      columns = cellsIn(text).map((cell) => cell.text.replace(/[*`]/g, "").trim().toLowerCase());
    else if (columns) {
      const names = columns;
      rows.push({ line, cells: new Map(cellsIn(text).map((cell, index) => [names[index] ?? "", cell])) });
    }
  }
  return rows;
}
