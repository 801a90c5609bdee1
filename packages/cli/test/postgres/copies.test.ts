// History that several machines hold counts once, whichever of them syncs first.
import { cpSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { HOUR } from "../../../engine/test/support/home.ts";
import { soon } from "../support/agent-home.ts";
import { carried, machine, slowLink, useCluster } from "./team.ts";

const cluster = useCluster();
const REQUEST_USD = 0.00183;
const ORDERS = [
  [0, 1],
  [1, 0],
];

const VIEWS = ["requests", "stays", "sessions", "pieces"];

/** How many requests the totals, the listed sessions and each view have, each of which is a turn at one price. */
async function countsIn(database, reader) {
  const { totals, sessions } = await reader.everyone();
  const costs = VIEWS.map((view) => database.rows(`SELECT sum(cost_usd) FROM escouade.${view}`)[0].sum);
  const paid = [totals.costUsd, ...costs].map((usd) => Math.round(usd / REQUEST_USD));
  return [...new Set([totals.requests, totals.turns, sessions.reduce((sum, one) => sum + one.requests, 0), ...paid])];
}

function forked(database) {
  const machines = [machine(database, "one"), machine(database, "two")];
  const parent = machines[0].session().play("/design", "/build", "/check").save();
  const fork = carried(parent.fork({ marked: false }), machines[1])
    .play("/build")
    .save();
  return { machines, parent, fork };
}

test.each(ORDERS)("a fork on a machine without its parent, in the order %i, %i", async (...order) => {
  const database = cluster.database();
  const { machines, parent, fork } = forked(database);
  for (const index of order) await machines[index].sync();
  expect(await countsIn(database, machines[0])).toEqual([4]);
  for (const index of order) expect(await machines[index].sync()).toMatchObject({ sessions: 0 });
  for (const session of [parent, fork]) session.play("/check").save();
  for (const index of order) await machines[index].sync();
  expect(await countsIn(database, machines[0])).toEqual([6]);
});

test.each(ORDERS)("a session that goes on from two machines, in the order %i, %i", async (...order) => {
  const database = cluster.database();
  const machines = [machine(database, "one"), machine(database, "two")];
  const session = machines[0].session().play("/design");
  const copy = carried(session, machines[1]).wait(HOUR).play("/scope", "/design").save();
  session.play("/build", "/check", "/build").save();
  for (const index of order) await machines[index].sync();
  expect(await countsIn(database, machines[0])).toEqual([6]);
  const { totals, sessions } = await machines[0].everyone(session.id);
  expect([totals.requests, sessions.map(({ person }) => person).sort()]).toEqual([6, ["one", "two"]]);

  for (const one of [session, copy]) one.play("/check").save();
  for (const index of order) await machines[index].sync();
  expect(await countsIn(database, machines[0])).toEqual([8]);
  await machines[order[1]].ok(["forget", session.id, "--yes"]);
  expect(await countsIn(database, machines[0])).toEqual([order[0] === 0 ? 5 : 4]);
});

test("a session that goes on from two copies of one data folder", async () => {
  const database = cluster.database();
  const home = machine(database, "one");
  const copy = machine(database, "one", "restored");
  const session = home.session().play("/design").save();
  await home.sync();
  cpSync(join(home.data, "machine-id"), join(copy.path, relative(home.path, home.data), "machine-id"));
  carried(session, copy).wait(HOUR).play("/scope").save();
  session.play("/build", "/check").save();
  for (const one of [home, copy, home]) await one.sync();
  expect(await countsIn(database, home)).toEqual([4]);
});

test("a fork that is on its way while its parent arrives", async () => {
  const database = cluster.database();
  const { machines } = forked(database);
  const link = await slowLink(database);
  const slow = machines[1].sync({ env: { ESCOUADE_SYNC: link.url } });
  await soon(() => link.isHeld).toBe(true);
  await machines[0].sync();
  link.release();
  await slow;
  expect(await countsIn(database, machines[0])).toEqual([4]);
});

test("a fork counts what it copied once its parent is private, and gives it up when its own machine gets the parent", async () => {
  const database = cluster.database();
  const { machines, parent } = forked(database);
  for (const one of machines) await one.sync();
  await machines[0].ok(["project", "private"]);
  await machines[1].sync();
  expect(await countsIn(database, machines[1])).toEqual([4]);
  carried(parent, machines[1]).save();
  await machines[1].sync();
  expect(await countsIn(database, machines[1])).toEqual([4]);
  expect((await machines[1].everyone(parent.id)).totals.requests).toBe(3);
});

test("a fork does not bring back a parent that was forgotten", async () => {
  const database = cluster.database();
  const { machines, parent } = forked(database);
  await machines[0].sync();
  await machines[0].ok(["forget", parent.id, "--yes"]);
  await machines[1].sync();
  expect(await countsIn(database, machines[1])).toEqual([1]);
});

test("a session that went on from two machines is erased in SQL, and they send it again in the other order", async () => {
  const database = cluster.database();
  const machines = [machine(database, "one"), machine(database, "two")];
  const session = machines[0].session().play("/design");
  carried(session, machines[1]).wait(HOUR).play("/scope").save();
  session.play("/build").save();
  for (const one of machines) await one.sync();
  database.run("DELETE FROM escouade_data.records");
  for (const one of machines.toReversed()) await one.sync();
  expect(await countsIn(database, machines[0])).toEqual([3]);
});
