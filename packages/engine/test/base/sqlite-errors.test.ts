import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { put, scratch } from "../../../../test/support/scratch.ts";
import { sqliteFault } from "../../src/base/sqlite-errors.ts";
import { Database } from "../../src/store/journal/database.ts";

function open(path) {
  const database = new Database(path, 0);
  onTestFinished(() => database.close());
  return database;
}

function faultOf(action) {
  try {
    action();
  } catch (error) {
    return sqliteFault(error);
  }
  return "none";
}

test("SQLite's faults are told apart, also where the driver gives no code", () => {
  const folder = scratch();
  const holder = open(join(folder, "a.db"));
  const other = open(join(folder, "a.db"));
  holder.script("CREATE TABLE t (n INTEGER) STRICT");
  other.all("SELECT * FROM t");
  expect(faultOf(() => other.all("SELECT * FROM missing"))).toBe("schema");
  expect(faultOf(() => other.run("INSERT INTO t VALUES ('text')"))).toBe("constraint");
  holder.script("BEGIN EXCLUSIVE");
  expect(faultOf(() => other.script("BEGIN IMMEDIATE"))).toBe("locked");
  expect(faultOf(() => other.all("SELECT * FROM t"))).toBe("locked");
  expect(faultOf(() => open(put(join(folder, "b.db"), "x".repeat(5000))).all("SELECT * FROM t"))).toBe("damaged");
  expect(sqliteFault(new Error("the door is locked"))).toBeUndefined();
});
