import { checkAdapter } from "@escouade/engine/adapter";
import { expect, test } from "vitest";
import { copilot } from "../src/adapter.ts";
import { fixture } from "./events.ts";

test.each(["shop", "fork"])("the adapter passes the conformance suite on the %s recording", async (name) => {
  const results = await checkAdapter(copilot, fixture(name));
  expect(results.filter(({ problems }) => problems.length > 0)).toEqual([]);
});
