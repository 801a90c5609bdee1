import { expect, test } from "vitest";
import { YamlFile } from "../../../src/base/files/yaml-file.ts";

const nested = (depth) => `a: 1\nb: ${"[".repeat(depth)}${"]".repeat(depth)}`;
const TOO_DEEP = { kind: "limit", line: 2, message: "Values are nested more than the limit of 100 deep" };

test.each([
  ["100 levels", nested(99), undefined],
  ["101 levels", nested(100), TOO_DEEP],
  ["more levels than the stack holds", nested(20_000), TOO_DEEP],
  ["lists in lists on one line", `a:\n  ${"- ".repeat(20_000)}1\nb: 1`, TOO_DEEP],
  [
    "501 aliases",
    `a: &a 1\nb: [${"*a, ".repeat(501)}]`,
    { kind: "limit", line: 2, message: "There are more than the limit of 500 aliases" },
  ],
  ["a key in two maps", "a: { a: 1 }\nb: { a: 1 }", undefined],
  ["a key twice in one", "a:\n  b: 1\n  b: 2", { kind: "repeated key", line: 3, message: "Map keys must be unique" }],
])("YAML with %s", (_, text, mistake) => {
  expect(new YamlFile(text).syntaxError).toEqual(mistake);
});
