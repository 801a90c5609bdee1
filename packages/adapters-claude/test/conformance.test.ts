import { fileURLToPath } from "node:url";
import { checkAdapter } from "@escouade/engine/adapter";
import { expect, test } from "vitest";
import { claude } from "../src/adapter.ts";

test("the adapter passes the conformance suite", async () => {
  const results = await checkAdapter(claude, fileURLToPath(new URL("../../../demo", import.meta.url)));
  expect(results.filter(({ problems }) => problems.length > 0)).toEqual([]);
});
