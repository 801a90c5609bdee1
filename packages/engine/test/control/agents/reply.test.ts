import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../../../../test/support/scratch.ts";
import { MAX_RESULT_BYTES, Reply } from "../../../src/control/agents/reply.ts";

test("the last message is whole however much was said before it", () => {
  const reply = new Reply(join(scratch(), "reply.md"));
  reply.add("x".repeat(MAX_RESULT_BYTES + 1));
  expect(reply.isFull).toBe(true);
  reply.endMessage();
  reply.add("It is 42.");
  expect([reply.text("last message"), reply.isFull]).toEqual(["It is 42.", false]);
});
