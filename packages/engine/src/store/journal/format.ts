// The journal's tables. Once released, a migration is never edited: a change is one more of them.

import { chmodSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { replaceFile } from "../../base/files/atomic-write.ts";
import { type Database, IN_MEMORY } from "./database.ts";
import { takeLock } from "./lock.ts";

/** "ESCD", in the file's header. */
const APPLICATION_ID = 0x45534344;

export const PAGE_BYTES = 16_384;

export const MIGRATIONS: readonly string[] = [
  `
  -- How far each source has been read. The only table whose rows are rewritten at each append.
  CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    harness TEXT NOT NULL,
    path TEXT NOT NULL,
    channel TEXT NOT NULL,
    version INTEGER NOT NULL,
    adapter_version INTEGER NOT NULL,
    reading INTEGER NOT NULL,
    stamp TEXT,
    bytes INTEGER NOT NULL,
    session TEXT,
    losses TEXT,
    position TEXT NOT NULL,
    UNIQUE (harness, path)
  ) STRICT;

  CREATE TABLE readings (
    source INTEGER NOT NULL REFERENCES sources,
    number INTEGER NOT NULL,
    rewritten INTEGER NOT NULL,
    complete INTEGER NOT NULL,
    PRIMARY KEY (source, number)
  ) STRICT, WITHOUT ROWID;

  -- Observations, many to a row (see packing.ts). "place", "last_at" and "marks" index them (see batch-index.ts).
  CREATE TABLE batches (
    sequence INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    source INTEGER NOT NULL REFERENCES sources,
    reading INTEGER NOT NULL,
    session TEXT NOT NULL,
    place TEXT,
    last_at REAL,
    marks BLOB NOT NULL,
    story TEXT NOT NULL,
    tools TEXT NOT NULL
  ) STRICT;
  CREATE INDEX batches_by_session ON batches (session);

  CREATE TABLE events (
    sequence INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    stream TEXT NOT NULL,
    version INTEGER NOT NULL,
    recorded_at INTEGER NOT NULL,
    event TEXT NOT NULL,
    UNIQUE (stream, version)
  ) STRICT;
  `,
  `
  -- The tables stay as they are. Batches and events gain kinds and fields that format 1's programs would misread.
  `,
];

/** The file is sound, but this program must not write to it. */
export class FormatRefusal extends Error {}

/** The format version is the number of migrations that have run. */
export function versionOf(database: Database, latest: number): number {
  const header = database.one<{ application: number; version: number; tables: number }>(
    `SELECT application_id AS application, user_version AS version, (SELECT count(*) FROM sqlite_schema) AS tables
       FROM pragma_application_id, pragma_user_version`,
  );
  const { application = 0, version = 0, tables = 0 } = header ?? {};
  if (tables > 0 && application !== APPLICATION_ID) {
    throw new FormatRefusal("it is another program's database. Move it away, or set ESCOUADE_HOME to another folder");
  }
  if (version > latest) {
    throw new FormatRefusal(
      `it has format ${version}, and this Escouade knows formats up to ${latest}. Upgrade Escouade, or save what this one can read of it with \`escouade export --rescue FILE\``,
    );
  }
  return version;
}

/** How long a migration waits for a supervisor, and where it says so. */
interface WaitPolicy {
  readonly ms: number;
  say(message: string): void;
}

const DEFAULT_WAIT: WaitPolicy = { ms: 60_000, say: (message) => process.stderr.write(`${message}\n`) };

/** Throws if a newer program has migrated the journal since this one opened it. */
export function checkFormat(database: Database, latest = MIGRATIONS.length): void {
  const version = database.one<{ user_version: number }>("PRAGMA user_version")?.user_version ?? 0;
  if (version > latest)
    throw new FormatRefusal(`a newer Escouade has moved it to format ${version}. Start this again with the newer one`);
}

export function migrate(database: Database, migrations: readonly string[] = MIGRATIONS, wait = DEFAULT_WAIT): void {
  const latest = migrations.length;
  const found = versionOf(database, latest);
  database.guardWith(() => checkFormat(database, latest));
  if (found === latest) return;
  if (found === 0) database.script(`PRAGMA page_size = ${PAGE_BYTES}`);
  if (found === 0 || database.path === IN_MEMORY) return applyMigrations(database, migrations);
  const release = waitForSupervisor(database, latest, wait);
  try {
    const version = versionOf(database, latest);
    if (version === latest) return;
    backUp(database, `${database.path}.format-${version}`);
    applyMigrations(database, migrations);
  } finally {
    release?.();
  }
}

/** Takes the supervisor's lock, so that none starts meanwhile. Gives nothing if another process migrates first. */
function waitForSupervisor(database: Database, latest: number, { ms, say }: WaitPolicy): (() => void) | undefined {
  const deadline = performance.now() + ms;
  for (let attempt = 0; versionOf(database, latest) < latest; attempt++) {
    const release = takeLock(dirname(database.path));
    if (release) return release;
    if (attempt === 0) say("The journal needs a newer format. Waiting for an older Escouade's agents to finish.");
    if (performance.now() > deadline) {
      throw new FormatRefusal(
        "it needs a newer format, and an older Escouade is still running agents. Nothing was changed. " +
          "Try again once they have finished, or stop them with the older Escouade",
      );
    }
  }
  return undefined;
}

function applyMigrations(database: Database, migrations: readonly string[]): void {
  database.useWriteAheadLog();
  database.transaction(() => {
    // Another process may have migrated while this one waited for the lock.
    for (const migration of migrations.slice(versionOf(database, migrations.length))) database.script(migration);
    database.script(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${migrations.length}`);
  });
}

/** Overwrites the backup of an attempt that was cut short, since the journal may have grown after that. */
function backUp(database: Database, path: string): void {
  const write = (draft: string): void => {
    for (const left of [draft, `${draft}-journal`]) rmSync(left, { force: true });
    database.run("VACUUM INTO ?", draft);
    chmodSync(draft, 0o600);
  };
  replaceFile(path, write, `${path}.tmp`);
}
