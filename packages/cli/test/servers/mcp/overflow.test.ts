import { expect, test } from "vitest";
import { mailForOneAnswer } from "../../../../engine/src/base/text/portions.ts";
import { asResult } from "../../../src/servers/mcp/fit.ts";
import { Overflow } from "../../../src/servers/mcp/overflow.ts";
import { Bounded } from "../../../src/shell/mcp/tool.ts";

const bytesOf = (answer) => Buffer.byteLength(JSON.stringify(asResult(answer)));
const plain = (answer) => new Bounded(1, () => answer);

async function readAll({ tool }, field) {
  let text = "";
  for (let from = 0; from !== null; ) {
    const page = await tool.answer({ answer: 1, field, from });
    expect([bytesOf(page) < 39_500, page.text.isWellFormed()]).toEqual([true, true]);
    text += page.text;
    from = page.next;
  }
  return text;
}

test.each(["語", "😀", '"', "\u0001"])("a message of %j is cut to fit, and `read_more` has all of it", async (one) => {
  const overflow = new Overflow();
  const messages = [`a${one.repeat(16_000)}`, "Short."];
  const shown = overflow.fit(plain({ messages, messagesLeft: 2 }));
  expect(bytesOf(shown)).toBeLessThan(39_500);
  expect(shown).toEqual({
    cut: expect.stringContaining('{"answer":1,"field":"messages"}'),
    messages: [expect.stringMatching(/…$/), "Short."],
    messagesLeft: 2,
  });
  expect(shown.messages[0].isWellFormed()).toBe(true);
  expect(JSON.parse(await readAll(overflow, "messages"))).toEqual(messages);
});

test("an answer that fits is left alone, and one with a list of short items loses the last", async () => {
  const overflow = new Overflow();
  expect(overflow.fit(plain({ files: ["a"] }))).toEqual({ files: ["a"] });
  const files = Array.from({ length: 9000 }, (_, n) => `src/${n}.ts`);
  const shown = overflow.fit(plain({ files }));
  expect([bytesOf(shown) < 39_500, shown.files]).toEqual([true, files.slice(0, Math.max(1000, shown.files.length))]);
  expect(JSON.parse(await readAll(overflow, "files"))).toEqual(files);
  await expect(overflow.tool.answer({ answer: 1, field: "other" })).rejects.toThrow(
    "Name a field that was cut: files.",
  );
  await expect(overflow.tool.answer({ answer: 2, field: "files" })).rejects.toThrow("There is no answer 2.");
});

test("messages are taken by their bytes, in order, and one that is too long alone is still taken", () => {
  const taken = (...texts) => mailForOneAnswer(texts.map((text) => ({ text }))).length;
  expect(taken("a".repeat(3000), "b".repeat(3000), "c")).toBe(3);
  expect(taken("語".repeat(3000), "語".repeat(3000), "c")).toBe(1);
  expect([taken("語".repeat(8000), "c"), taken()]).toEqual([1, 0]);
});
