import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { layOut } from "@escouade/engine/adapter";
import { expect, test } from "vitest";
import { recordHook } from "../../../test/support/record-hook.ts";
import { Home } from "../../engine/test/support/home.ts";
import { opencode } from "../src/adapter.ts";

const fixture = (...names) => join(fileURLToPath(new URL("fixtures", import.meta.url)), ...names);

test.each([
  ["the JSON files", "legacy-shop", { history: true }],
  ["the database", "shop", { history: true }],
  ["hooks that see the project", "shop", { hooksIn: "shop" }],
  ["hooks that do not", "shop", { hooksIn: "." }],
  ["the database and hooks", "shop", { history: true, hooksIn: "shop" }],
  ["the database and hooks that do not see the project", "shop", { history: true, hooksIn: "." }],
])("the stays, tokens and sub-agents from %s", async (_, name, { history, hooksIn }) => {
  const home = new Home({});
  home.adapters = [opencode];
  await layOut(fixture(name), home.path);
  if (!history) rmSync(join(home.path, ".local"), { recursive: true });
  const lines = hooksIn ? readFileSync(fixture(name, "hooks.jsonl"), "utf8").trim().split("\n") : [];
  for (const line of lines) {
    const { at, event, payload } = JSON.parse(line.replaceAll("/home/dev", home.path));
    const call = { at: Date.parse(at), event, payload: { ...payload, directory: join(home.path, hooksIn) } };
    recordHook(opencode, call, { home: home.path, env: {} }, home.data);
  }
  const { sessions, warnings } = await home.replay();
  expect(warnings).toEqual([]);
  expect(sessions).toMatchObject([{ stays: JSON.parse(readFileSync(fixture(name, "stays.json"), "utf8")) }]);
});
