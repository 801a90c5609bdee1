// Reads `roster.md`, whatever the order of its columns and the marks around its cells.
import { contentLinesOf, type UnreadLine } from "./lines.ts";

/** Each status, with the words that people write for it. */
const STATUSES = {
  active: ["active", "live", "running", "working"],
  idle: ["idle", "completed", "done", "finished"],
  stalled: ["stalled"],
  retired: ["retired"],
  stopped: ["stopped"],
};
type RosterStatus = keyof typeof STATUSES;

export interface RosterRow {
  /** Lines count from 1. */
  readonly line: number;
  readonly id: string;
  readonly name: string;
  /** The charter's version, read from the charter's path or else from the codename's cell. */
  readonly version: number | null;
  readonly predecessor: string | null;
  readonly archetype: string | null;
  readonly model: string | null;
  readonly charter: string | null;
  /** Null if the cell begins with no known word. `note` is the rest of the cell. */
  readonly status: RosterStatus | null;
  readonly note: string | null;
}

/** The columns are listed in the order that a table with no header has. */
const COLUMNS = {
  id: /^(?:agent[ _-]?)?id$/i,
  name: /^(?:code[ _-]?)?name$|^teammate$/i,
  archetype: /^(?:archetype|role)$/i,
  model: /^model\b/i,
  charter: /^charter\b/i,
  status: /^(?:status|state)$/i,
};
type Column = keyof typeof COLUMNS;

const cellsOf = (line: string): string[] =>
  line
    .trim()
    .replace(/^\||(?<!\\)\|$/g, "")
    .split(/(?<!\\)\|/)
    .map((cell) => cell.replace(/\\([\\`*|<])|[`*]|~~/g, "$1").trim());

function statusIn(cell: string): Pick<RosterRow, "status" | "note"> {
  const [, first = "", rest = ""] = /^\P{L}*(\p{L}+)[\s,:;·–—-]*(.*)$/su.exec(cell) ?? [];
  const word = first.toLowerCase();
  const status = (Object.keys(STATUSES) as RosterStatus[]).find((known) => STATUSES[known].includes(word)) ?? null;
  return { status, note: (status ? rest : cell) || null };
}

function rowOf(line: number, cellOf: (column: Column) => string | null): RosterRow | undefined {
  const id = cellOf("id");
  const codename = cellOf("name") ?? "";
  const charter = cellOf("charter");
  const [, name, rest = ""] = /^([^\s(,]+)(.*)$/s.exec(codename) ?? [];
  if (!id || !name) return undefined;
  const version = (/-v(\d+)(?:\.md)?\)?$/i.exec(charter ?? "") ?? /\bv(\d+)\b/i.exec(rest))?.[1];
  return {
    line,
    id,
    name,
    version: version === undefined ? null : Number(version),
    predecessor: /(?:successor (?:of|to)|succeeds|replaces) ([^\s,;)]+)/i.exec(rest)?.[1] ?? null,
    archetype: cellOf("archetype"),
    model: cellOf("model"),
    charter,
    ...statusIn(cellOf("status") ?? ""),
  };
}

export function readRoster(text: string) {
  const names = Object.keys(COLUMNS) as Column[];
  const rows: RosterRow[] = [];
  const unread: UnreadLine[] = [];
  let columns: (Column | undefined)[] = names;
  for (const { line, text: written } of contentLinesOf(text).filter((one) => !/^[\s|:–—-]+$/.test(one.text))) {
    const cells = cellsOf(written);
    const header = cells.map((cell) => names.find((name) => COLUMNS[name].test(cell)));
    const row = rowOf(line, (column) => cells[columns.indexOf(column)]?.replace(/^[–—-]+$/, "") || null);
    if (header.includes("id") && header.includes("name")) columns = header;
    else if (row) rows.push(row);
    else unread.push({ line, text: written.trim() });
  }
  return { mission: /^# +Roster *[:–—-]+ *(\S.*)$/im.exec(text)?.[1]?.trim() ?? null, rows, unread };
}
