import { spawnSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../../../test/support/scratch.ts";
import { accountOf, reasonOf } from "../../src/base/errors.ts";

test("a missing file is told in plain words, with its path for a caller that lacks it", async () => {
  const path = join(scratch(), "gone");
  const error = await readFile(path).catch((failure) => failure);
  expect([reasonOf(error), accountOf(error)]).toEqual([
    "there is no such file or folder",
    `${path}: there is no such file or folder`,
  ]);
  expect(accountOf(new Error("It broke"))).toBe("It broke");
});

test("a missing program is named, once", () => {
  const path = join(scratch(), "gone");
  const { error } = spawnSync(path);
  expect([reasonOf(error), accountOf(error)]).toEqual([`spawnSync ${path} ENOENT`, `spawnSync ${path} ENOENT`]);
});
