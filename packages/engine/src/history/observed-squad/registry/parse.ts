// Parses a hand-kept registry's files, with a warning for whatever cannot be understood.

import { sortedBy } from "../../../base/collections.ts";
import { excerpt } from "../../../base/text/excerpt.ts";
import { plural } from "../../../base/text/plural.ts";
import { isStandIn, standInId } from "../../../domain/squad/stand-ins.ts";
import { LEAD } from "../../../domain/squad/state.ts";
import {
  readMissionMarkdown,
  readTasksMarkdown,
  type WrittenMission,
  type WrittenTask,
} from "../../../project-files/mission/markdown.ts";
import { type LogLine, readLine, readLines, type UnreadLine } from "../../../project-files/registry/lines.ts";
import { type RosterRow, readRoster } from "../../../project-files/registry/roster-table.ts";
import type { Evidence } from "../../../projections/squad/findings.ts";
import { mentions, wordsIn } from "./phrases.ts";
import { INBOX, LOG, type LogEntry, type LogFile, TALLY, timelineOf } from "./timeline.ts";

export const MISSION = "mission.md";
export const ROSTER = "roster.md";
export const TASKS = "tasks.md";
export const REPORT = "AAR.md";
export const CHARTER = /^charters\/(.+?)(?:[-_ .]v(\d+))?\.md$/i;

const MAX_LISTED = 20;
/** Lines are cut at this length. What a line has to say comes before any output that was pasted into it. */
const MAX_TEXT = 2000;
const LEADS = new Set([LEAD, "main", "person", "user", "human"]);
/** What a missing file keeps from being judged. */
const LOSSES = {
  [MISSION]: "the exit criteria are unknown",
  [ROSTER]: "the agents' ids are unknown",
  [TASKS]: "the tasks are unknown",
  [TALLY]: "messages to peers are not counted",
  [INBOX]: "messages to the lead are not counted",
  [LOG]: "strikes and the times of rotations are unknown",
};

export interface RegistryTexts {
  readonly folder: string;
  readonly project: string | null;
  readonly isArchived: boolean;
  /** Each file's text, by its path from the folder. Null if it could not be read, which already has a warning. */
  readonly files: ReadonlyMap<string, string | null>;
  pathOf(file: string): string;
}

export class ParsedRegistry {
  readonly warnings: string[] = [];
  readonly mission: WrittenMission;
  readonly name: string | null;
  readonly tasks: readonly WrittenTask[];
  /** The roster, plus a stand-in row for each agent that only the other files show. Names are in lower case. */
  readonly roster: readonly RosterRow[];
  readonly timeline: readonly LogEntry[];
  /** The timeline's entries from the lead's log. */
  readonly log: readonly LogEntry[];
  readonly registry: RegistryTexts;

  constructor(registry: RegistryTexts) {
    this.registry = registry;
    for (const [file, loss] of Object.entries(LOSSES))
      if (!registry.files.has(file)) this.warnings.push(`${registry.pathOf(file)} is missing, so ${loss}.`);
    const tasks = readTasksMarkdown(this.textOf(TASKS));
    const roster = readRoster(this.textOf(ROSTER));
    this.mission = readMissionMarkdown(this.textOf(MISSION));
    this.name = this.mission.name ?? roster.mission;
    this.tasks = tasks.tasks.map((task) => ({ ...task, owner: task.owner?.toLowerCase() ?? null }));
    this.#list(MISSION, this.mission.unread);
    this.#list(TASKS, tasks.unread);
    this.#list(ROSTER, roster.unread);

    const rows = this.#distinct(roster.rows);
    if (rows.length === 0) rows.push(...this.#rowsByCharter());
    const logFiles = [TALLY, INBOX, LOG].map((file) => this.#readLogFile(file, rows));
    this.roster = [...rows, ...this.#strangersIn(logFiles, rows)];
    this.timeline = timelineOf([...logFiles, ...rows.flatMap(retirementIn)]);
    this.log = this.timeline.filter(({ file }) => file === LOG);
  }

  textOf(file: string): string {
    return this.registry.files.get(file) ?? "";
  }

  evidence(file: string, line: number): Evidence {
    return { file: this.registry.pathOf(file), line };
  }

  warn(file: string, line: number, problem: string): void {
    this.warnings.push(`${this.registry.pathOf(file)}:${line}: ${problem}`);
  }

  #list(file: string, unread: readonly UnreadLine[]): void {
    for (const { line, text } of unread.slice(0, MAX_LISTED))
      this.warn(file, line, `not understood, and left out: ${excerpt(text) ?? "(nothing printable)"}`);
    const next = unread[MAX_LISTED];
    if (next)
      this.warn(file, next.line, `${plural(unread.length - MAX_LISTED, "more line")} not understood, from here on.`);
  }

  /** Of two rows with one id, the later is the newer. */
  #distinct(rows: readonly RosterRow[]): RosterRow[] {
    const byId = new Map<string, RosterRow>();
    for (const row of rows) {
      const name = row.name.toLowerCase().replace(/-v\d+$/, "");
      const hasId = /^[\w@.:-]*\w$/.test(row.id) && !/^(?:tbd|pending|none|unknown)$/i.test(row.id);
      const id = hasId ? row.id : standInId(name, row.line);
      if (row.status === null)
        this.warn(ROSTER, row.line, `the status of ${name} is not understood, and is taken as active.`);
      if (name !== LEAD) byId.set(id, { ...row, id, name });
    }
    return [...byId.values()];
  }

  #rowsByCharter(): RosterRow[] {
    const rows = [...this.registry.files.keys()].flatMap((file) => {
      const [, name, version = "1"] = CHARTER.exec(file) ?? [];
      return name === undefined ? [] : { ...standInRow(name.toLowerCase(), Number(version)), charter: file };
    });
    const isSuperseded = (row: RosterRow): boolean =>
      rows.some(({ name, version }) => name === row.name && (version ?? 0) > (row.version ?? 0));
    return rows.map((row) => (isSuperseded(row) ? { ...row, status: "retired" } : row));
  }

  #readLogFile(file: string, rows: readonly RosterRow[]): LogFile {
    const { entries, unread } = readLines(this.textOf(file));
    const lines: LogLine[] = [];
    const rest: UnreadLine[] = [];
    // With no time and no known writer, `Note: …` is prose. In the log, `state: …` is the lead's.
    for (const entry of entries)
      if (entry.time !== null || isLead(entry.from) || rowsNamedBy(entry.from, rows)[0] || entry.from === "state")
        lines.push(entry);
      else rest.push({ line: entry.line, text: `${entry.from}: ${entry.text}` });
    for (const { line, text } of unread) {
      const isAboutOne = file === LOG && rows.some(({ name }) => mentions(text, name));
      const signed = isAboutOne ? readLine(text.replace(/^.{0,16}?\d:\d\d\S*\s/, `$&${LEAD} — `)) : undefined;
      if (signed) lines.push({ ...signed, line });
      else rest.push({ line, text });
    }
    this.#list(file, inLineOrder(rest));
    const shortened = lines.map((one) => ({ ...one, text: one.text.slice(0, MAX_TEXT) }));
    return { file, lines: inLineOrder(shortened) };
  }

  #strangersIn(logFiles: readonly LogFile[], rows: readonly RosterRow[]): RosterRow[] {
    const strangers = new Map<string, RosterRow>();
    for (const { file, lines } of logFiles.filter((logFile) => logFile.file !== LOG))
      for (const { from, line } of lines) {
        const name = wordsIn(from)[0]?.word ?? LEAD;
        if (isLead(from) || strangers.has(name) || rowsNamedBy(from, rows)[0]) continue;
        strangers.set(name, standInRow(name, null));
        if (rows.some(({ id }) => !isStandIn(id))) this.warn(file, line, `${from} is not in the roster.`);
      }
    return [...strangers.values()];
  }
}

const inLineOrder = <One extends { readonly line: number }>(all: readonly One[]) => sortedBy(all, ({ line }) => [line]);

export const isLead = (who: string): boolean => LEADS.has(who.toLowerCase());

/** The agents that a sender or a receiver stands for: by its id, by `mason-v1`, or all those of a codename. */
export function rowsNamedBy(who: string, rows: readonly RosterRow[]): RosterRow[] {
  const byId = rows.filter(({ id }) => mentions(who, id));
  const byName = byId.length > 0 ? byId : rows.filter(({ name }) => mentions(who, name));
  const byVersion = byName.filter(({ version }) => version === Number(/\bv(\d+)\b/i.exec(who)?.[1]));
  return byId.length === 0 && byVersion.length > 0 ? byVersion : byName;
}

const standInRow = (name: string, version: number | null): RosterRow => ({
  line: 0,
  id: standInId(name, version ?? 0),
  name,
  version,
  predecessor: null,
  archetype: null,
  model: null,
  charter: null,
  status: "active",
  note: null,
});

/** A status such as `retired 15:40` is a decision with its time. */
function retirementIn({ id, line, status, note }: RosterRow): LogFile[] {
  const time = /^(?:at |\d{4}-\d\d-\d\d[ T])?\(?(\d{1,2}:\d\d)\b/.exec(note ?? "")?.[1];
  const entry = status === "retired" && time ? readLine(`${time} ${LEAD} — ${id} retired`) : undefined;
  return entry ? [{ file: ROSTER, lines: [{ ...entry, line }] }] : [];
}
