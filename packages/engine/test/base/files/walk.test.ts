import { join } from "node:path";
import { expect, test } from "vitest";
import { put, scratch } from "../../../../../test/support/scratch.ts";
import { walk } from "../../../src/base/files/walk.ts";

test("a walk enters the folders that it is told to, depth first or breadth first", () => {
  const root = scratch();
  for (const path of ["a/b/c", "d/e", "skipped/f"]) put(join(root, path), "");
  const enter = ({ dirent }) => dirent.isDirectory() && dirent.name !== "skipped";
  const paths = (breadthFirst) => Array.from(walk(root, { enter, breadthFirst }), ({ relative }) => relative);
  expect(paths(false)).toEqual(["a", "a/b", "a/b/c", "d", "d/e", "skipped"]);
  expect(paths(true)).toEqual(["a", "d", "skipped", "a/b", "d/e", "a/b/c"]);
});
