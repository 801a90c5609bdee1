import { expect, test } from "vitest";
import { excerpt } from "../../../src/base/text/excerpt.ts";
import { programOf } from "../../../src/harness/kit/programs.ts";
import { asksQuestion } from "../../../src/harness/kit/question.ts";

// Put together here, so that no scanner takes this file for a leak.
const random = "Zq8Lm2Xv7Rt4Kp9Wn3Bc";

test.each([
  [`use sk-ant-api03-${random} now`, "use [secret] now"],
  [`ghp_${random}${random}`, "[secret]"],
  [`id AKIA${"IOSFODNN7EXAMPLE"}`, "id [secret]"],
  [`xoxb-1234-${random}`, "[secret]"],
  [`eyJ${random}.eyJ${random}.${random}`, "[secret]"],
  ["postgres://app:p@ss@db.test/shop", "postgres://app:[secret]@db.test/shop"],
  [`Authorization: Bearer ${random}`, "Authorization: Bearer [secret]"],
  ['DB_PASSWORD="two words" npm start', "DB_PASSWORD=[secret] npm start"],
  ["login --token abc", "login --token [secret]"],
  [`key ${random}${random}`, "key [secret]"],
  [`-----BEGIN RSA ${"PRIVATE"} KEY----- abc`, "[secret]"],
  ["add Basic authentication to the token page", "add Basic authentication to the token page"],
])("%s is kept as %s", (text, kept) => {
  expect(excerpt(text)).toBe(kept);
});

test("a secret that straddles the cut leaves no start of itself", () => {
  expect(excerpt(`${"a ".repeat(53)}sk-${random} and more words`)).not.toContain("sk-");
});

test("an excerpt is one short line that cannot drive a terminal", () => {
  expect(excerpt("\n \u001b[31mred\u001b]0;title\u0007\u009b\u202e text\nsecond line")).toBe("red text");
  expect(excerpt("word ".repeat(100))).toHaveLength(120);
  expect(excerpt(" \u0007 ")).toBeUndefined();
});

test.each([
  ["cd 'x' && CI=1 npm run test:unit -- cart", "npm run test:unit"],
  ["git commit -m 'private'", "git commit"],
  ["echo private", "echo"],
  ["./node_modules/.bin/vitest cart", "vitest"],
  ["$PRIVATE --now", undefined],
])("%s runs %s", (command, program) => {
  expect(programOf(command)).toBe(program);
});

test.each([
  ["Done.\n\nShall I go on? Say so.", true],
  ["続けますか？", true],
  ["Why? Because.\n\nDone.", false],
  ["I used `a ?? b`, see https://example.test/?q=1", false],
])("%j ends on a question: %s", (reply, asks) => {
  expect(asksQuestion(reply)).toBe(asks);
});
