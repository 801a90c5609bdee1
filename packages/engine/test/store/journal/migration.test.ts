// A newer program migrates a journal that older ones are still using.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Effect } from "effect";
import { expect, test } from "vitest";
import { beforeRemoval, scratch } from "../../../../../test/support/scratch.ts";
import { supervise } from "../../../src/control/supervisor/supervisor.ts";
import { Installation } from "../../../src/store/installation.ts";
import { Database } from "../../../src/store/journal/database.ts";
import { MIGRATIONS, migrate } from "../../../src/store/journal/format.ts";
import { Journal } from "../../../src/store/journal/journal.ts";
import { isSupervised, takeLock } from "../../../src/store/journal/lock.ts";

const NEXT = [...MIGRATIONS, "ALTER TABLE events ADD COLUMN machine TEXT"];
const event = (stay) => ({ type: "run-corrected", stay, joins: null });

function open(path) {
  const database = new Database(path);
  beforeRemoval(() => database.close());
  return database;
}

function oldJournal() {
  const folder = scratch();
  const path = join(folder, "journal.db");
  migrate(open(path));
  const newer = open(path);
  return {
    folder,
    newer,
    backup: `${path}.format-${MIGRATIONS.length}`,
    format: () => newer.one("PRAGMA user_version").user_version,
    older: (body) => Effect.runPromise(Effect.provide(Journal.use(body), Journal.layer(path))),
  };
}

test("it waits for the supervisor, and says so", () => {
  const { folder, newer, backup, format } = oldJournal();
  const release = takeLock(folder);
  const heard = [];
  const say = (message) => {
    heard.push([message, format(), existsSync(backup)]);
    release();
  };
  migrate(newer, NEXT, { ms: 30_000, say });
  expect(heard).toEqual([[expect.stringContaining("Waiting for an older Escouade"), MIGRATIONS.length, false]]);
  expect([format(), existsSync(backup), isSupervised(folder)]).toEqual([NEXT.length, true, false]);
});

test("it is refused, with nothing changed, if the supervisor does not end in time", () => {
  const { folder, newer, backup, format } = oldJournal();
  beforeRemoval(takeLock(folder));
  expect(() => migrate(newer, NEXT, { ms: 0, say() {} })).toThrow("still running agents. Nothing was changed");
  expect([format(), existsSync(backup)]).toEqual([MIGRATIONS.length, false]);
});

test("it stops waiting once another process has migrated, whose own supervisor may hold the lock", () => {
  const { folder, newer, format } = oldJournal();
  const release = takeLock(folder);
  const say = () => {
    release();
    migrate(open(newer.path), NEXT);
    beforeRemoval(takeLock(folder));
  };
  migrate(newer, NEXT, { ms: 30_000, say });
  expect(format()).toBe(NEXT.length);
});

test("the backup holds what was recorded after an attempt that failed", async () => {
  const { newer, backup, older } = oldJournal();
  expect(() => migrate(newer, [...MIGRATIONS, "NOT SQL"])).toThrow("syntax error");
  await older((journal) => journal.decide("s", () => [event("late")]));
  migrate(newer, NEXT);
  expect(open(backup).all("SELECT stream FROM events")).toEqual([{ stream: "s" }]);
});

test("an older process that is still open writes no more, and does not supervise", async () => {
  const { folder, newer, older } = oldJournal();
  const installation = { dataFolder: folder, host: { home: folder, env: {} }, adapters: [], build: "test" };
  const refusals = await older((journal) => {
    migrate(newer, NEXT);
    const attempts = [
      journal.decide("s", () => [event("a")]),
      journal.appendObservations([]),
      Effect.provideService(supervise({}), Installation, installation),
    ];
    return Effect.all(attempts.map((attempt) => Effect.flip(attempt)));
  });
  for (const { message } of refusals) expect(message).toContain("a newer Escouade has moved it to format");
  expect([newer.all("SELECT * FROM events"), isSupervised(folder)]).toEqual([[], false]);
});
