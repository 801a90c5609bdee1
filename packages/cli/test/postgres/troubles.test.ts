// Whatever goes wrong, the message is clear and has no password, and nothing is lost or doubled.
import { spawn } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { beforeRemoval, put } from "../../../../test/support/scratch.ts";
import { DAY, Home } from "../../../engine/test/support/home.ts";
import { soon } from "../support/agent-home.ts";
import { served } from "../support/served-ui.ts";
import { freePort, PASSWORD } from "./cluster.mjs";
import { machine, nearly, slowLink, useCluster } from "./team.ts";

const cluster = useCluster();

function busy(database, person, sessions = 2) {
  const home = machine(database, person);
  for (let count = 0; count < sessions; count++) home.session().play("/design", "/build", "/check", "/build").save();
  return home;
}

async function expectWhole(...machines) {
  const { machine: shares } = (await machines[0].everyone()).everyone.by;
  expect(shares).toHaveLength(machines.length);
  for (const home of machines) {
    const { totals, sessions } = await home.alone();
    const share = shares.find(({ key }) => key === home.env().ESCOUADE_MACHINE);
    expect(share).toMatchObject(nearly({ ...totals, sessions: sessions.length }));
  }
}

/** Holds a lock from another connection, until the function that it gives is called. */
async function holding(database, statement) {
  const psql = spawn(cluster.programOf("psql"), ["--no-psqlrc", "-qAt", database.url], { env: {} });
  onTestFinished(() => void psql.kill());
  let said = "";
  psql.stdout.on("data", (text) => (said += text));
  psql.stdin.write(`BEGIN; ${statement}; SELECT 'held';\n`);
  await soon(() => said).toContain("held");
  return () => void psql.stdin.end("COMMIT;\n");
}

const waiting = (database) => () =>
  database.rows("SELECT pid FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()")
    .length;

test("a wrong URL, password or database says what to fix, and never the password", async () => {
  const database = cluster.database();
  const home = busy(database, "one");
  const { url } = database;
  const encoded = encodeURIComponent(PASSWORD);
  const cases = [
    [url.replace(encoded, "hunter2"), "password authentication failed"],
    [url.replace(`:${encoded}`, ""), "it asks for a password"],
    [url.replace(encoded, PASSWORD), "write / as %2F"],
    [url.replace(encoded, "5432/hunter2"), "write / as %2F"],
    [url.replace(`:${cluster.port}`, ":port"), "is not of the form"],
    [url.replace("postgres:", "mysql:"), "is not of the form"],
    [url.replace(database.name, "absent"), "Create it with `createdb`"],
    [url.replace(String(cluster.port), await freePort()), "Check that the server runs"],
    [`${url}?sslmode=require`, "Check the URL's sslmode"],
    [`${url}?sslmode=verify-full&sslrootcert=${join(home.path, "absent.pem")}`, "absent.pem: there is no such file"],
    [`${url}?sslrootcert=system`, "Check the URL's sslmode"],
    ["off", "No team's database is set"],
  ];
  for (const [given, words] of cases) {
    const both = [["sync"], ["replay", "--everyone", "--json"]].map((args) =>
      home.start(args, { env: { ESCOUADE_SYNC: given, ESCOUADE_DEBUG: "1" } }),
    );
    for (const { status, stdout, stderr } of await Promise.all(both)) {
      expect([given, status, stderr]).toEqual([given, 1, expect.stringContaining(words)]);
      expect(stdout + stderr).not.toMatch(/hunter2|s3cr|w0rd/);
    }
  }
  expect((await home.start(["ui", "--everyone"])).stderr).toContain("nobody has synced to it yet");

  const plain = new Home();
  const misplaced = await plain.start(["sync", url.replace(encoded, PASSWORD)]);
  expect(misplaced).toMatchObject({ status: 2, stderr: expect.stringContaining("postgres://…@127.0.0.1") });
  for (const text of [`sync: { url: "${url}" }`, `sync: [${url}]`, `sync: "${url}`, `sync:${url}`, `sharing: ${url}`]) {
    plain.configure(text);
    const { status, stderr } = await plain.start(["sync"]);
    expect([status, stderr]).toEqual([1, expect.stringContaining("config.yml, line 1")]);
    expect(stderr).not.toMatch(/s3cr|w0rd/);
  }
  await home.sync({ env: { ESCOUADE_SYNC: url.replace(`:${encoded}`, ""), PGPASSWORD: PASSWORD } });
  chmodSync(put(join(home.path, ".pgpass"), `*:*:*:team:${PASSWORD}\n`), 0o600);
  const env = { ESCOUADE_SYNC: `${url.replace(`:${encoded}`, "")}?sslmode=prefer` };
  expect(await home.start(["replay", "--everyone", "--project", "shop"], { env })).toMatchObject({
    status: 0,
    stderr: "",
  });
  await expectWhole(home);
});

test("a server that is restarted in the middle of a write", async () => {
  const database = cluster.database();
  const home = busy(database, "one");
  await home.sync();
  const { totals } = await home.everyone();
  home.session().play("/scope").save();
  // The write has by then replaced its rows, and waits to add them up.
  await holding(database, "LOCK escouade_data.runs");
  const cut = home.start(["sync"]);
  await soon(waiting(database)).toBe(1);
  cluster.crash();
  cluster.start();
  expect(await cut).toMatchObject({ status: 1, stderr: expect.stringContaining("nothing is lost or counted twice") });
  expect((await home.everyone()).totals).toEqual(totals);
  expect(await home.sync()).toMatchObject({ sessions: 1 });
  await expectWhole(home);
});

test("a parcel that arrives after its sender was killed, and has sent newer facts, takes nothing away", async () => {
  const database = cluster.database();
  const home = machine(database, "one");
  const link = await slowLink(database);
  const session = home.session().play("/design").save();
  const killed = home.start(["sync"], { env: { ESCOUADE_SYNC: link.url } });
  await soon(() => link.isHeld).toBe(true);
  killed.child.kill("SIGKILL");
  await killed;
  session.play("/build").save();
  await home.sync();
  const latest = database.rows("SELECT revision FROM escouade_data.clones");
  link.release();
  await soon(() => database.rows("SELECT revision FROM escouade_data.clones")).not.toEqual(latest);
  expect((await home.everyone()).totals.requests).toBe(2);
  await expectWhole(home);
});

test("machines that migrate at once, and two syncs of one machine", async () => {
  const database = cluster.database();
  const machines = ["one", "two", "three"].map((person) => busy(database, person));
  const release = await holding(database, "SELECT pg_advisory_xact_lock(x'45534344'::int)");
  const syncs = Promise.all([...machines, machines[0]].map((home) => home.sync()));
  await soon(waiting(database)).toBe(3);
  release();
  expect((await syncs).reduce((sum, { sessions }) => sum + sessions, 0)).toBe(6);
  await expectWhole(...machines);
});

test("an older client on a newer schema writes nothing, even if the schema changes under it", async () => {
  const database = cluster.database();
  const home = busy(database, "one");
  const link = await slowLink(database);
  const overtaken = home.start(["sync"], { env: { ESCOUADE_SYNC: link.url } });
  await soon(() => link.isHeld).toBe(true);
  database.run("UPDATE escouade_data.state SET format = format + 1");
  link.release();
  for (const { status, stderr } of [
    await overtaken,
    await home.start(["sync"]),
    await home.start(["replay", "--everyone"]),
  ])
    expect([status, stderr]).toEqual([1, expect.stringContaining("Upgrade Escouade")]);
  expect(database.rows("TABLE escouade.sessions")).toEqual([]);
  database.run("UPDATE escouade_data.state SET format = format - 1");
  await home.sync();
  await expectWhole(home);
});

test("a clock that is a week behind is told so, and its later facts still count", async () => {
  const database = cluster.database();
  const home = busy(database, "one");
  const other = busy(database, "two");
  const session = home.session().play("/design").save();
  await Promise.all([home.sync(), other.sync()]);
  session
    .wait(-7 * DAY)
    .play("/build")
    .save();
  const clock = put(join(home.path, "clock.cjs"), `const { now } = Date; Date.now = () => now() - ${7 * DAY};`);
  expect(await home.sync({ env: { NODE_OPTIONS: `--require ${clock}` } })).toMatchObject({
    sessions: 1,
    warnings: [expect.stringContaining("168 h 00 behind the server's")],
  });
  await expectWhole(home, other);
});

test("a follower never skips what was begun first and committed last", async () => {
  const database = cluster.database();
  const late = busy(database, "late", 1);
  const prompt = busy(database, "prompt", 1);
  const link = await slowLink(database);
  const slow = late.sync({ env: { ESCOUADE_SYNC: link.url } });
  await soon(() => link.isHeld).toBe(true);
  await prompt.sync();
  const ui = await served(prompt, ["--everyone", "--port", "0"]);
  const heard = await ui.events();
  const people = async () => (await ui.get("overview")).everyone.by.person.map(({ key }) => key);
  expect(await people()).toEqual(["prompt"]);
  const [{ revision }] = database.rows("SELECT max(revision) AS revision FROM escouade.stays");
  const changes = heard("changed").length;

  link.release();
  await slow;
  await soon(() => heard("changed").length).toBeGreaterThan(changes);
  expect(await people()).toEqual(["late", "prompt"]);
  expect(database.rows(`SELECT DISTINCT person FROM escouade.stays WHERE revision > ${revision}`)).toEqual([
    { person: "late" },
  ]);
});

test("no write commits while one with a lower revision is still open", async () => {
  const database = cluster.database();
  const first = machine(database, "first");
  const second = machine(database, "second");
  const session = first.session().play("/design").save();
  await first.sync();
  session.play("/build").save();
  second.session().play("/design").save();
  // This row is the first machine's alone, so only the order of revisions can hold the second back.
  const release = await holding(database, "SELECT FROM escouade_data.runs FOR UPDATE");
  const syncs = [first.sync()];
  await soon(waiting(database)).toBe(1);
  syncs.push(second.sync());
  await soon(waiting(database)).toBe(2);
  release();
  await Promise.all(syncs);
  expect(database.rows("SELECT person, revision FROM escouade.runs ORDER BY revision")).toEqual([
    { person: "first", revision: 2 },
    { person: "second", revision: 3 },
  ]);
});

test("watch keeps syncing, says when the server is away, and catches up once it is back", async () => {
  const database = cluster.database();
  const home = machine(database, "one");
  const session = home.session({ at: Date.now() }).play("/design").save();
  const watch = home.start(["watch"]);
  beforeRemoval(() => (watch.child.kill("SIGINT"), watch));
  const steps = () => database.rows("SELECT step FROM escouade.stays ORDER BY started_at").map(({ step }) => step);
  await soon(() => database.rows("SELECT FROM pg_views WHERE schemaname = 'escouade'").length && steps()).toEqual([
    "design",
  ]);
  cluster.crash();
  session.play("/build").save();
  await soon(() => watch.output.stderr)
    .toContain("warning: Not synced. Cannot use the team's database")
    .finally(cluster.start);
  await soon(steps).toEqual(["design", "build"]);
  expect(watch.output.stderr).not.toMatch(/s3cr|w0rd/);
  await expectWhole(home);
});

test("a row that Escouade did not write is refused, and a teammate's text stays text", async () => {
  const database = cluster.database();
  const home = busy(database, "\u001b[2Jone'); DROP SCHEMA escouade; --", 1);
  await home.sync();
  const { stdout } = await home.start(["replay", "--everyone"]);
  expect([stdout.includes("\u001b"), stdout.includes("one'); DROP")]).toEqual([false, true]);
  database.run(`UPDATE escouade_data.bodies SET body = '{"track":7}'`);
  expect(await home.start(["replay", "--everyone"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("a row is not as Escouade wrote it"),
  });
});
