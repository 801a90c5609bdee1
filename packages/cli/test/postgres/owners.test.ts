// Only its owner can take a session out of the team's history for good.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MIGRATIONS } from "../../../engine/src/sharing/database/format.ts";
import { HOUR } from "../../../engine/test/support/home.ts";
import { carried, machine, useCluster } from "./team.ts";

const cluster = useCluster();
const requestsIn = (database) => database.rows("SELECT FROM escouade.requests").length;
const asRole = ({ url }, role) => ({ url: url.replace(/team:[^@]*/, `${role}:choose%20one`) });

test("what a colleague forgets in its owner's name comes back, and what its owner forgets does not", async () => {
  const database = cluster.database();
  const [owner, other, copy] = ["desk", "other", "copy"].map((name) => machine(database, "alice", name));
  const session = owner.session().play("/design", "/build").save();
  carried(session, copy).save();
  await owner.sync();
  for (const eraser of [other, copy]) {
    await eraser.ok(["forget", session.id, "--yes"]);
    expect(requestsIn(database)).toBe(0);
    expect(await owner.sync()).toMatchObject({ sessions: 1 });
    await eraser.sync();
    await owner.sync();
    expect(requestsIn(database)).toBe(2);
  }
  await owner.ok(["forget", session.id, "--yes"]);
  carried(session, other).play("more").save();
  for (const one of [other, owner]) await one.sync();
  expect(requestsIn(database)).toBe(0);
});

test("a colleague who sends a longer copy and forgets it takes away only what they added", async () => {
  const database = cluster.database();
  const owner = machine(database, "alice");
  const other = machine(database, "bob");
  const session = owner.session().play("/design", "/build").save();
  carried(session, other).play("more").save();
  for (const one of [owner, other, owner]) await one.sync();
  await other.ok(["forget", session.id, "--yes"]);
  await owner.sync();
  expect(requestsIn(database)).toBe(2);
});

test("what is erased in SQL comes back", async () => {
  const database = cluster.database();
  const owner = machine(database, "alice");
  owner.session().play("/design", "/build", "/check", "/build").save();
  await owner.sync();
  const whole = await owner.everyone();
  for (const erasure of [
    "DELETE FROM records",
    "DELETE FROM amounts WHERE requests > 0; DELETE FROM bodies",
    "UPDATE sums SET requests = 0",
    "TRUNCATE labels, stays, runs, parts, pieces, rounds, marks",
    "TRUNCATE state, clones, records, bodies, amounts, sums",
  ]) {
    database.run(`SET search_path = escouade_data; ${erasure}`);
    expect(await owner.sync()).toMatchObject({ sessions: 1 });
    expect(await owner.everyone()).toEqual(whole);
  }
  expect(await owner.sync()).toMatchObject({ sessions: 0 });
});

test("with the roles of the docs, PostgreSQL refuses a colleague's erasure", async () => {
  const database = cluster.database();
  const page = readFileSync(new URL("../../../../docs/guides/sharing.md", import.meta.url), "utf8");
  await machine(database, "admin").sync();
  database.run(/```sql\n(CREATE ROLE members[^]*?)```/.exec(page)[1]);
  const [alice, bob] = ["alice", "bob"].map((role) => machine(asRole(database, role), "alice", role));
  const session = alice.session().play("/design", "/build").save();
  await alice.sync();

  expect(await bob.start(["forget", session.id, "--yes"])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/Nothing was removed\. .*only the role that sent a session may remove it/),
  });
  expect(() => database.run("SET SESSION AUTHORIZATION bob; DELETE FROM escouade_data.records")).toThrow(
    "permission denied",
  );
  carried(session, bob).wait(HOUR).play("more").save();
  await bob.sync();
  expect((await bob.everyone()).totals.requests).toBe(3);
  await bob.ok(["forget", session.id, "--yes"]);
  await bob.sync();
  expect(requestsIn(database)).toBe(2);
  cpSync(join(alice.data, "machine-id"), join(bob.data, "machine-id"));
  expect((await bob.start(["sync"])).stderr).toContain("this machine syncs as the role alice");
  expect(requestsIn(database)).toBe(2);

  await machine(asRole(database, "alice"), "alice", "new").ok(["forget", session.id, "--yes"]);
  await alice.sync();
  expect(requestsIn(database)).toBe(0);
});

test("after an upgrade, a role that could write still can, and one that could only read still cannot", async () => {
  const database = cluster.database();
  database.run(`SET search_path = escouade_data; ${MIGRATIONS[0]}; UPDATE state SET format = 1`);
  for (const [role, rights] of Object.entries({ writer: "ALL", reader: "SELECT" }))
    database.run(`CREATE ROLE ${role} LOGIN PASSWORD 'choose one'; GRANT USAGE ON SCHEMA escouade_data TO ${role};
      GRANT ${rights} ON ALL TABLES IN SCHEMA escouade_data TO ${role}`);
  await machine(database, "admin").sync();
  const [writer, reader] = ["writer", "reader"].map((role) => machine(asRole(database, role), role));
  for (const one of [writer, reader]) one.session().play("/design").save();
  await writer.sync();
  expect((await reader.start(["sync"])).stderr).toContain("permission denied");
  expect(requestsIn(database)).toBe(1);
});
