import { mkdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scratch } from "../../../../../test/support/scratch.ts";
import { isOwned } from "../../../src/base/globs/globs.ts";
import { overlapOf } from "../../../src/base/globs/overlap.ts";
import { ownedGlob, ownershipOf } from "../../../src/base/globs/ownership.ts";

test.each([
  ["src/**", "src/csv/**", "src/csv"],
  ["src", "src/csv/encode.ts", "src/csv/encode.ts"],
  ["./src/csv/", "src/*/index.ts", "src/csv/index.ts"],
  ["src/a*.ts", "src/*b.ts", "src/ab.ts"],
  ["**/*.test.ts", "src/csv/**", "src/csv/.test.ts"],
  ["src/{a,b}/**", "src/{b,c}/x.ts", "src/b/x.ts"],
  ["app/[id]/**", "app/*/page.tsx", "app/[id]/page.tsx"],
])("%s and %s both own %s", (one, other, path) => {
  expect(overlapOf(["README.md", one], ["LICENSE.txt", other])).toEqual({ globs: [one, other], path });
});

test.each([
  ["src/csv", "src/csv-old"],
  ["src/**/*.ts", "src/**/*.css"],
  ["src/*.ts", "src/*/**"],
  ["src/cart.ts", "src/**/*.test.ts"],
  ["app/[id]", "app/i"],
  ["a/\\*", "a/b"],
  ["a/.?", "a/?."],
  [".g?t/**", ".gi?/**"],
])("%s and %s own nothing in common", (one, other) => {
  expect(overlapOf([one], [other])).toBeUndefined();
});

test("many choices and wildcards do not multiply the work", () => {
  expect(overlapOf([`${"{a,b}*".repeat(40)}.ts`], [`${"*{b,c}".repeat(40)}.js`])).toBeUndefined();
});

test("a folder that is named like a file is owned whole, if it exists or ends in a slash", () => {
  const checkout = scratch();
  mkdirSync(join(checkout, "chart.js"));
  const owns = ["chart.js", "conf.d/", "cart.ts"].map((text) => ownedGlob(text, checkout, checkout));
  const { mayWrite } = ownershipOf({ checkout, folders: [], owns });
  const paths = ["chart.js/a", "conf.d/a", "cart.ts", "cart.ts/a"];
  expect(paths.map((path) => mayWrite(join(checkout, path)))).toEqual([true, true, true, false]);
});

test("it finds an overlap wherever trying every short path does, and the policy agrees with its witness", () => {
  const checkout = scratch();
  const names = ["a", "b", "ab", "ba", ".a", "a.b", "[a]"];
  const below = (paths) => paths.flatMap((path) => names.map((name) => `${path}/${name}`));
  const paths = [...names, ...below(names), ...below(below(names))];
  const wild = [
    "*",
    "**",
    "?",
    "??",
    "a*",
    "*a",
    "*.b",
    ".*",
    "a**",
    "{a,b}",
    "a{,b}",
    "{a/b,*a}",
    "{a/**,b}",
    "{**,a}b",
  ];
  const glob = fc.array(fc.constantFrom(...names, ...wild), { minLength: 1, maxLength: 3 }).map((all) => all.join("/"));
  fc.assert(
    fc.property(fc.array(glob, { minLength: 6, maxLength: 6 }), (globs) => {
      const owned = globs
        .map((one) => ownershipOf({ checkout, folders: [], owns: [one] }))
        .map(({ has }) => new Set(paths.filter((path) => has(`${checkout}/${path}`))));
      for (const [index, one] of globs.entries())
        for (const [rank, other] of globs.slice(0, index).entries()) {
          const witness = overlapOf([one], [other])?.path;
          const isRight =
            witness === undefined
              ? ![...owned[index]].some((path) => owned[rank].has(path))
              : isOwned(witness, [one]) && isOwned(witness, [other]);
          expect({ one, other, witness, isRight }).toMatchObject({ isRight: true });
        }
    }),
  );
});
