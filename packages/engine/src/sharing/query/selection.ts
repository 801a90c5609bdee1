// A window and a project, as SQL. Only numbers are written into a query: the project is always its `$1`.
import { SLOT_MS } from "../../domain/stay/ledger.ts";
import { isAlways, type Window } from "../../domain/stay/window.ts";
import { DAY_MS, DAY_ZERO, FIGURES } from "../database/schema/tables.ts";

/** Further than any day that is stored. */
const FAR = 7e8;

/** The rows of each list, and which amounts are those of its row `r`. */
const LISTS = {
  sessions: ["(SELECT * FROM records WHERE kind = 'session')", "session = r.key"],
  runs: ["runs", "(session, stay) IN (SELECT session, stay FROM stays WHERE run = r.key)"],
  pieces: ["pieces", "session IN (SELECT session FROM parts WHERE piece = r.key) AND piece = r.key"],
} as const;

export class Selection {
  readonly window: Window;
  /** Null for all projects, and empty for the sessions that have none. */
  readonly project: string | null;
  readonly inProject = "($1::text IS NULL OR coalesce(project, '') = $1)";
  readonly #since: string;
  readonly #until: string;

  /** An undefined project stands for all. */
  constructor(window: Window, project?: string | null) {
    this.window = window;
    this.project = project === undefined ? null : (project ?? "");
    this.#since = `'${Number(window.since)}'::float8`;
    this.#until = `'${Number(window.until)}'::float8`;
  }

  /** The amounts that meet a condition, each with only its part inside the window. */
  amounts(condition: string): string {
    const cut = (figure: string): string =>
      `CASE WHEN ends IS NOT NULL THEN greatest(0, least(ends, ${this.#until}) - greatest(ends - coalesce(${figure}, 0), ${this.#since})) END AS ${figure}`;
    const figures = FIGURES.map((name) => (name === "active_ms" || name === "busy_ms" ? cut(name) : name));
    const slot = `CASE WHEN at IS NOT NULL THEN floor(least(coalesce(slot, at), ${this.#until} - 1) / ${SLOT_MS}) * ${SLOT_MS} END`;
    return `SELECT session, stay, label, turn, turn_index, piece, branch, ${slot} AS slot, ${figures} FROM amounts
      WHERE (${condition}) AND ${this.#unlessAlways(`at < ${this.#until} AND (at >= ${this.#since} OR ends > ${this.#since})`)}`;
  }

  /** A condition that an index can answer, and that every amount in the window meets. */
  get onDays(): string {
    const { first, end } = this.#days;
    return `day BETWEEN ${first - 1} AND ${end} OR day IS NULL`;
  }

  /** All that adds up in the window, by label: whole weeks, then whole days, and single amounts only at its edges. */
  get figures(): string {
    const { first, end } = this.#days;
    const inWeeks = `day >= ${Math.ceil(first / 7) * 7} AND day < ${Math.floor(end / 7) * 7}`;
    const before = `day >= ${first} AND day < ${Math.min(end, Math.ceil(first / 7) * 7)}`;
    const after = `day >= ${Math.max(first, Math.floor(end / 7) * 7)} AND day < ${end}`;
    // A stay that began earlier is still one of the window's stays, but none of its returns.
    const carried = FIGURES.map((name) => (name === "stays" || name === "unmetered" ? name : "NULL"));
    return `
      SELECT label, ${FIGURES} FROM sums WHERE days = 7 AND ${inWeeks}
      UNION ALL SELECT label, ${FIGURES} FROM sums WHERE days = 1 AND (${before} OR ${after})
      UNION ALL SELECT label, ${FIGURES} FROM (${this.amounts(`day IN (${first - 1}, ${end}) OR day IS NULL`)}) edges
      UNION ALL SELECT label, ${carried} FROM stays s
        WHERE ${!isAlways(this.window)} AND ended >= ${this.#since} AND (began IS NULL OR began < ${this.#since})
          AND EXISTS (${this.amounts("(session, stay) = (s.session, s.stay)")} OFFSET 0)`;
  }

  /** The sessions, runs or pieces in the window, with their cost inside it as `spent`. */
  listed(table: keyof typeof LISTS): string {
    const [rows, own] = LISTS[table];
    const { isWhole } = this;
    return `
      SELECT *, CASE WHEN ${isWhole} THEN cost_usd ELSE (SELECT sum(cost_usd) FROM (${this.amounts(own)}) own) END AS spent
      FROM ${rows} r WHERE ${this.inProject} AND ${this.#overlaps}
        AND CASE WHEN ${isWhole} THEN true ELSE EXISTS (${this.amounts(own)} OFFSET 0) END`;
  }

  /** The squads and the plans in the window. */
  get teamwork(): string {
    return `SELECT * FROM records WHERE kind <> 'session' AND ${this.inProject} AND ${this.#overlaps}`;
  }

  /** The condition that a row with `began` and `ended` lies wholly inside the window. */
  get isWhole(): string {
    return this.#unlessAlways(`began >= ${this.#since} AND ended < ${this.#until}`);
  }

  /** The condition that an edge of the window falls inside a row. */
  get isCut(): string {
    return `(${this.#overlaps} AND NOT ${this.isWhole})`;
  }

  get #overlaps(): string {
    return this.#unlessAlways(`began < ${this.#until} AND ended >= ${this.#since}`);
  }

  /** The first whole day, and the day after the last. */
  get #days(): { readonly first: number; readonly end: number } {
    const dayOf = (time: number): number => Math.min(FAR, Math.max(-FAR, (time - DAY_ZERO) / DAY_MS));
    return { first: Math.ceil(dayOf(this.window.since)), end: Math.floor(dayOf(this.window.until)) };
  }

  /** A row with no time is in no window, so `ALWAYS` has no condition. */
  #unlessAlways(condition: string): string {
    return isAlways(this.window) ? "true" : `(${condition})`;
  }
}
