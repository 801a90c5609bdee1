// The built commands, where a pipe, a limit or a permission is the point.
import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { put } from "../../../../../test/support/scratch.ts";
import { BIN, Home } from "../../../../engine/test/support/home.ts";
import { sql } from "../../../../engine/test/support/journals.ts";

const isWindows = process.platform === "win32";

async function homeWith(count) {
  const home = new Home();
  const sessions = Array.from({ length: count }, () => home.session().play("/design", "/build").save());
  await home.replay();
  return { home, sessions };
}

test("an export is piped into an import, and forget takes a name and a yes from a person", async () => {
  const { home, sessions } = await homeWith(1);
  const { id } = sessions[0];
  const input = home.escouade(["export"]).stdout;
  expect(home.json(["import", "-"], { input, env: { ESCOUADE_HOME: join(home.path, "other") } }).added.sources).toBe(1);
  expect(home.escouade(["forget", "--yes"]).status).toBe(2);
  expect(home.escouade(["forget", id]).stderr).toContain("Add --yes");
  expect(home.escouade(["forget", id, "--yes"], { env: { ESCOUADE_AGENT_ID: "agent" } }).stderr).toContain(
    "Ask a person",
  );
  expect(home.escouade(["forget", id, "--yes"]).stdout).toContain(`Forgot the session ${id}`);
});

test("an export replaces only an export, and only one that holds no more", async () => {
  const { home, sessions } = await homeWith(1);
  const { home: stranger } = await homeWith(2);
  const file = join(home.path, "backup.jsonl");
  expect(home.escouade(["export", sessions[0].path])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("not an export"),
  });
  expect(readFileSync(sessions[0].path, "utf8")).toBe(sessions[0].text());
  home.escouade(["export", file]);
  sessions[0].play("/check").save();
  expect(home.escouade(["export", file]).status).toBe(0);
  const backup = readFileSync(file, "utf8");
  expect(stranger.escouade(["export", file])).toMatchObject({ status: 1, stderr: expect.stringContaining("lacks") });
  expect(readFileSync(file, "utf8")).toBe(backup);
});

test("a rescue that loses anything exits 1, and writes the rest", async () => {
  const { home } = await homeWith(2);
  const file = join(home.path, "rescued.jsonl");
  expect(home.escouade(["export", "--rescue"]).status).toBe(0);
  sql(home, "UPDATE batches SET story = '{' WHERE sequence = 1");
  const { status, stdout } = home.escouade(["export", "--rescue", file, "--json"]);
  expect([status, JSON.parse(stdout)]).toMatchObject([1, { batches: 1, lost: { batches: 1 } }]);
});

test.skipIf(isWindows)("with no room to write, nothing is replaced or half imported", async () => {
  const { home } = await homeWith(100);
  const earlier = new Home().escouade(["export"]).stdout;
  const limited = (args, env) =>
    spawnSync("sh", ["-c", 'ulimit -f 128; exec "$@"', "sh", process.execPath, BIN, ...args], {
      cwd: home.project,
      env: home.env(env),
      encoding: "utf8",
    });
  const file = put(join(home.path, "out", "journal.jsonl"), earlier);
  expect(limited(["export", file])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Nothing was replaced"),
  });
  expect([readFileSync(file, "utf8"), readdirSync(join(file, ".."))]).toEqual([earlier, ["journal.jsonl"]]);
  const { observations } = home.json(["export", file]);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const env = { ESCOUADE_HOME: join(home.path, "other") };
  expect(limited(["import", file], env)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Free some space"),
  });
  expect(home.json(["import", file], { env }).added.observations).toBe(observations);
});

test.skipIf(isWindows)("a journal in a read-only folder is exported", async () => {
  const home = new Home();
  const session = home.session().play("/design").save();
  home.escouade(["replay"]);
  session.play("/build").save();
  // Root writes anywhere, so the command then runs as nobody, from a copy that nobody can reach.
  const options = process.getuid() === 0 ? { uid: 65534, gid: 65534, bin: join(home.path, "bin/escouade.cjs") } : {};
  for (const name of options.bin ? ["bin", "dist/lib", "dist/prebuilds"] : [])
    cpSync(join(BIN, "../..", name), join(home.path, name), { recursive: true });
  chmodSync(home.path, 0o755);
  for (const name of readdirSync(home.data)) chmodSync(join(home.data, name), 0o444);
  chmodSync(home.data, 0o555);
  const replay = home.escouade(["replay"], options);
  const { stdout, stderr } = home.escouade(["export"], options);
  chmodSync(home.data, 0o700);
  expect([replay.stderr, stderr]).toEqual([
    expect.stringContaining("`escouade export FILE`"),
    expect.stringContaining("as it stands"),
  ]);
  expect(JSON.parse(stdout.trim().split("\n").at(-1))).toMatchObject({ kind: "end", batches: 1 });
});
