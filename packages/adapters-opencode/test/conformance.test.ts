import { fileURLToPath } from "node:url";
import { checkAdapter } from "@escouade/engine/adapter";
import { expect, test } from "vitest";
import { opencode } from "../src/adapter.ts";

test.each(["shop", "legacy-shop", "forks-v2"])(
  "the adapter passes the conformance suite on %s",
  async (name) => {
    const results = await checkAdapter(opencode, fileURLToPath(new URL(`fixtures/${name}`, import.meta.url)));
    expect(results.filter(({ problems }) => problems.length > 0)).toEqual([]);
  },
  120_000,
);
