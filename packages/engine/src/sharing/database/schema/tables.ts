// The tables of format 1. Instants are epoch milliseconds, as in the journal, and a figure of 0 is stored as null.

/** The columns that are summed. */
export const FIGURES = [
  "requests",
  "input",
  "output",
  "cache_read",
  "cache_write",
  "cost_usd",
  "estimated_usd",
  "unpriced",
  "units",
  "active_ms",
  "busy_ms",
  "turns",
  "waiting_ms",
  "stays",
  "returns",
  "unmetered",
  "broken",
] as const;

export type FigureColumns = { readonly [Name in (typeof FIGURES)[number]]?: number | null | undefined };

export const SUMS = FIGURES.map((name) => `sum(${name}) AS ${name}`).join(", ");

export const COLUMNS = FIGURES.map((name) => `${name} float8`).join(", ");

export const DAY_MS = 86_400_000;

/** Days are counted in UTC from a Monday, so that a week's first is a multiple of 7. */
export const DAY_ZERO = -3 * DAY_MS;

export const TABLES = `
  CREATE SCHEMA escouade_data;

  -- One row. Writers hold its lock until they commit, so revisions rise in the order of the commits.
  CREATE TABLE state (format int PRIMARY KEY, revision bigint NOT NULL);
  INSERT INTO state VALUES (0, 0);

  -- A project's folder on one machine. "holder" stands for a data folder, and "clone" is the hash of a path.
  CREATE TABLE clones (
    holder uuid, clone text, identity text NOT NULL, project text NOT NULL, revision text, PRIMARY KEY (holder, clone)
  );

  -- A session, a squad or a plan, held by the machine that knows most of it.
  CREATE TABLE records (
    key uuid PRIMARY KEY, kind text NOT NULL, id text NOT NULL, harness text, name text,
    holder uuid NOT NULL, clone text NOT NULL, digest text NOT NULL, weight float8[] NOT NULL, revision bigint NOT NULL,
    has_excerpts boolean NOT NULL, is_rewritten boolean,
    person text NOT NULL, machine text NOT NULL, project text,
    began float8, ended float8, cost_usd float8, turn_usd float8, broken float8,
    branch text, missing text[], has_run boolean, has_unknown_step boolean, members uuid[]
  );
  CREATE INDEX ON records (project);

  -- JSON that only a view of that one record needs.
  CREATE TABLE bodies (key uuid PRIMARY KEY, body text NOT NULL, facts text);

  CREATE TABLE forgotten (key uuid PRIMARY KEY);

  -- All that amounts are grouped by.
  CREATE TABLE labels (
    label uuid PRIMARY KEY, person text NOT NULL, machine text NOT NULL, project text, harness text NOT NULL,
    workflow text, step text, step_order int, is_rework boolean NOT NULL,
    shows_cost boolean NOT NULL, shows_time boolean NOT NULL, in_ledger boolean NOT NULL,
    model text, family text, subagent text, command text, unit text
  );

  -- A request, a stretch of work, a turn, a wait or a stay's opening. "day" is null unless it lies within one.
  CREATE TABLE amounts (
    session uuid NOT NULL, label uuid NOT NULL, stay int NOT NULL, day int,
    at float8, ends float8, slot float8, turn float8, ${COLUMNS}, branch text
  );
  CREATE INDEX ON amounts (session);
  CREATE INDEX ON amounts (day, label);

  -- The amounts of a day, or of a week.
  CREATE TABLE sums (days int, day int, label uuid, ${COLUMNS}, PRIMARY KEY (days, day, label));

  -- A sum over a whole session is a last row, whose id is empty.
  CREATE TABLE stays (
    session uuid, stay int, id text NOT NULL, label uuid NOT NULL,
    run uuid, run_id text, run_name text, door text, came_from text, outcome text NOT NULL,
    is_return boolean, is_lap boolean, is_over_max boolean, return_count float8, relaunches float8,
    began float8, ended float8, return_usd float8, finding_usd float8, findings float8, ${COLUMNS},
    PRIMARY KEY (session, stay)
  );
  CREATE INDEX ON stays (run);
  CREATE INDEX ON stays (ended);

  CREATE TABLE runs (
    key uuid PRIMARY KEY, id text NOT NULL, name text, revision bigint NOT NULL,
    person text NOT NULL, machine text NOT NULL, project text, workflow text,
    began float8, ended float8, rework_usd float8, rework_ms float8,
    return_usd float8, finding_usd float8, findings float8, ${COLUMNS}
  );`;
