// A journal of each format, with no transcript and no project left, replays to what it did when it was made.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { put } from "../../../../../test/support/scratch.ts";
import { MIGRATIONS } from "../../../../engine/src/store/journal/format.ts";
import { BIN, Home } from "../../../../engine/test/support/home.ts";

const JOURNALS = join(BIN, "../../packages/cli/test/fixtures/journals");
const folders = readdirSync(JOURNALS);

test("every format has a journal, the current one included", () => {
  const formats = MIGRATIONS.map((_, index) => `format-${index + 1}`);
  expect(folders, "Make the missing one with `npm run keep-journal`").toEqual(expect.arrayContaining(formats));
});

const YEARS_LATER = `const Real = Date, now = () => Real.now() + 5 * 365 * 86400000;
globalThis.Date = class extends Real {
  static now = now;
  constructor(...args) { super(...(args.length > 0 ? args : [now()])); }
};`;

test.each(folders)("%s replays, today and years later in another time zone", (folder) => {
  const read = (name) => readFileSync(join(JOURNALS, folder, name));
  // A run that was not examined then is now.
  const expected = JSON.parse(read("expected.json"), (key, value) =>
    key === "lastEdit" ? (value ?? undefined) : value,
  );
  for (const part of ["sessions", "squads", "plans"]) expect(expected[part]).not.toEqual([]);
  for (const isLater of [false, true]) {
    const home = new Home();
    put(join(home.data, "journal.db"), gunzipSync(read("journal.db.gz")));
    home.configure(read("config.yml"));
    const clock = JSON.stringify(put(join(home.path, "clock.cjs"), YEARS_LATER));
    const env = isLater ? { TZ: "Pacific/Kiritimati", NODE_OPTIONS: `--require ${clock}` } : {};
    expect(home.json(["replay", "--all"], { env })).toMatchObject(expected);
  }
});
