import { copyFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../../../../test/support/scratch.ts";
import { networkKindIn } from "../../../src/base/files/network.ts";
import { Database } from "../../../src/store/journal/database.ts";

const TABLES = {
  linux: `/dev/sda1 / ext4 rw 0 0
systemd-1 /home autofs rw 0 0
files:/export /home nfs4 rw,vers=4.2 0 0
/dev/sdb1 /home/dev/fast xfs rw 0 0
//files/team /mnt/my\\040share cifs rw 0 0
C:\\134 /mnt/c 9p rw 0 0
dev@far:/ /mnt/far fuse.sshfs rw 0 0
gocryptfs /mnt/safe fuse.gocryptfs rw 0 0`,
  darwin: `/dev/disk3s1s1 on / (apfs, sealed, local, read-only, journaled)
//dev@files/team on /Volumes/team (2) (smbfs, nodev, nosuid, mounted by dev)
/dev/disk5s1 on /Volumes/stick (exfat, local, nodev)`,
  win32: "",
};

test.each([
  ["linux", "/home/dev/.escouade", "nfs4"],
  ["linux", "/home/dev/fast/.escouade", undefined],
  ["linux", "/homework", undefined],
  ["linux", "/mnt/my share", "cifs"],
  ["linux", "/mnt/c/Users", "9p"],
  ["linux", "/mnt/far/data", "fuse.sshfs"],
  ["linux", "/mnt/safe/data", undefined],
  ["darwin", "/Volumes/team (2)/data", "smbfs"],
  ["darwin", "/Volumes/stick/data", undefined],
  ["win32", String.raw`\\files\team\data`, "UNC"],
  ["win32", String.raw`\\?\UNC\files\team`, "UNC"],
  ["win32", String.raw`\\?\C:\Users`, undefined],
  ["win32", String.raw`C:\Users`, undefined],
])("on %s, the network of %s is %s", (platform, path, kind) => {
  expect(networkKindIn(TABLES[platform], path, platform)).toBe(kind);
});

function withRow(path, isOnNetwork) {
  const database = Database.shared(path, isOnNetwork);
  database.useWriteAheadLog();
  database.script("CREATE TABLE IF NOT EXISTS rows (n); INSERT INTO rows VALUES (1)");
  return database;
}

function stateOf(database) {
  const state = [database.hasWriteAheadLog, database.all("SELECT * FROM rows").length];
  database.close();
  return state;
}

test("a new database in a network folder gets no write-ahead log", () => {
  expect(stateOf(withRow(join(scratch(), "one.db"), true))).toEqual([false, 1]);
});

test("one that has a log loses it there, and keeps the rows that only the log held", () => {
  const local = withRow(join(scratch(), "one.db"), false);
  const path = join(scratch(), "one.db");
  for (const suffix of ["", "-wal"]) copyFileSync(local.path + suffix, path + suffix);
  local.close();
  expect(stateOf(withRow(path, true))).toEqual([false, 2]);
  expect(readdirSync(dirname(path))).toEqual(["one.db"]);
});

test("a log that another connection holds stays until that has closed", () => {
  const holder = withRow(join(scratch(), "one.db"), false);
  // A connection that has answered a query lasts until it is collected, so this one is asked nothing.
  withRow(holder.path, true).close();
  expect(readdirSync(dirname(holder.path))).toContain("one.db-wal");
  holder.close();
  expect(stateOf(withRow(holder.path, true))).toEqual([false, 3]);
});
