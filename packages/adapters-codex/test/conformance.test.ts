import { fileURLToPath } from "node:url";
import { checkAdapter } from "@escouade/engine/adapter";
import { expect, test } from "vitest";
import { codex } from "../src/adapter.ts";

const withoutHooks = { ...codex, abilities: { transcript: codex.abilities.transcript }, readHook: undefined };

test.each([
  ["shop", codex],
  ["legacy-shop", withoutHooks],
])("the adapter passes the conformance suite on %s", async (name, adapter) => {
  const results = await checkAdapter(adapter, fileURLToPath(new URL(`fixtures/${name}`, import.meta.url)));
  expect(results.filter(({ problems }) => problems.length > 0)).toEqual([]);
});
