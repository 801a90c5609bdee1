import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { put } from "../../../test/support/scratch.ts";
import { Home } from "../../engine/test/support/home.ts";

const inline = (command) => `[hooks]\nStop = [{ hooks = [{ type = "command", command = "${command}" }] }]\n`;

test.each([
  ["hooks of the user's", inline("bell"), [expect.stringContaining("runs the hooks of both files")]],
  ["a hook that calls Escouade", inline("escouade hook codex"), [expect.stringContaining("recorded twice")]],
  ["only trust in hooks", '[hooks.state."hooks.json:stop:0:0"]\ntrusted_hash = "abc"\n', []],
])("with %s in config.toml, install says what follows, and uninstall restores the file", async (_, text, expected) => {
  const home = new Home({});
  const config = put(join(home.path, ".codex/config.toml"), text);
  const { harnesses } = await home.setUp("install", "codex");
  expect(harnesses[0].changes.flatMap(({ warning }) => warning ?? [])).toEqual(expected);
  await home.setUp("uninstall", "codex");
  expect(readFileSync(config, "utf8")).toBe(text);
});
