import { spawnSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../../../test/support/scratch.ts";
import { reasonOf, reasonWithPath } from "../../src/base/errors.ts";

test("a missing file is told in plain words, with its path for a caller that lacks it", async () => {
  const path = join(scratch(), "gone");
  const error = await readFile(path).catch((failure) => failure);
  expect([reasonOf(error), reasonWithPath(error)]).toEqual([
    "there is no such file or folder",
    `${path}: there is no such file or folder`,
  ]);
  expect(reasonWithPath(new Error("It broke"))).toBe("It broke");
});

test("a missing program is named, once", () => {
  const path = join(scratch(), "gone");
  const { error } = spawnSync(path);
  expect([reasonOf(error), reasonWithPath(error)]).toEqual([`spawnSync ${path} ENOENT`, `spawnSync ${path} ENOENT`]);
});
