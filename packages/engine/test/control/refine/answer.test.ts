import { Effect } from "effect";
import { expect, test } from "vitest";
import { answerIn } from "../../../src/control/refine/answer.ts";

const JSON_TEXT = '{\r\n"a": ["}", "\\""]\r\n}';

test.each([
  ["alone", JSON_TEXT],
  ["after a byte order mark", `\ufeff${JSON_TEXT}`],
  ["in a fence, between sentences", `Here {it} is:\n\`\`\`json\n${JSON_TEXT}\n\`\`\`\nI left out {x}.`],
  ["twice", `${JSON_TEXT}\n\n${JSON_TEXT}`],
])("an answer is found %s", (_, reply) => {
  expect(Effect.runSync(answerIn(reply))).toEqual({ a: ["}", '"'] });
});

test.each([
  ["", "holds no JSON object"],
  ["Delete the journal.", "holds no JSON object"],
  ['{"a": [1', "ends in the middle"],
  ['{"a": 1,}', "is not valid JSON"],
  ['{"a": 1} {"a": 2}', "several JSON objects"],
  ['{"a":'.repeat(100_000), "nested more than 12 deep"],
  ["x".repeat(2 ** 20 + 1), "larger than the limit of 1 MiB"],
])("a bad reply is refused (%#)", (reply, flaw) => {
  expect(Effect.runSync(Effect.flip(answerIn(reply))).message).toContain(flaw);
});
