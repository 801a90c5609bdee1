import { fileURLToPath } from "node:url";
import { checkAdapter } from "@escouade/engine/adapter";
import { expect, test } from "vitest";
import { cursor } from "../src/adapter.ts";

test("the adapter passes the conformance suite", async () => {
  const results = await checkAdapter(cursor, fileURLToPath(new URL("fixtures/shop", import.meta.url)));
  expect(results.filter(({ problems }) => problems.length > 0)).toEqual([]);
});
