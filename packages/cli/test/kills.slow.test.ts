// A command is killed at each of its write points, and at random moments. Run again, it must end as if undisturbed.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { filesUnder } from "@escouade/engine/runtime";
import { build } from "rolldown";
import { describe, expect, test } from "vitest";
import { scratch } from "../../../test/support/scratch.ts";
import { Database } from "../../engine/src/store/journal/database.ts";
import { MIGRATIONS } from "../../engine/src/store/journal/format.ts";
import { BIN, Home } from "../../engine/test/support/home.ts";
import { eachPoint, IS_LONG, killer, randomMoments } from "./support/kills.ts";

/** All that it holds, but for the ids of rows and the times at which they were written. */
function contentsOf(path) {
  const database = new Database(path);
  const rowsOf = (table) =>
    database.all(`SELECT * FROM ${table}`).map((row) => ({ ...row, id: null, recorded_at: null }));
  const contents = ["pragma_integrity_check", "pragma_user_version", "sources", "readings", "batches", "events"].map(
    rowsOf,
  );
  database.close();
  return contents;
}

/** Gives the write points and the ending of the undisturbed run, which every other has matched. */
function killEverywhere(home, start, moments) {
  const folders = [home.data, join(home.project, ".escouade")].map((path) => ({ path, copy: join(scratch(), "copy") }));
  for (const { path, copy } of folders) if (existsSync(path)) cpSync(path, copy, { recursive: true });
  const endingOf = ({ status, stdout, stderr }) => ({
    status,
    stderr,
    // What a command says that it wrote depends on what was left to write.
    document: stdout && { ...JSON.parse(stdout), written: null },
    data: readdirSync(home.data).filter((name) => !/-(?:wal|shm)$/.test(name)),
    journals: readdirSync(home.data)
      .filter((name) => /^journal\.db(?:\.format-\d+)?$/.test(name))
      .map((name) => contentsOf(join(home.data, name))),
    project: Object.fromEntries(filesUnder(home.project).map((path) => [path, readFileSync(path, "utf8")])),
  });

  const counter = killer();
  const undisturbed = endingOf(start(counter.env));
  const points = counter.points();
  expect(undisturbed.status).toBe(0);
  for (const aim of [...eachPoint(points), ...randomMoments(points, moments)]) {
    for (const { path, copy } of folders) {
      rmSync(path, { recursive: true, force: true });
      if (existsSync(copy)) cpSync(copy, path, { recursive: true });
    }
    const where = `killed at ${JSON.stringify(aim)}: ${points[aim.at - 1]}`;
    const own = killer(aim);
    const { signal } = start(own.env);
    // Reading commits by the clock, so a quicker run has fewer points.
    expect({ where, signal }).toEqual({ where, signal: own.points().length < aim.at ? null : "SIGKILL" });
    expect({ where, ...endingOf(start({})) }).toEqual({ where, ...undisturbed });
  }
  return { ...undisturbed, points: points.join("\n") };
}

const command =
  (home, ...args) =>
  (env) =>
    home.escouade([...args, "--json"], { env });

async function bundleMigrator() {
  const file = join(scratch(), "migrator.cjs");
  const sqlite = "@photostructure/sqlite";
  const paths = { [sqlite]: createRequire(join(BIN, "../../packages/engine/package.json")).resolve(sqlite) };
  const input = join(BIN, "../../packages/engine/test/support/migrator.ts");
  await build({ input, platform: "node", external: [sqlite], output: { file, format: "cjs", paths } });
  return file;
}

describe.skipIf(process.platform === "win32")(
  "a kill changes nothing",
  { timeout: IS_LONG ? 3_600_000 : 300_000 },
  () => {
    test("in a first read, with the journal's creation and the snapshots", () => {
      const home = new Home();
      home.session().type("/scope").reply().type("/design").reply().save();
      const { document, points } = killEverywhere(home, command(home, "replay"), 5);
      expect(document.totals.requests).toBe(2);
      expect(points).toMatch(/CREATE TABLE sources[^]*INSERT INTO batches[^]*COMMIT[^]*REPLACE INTO snapshots/);
    });

    test("in a read of one transcript that has grown and one that was rewritten", () => {
      const home = new Home();
      const [grown, rewritten] = ["/scope", "Hello"].map((prompt) => home.session().type(prompt).reply().save());
      home.json(["replay"]);
      grown.type("/design").reply().save();
      home.session({ id: rewritten.id }).type("Something else").reply().reply().save();
      const { document, points } = killEverywhere(home, command(home, "replay"), 5);
      expect(document.totals.requests).toBe(5);
      expect(points).toContain("INSERT INTO readings");
    });

    test("while workflow files are written", () => {
      const home = new Home();
      home.json(["workflows"]);
      const save = (env) => {
        const run = command(home, "workflows", "--save")(env);
        // The journal learns of a file when it is next read.
        if (!run.signal) home.escouade(["workflows"]);
        return run;
      };
      const { project, points } = killEverywhere(home, save, 3);
      expect(Object.keys(project)).toContain(join(home.project, ".escouade/workflows/claude-scope.yml"));
      expect(points).toMatch(/half of writeFileSync.*workflows[^]*renameSync/);
    });

    test("in a migration, or in its backup", async () => {
      const home = new Home();
      const migrator = await bundleMigrator();
      home.session().type("/scope").reply().save();
      home.json(["replay"]);
      const path = join(home.data, "journal.db");
      const before = contentsOf(path);
      const start = (env) => spawnSync(process.execPath, [migrator, path], { env: home.env(env), encoding: "utf8" });
      const { journals, points } = killEverywhere(home, start, 4);
      const [migrated, backup] = journals;
      expect(backup).toEqual(before);
      expect(migrated[1]).toMatchObject([{ user_version: MIGRATIONS.length + 2 }]);
      expect(migrated.at(-1)).toEqual(before.at(-1).map((row) => ({ ...row, visits: 1 })));
      expect(points).toMatch(/VACUUM[^]*renameSync[^]*ALTER[^]*UPDATE[^]*COMMIT/);
    });
  },
);
