// Building the documents' Schemas takes time that `replay` and the hook cannot spare, so most code takes only their types.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

function filesMatching(name, pattern) {
  const folder = fileURLToPath(new URL(`../../../${name}/src`, import.meta.url));
  return readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith(".ts") && pattern.test(readFileSync(join(folder, file), "utf8")))
    .map((file) => file.replaceAll("\\", "/"));
}

test("in the engine, only their own entry point loads the documents' Schemas", () => {
  const loads = /^(?:import|export) (?!type )[^;]*from "[^"]*\/documents\/(?!fields)/m;
  expect(filesMatching("engine", loads)).toEqual(["documents.ts"]);
});

test("in the CLI, only the MCP tools and the page's server load them", () => {
  const users = filesMatching("cli", /"@escouade\/engine\/documents"/);
  expect(users.filter((file) => !/^servers\/|^shell\/mcp\/|tools?\.ts$/.test(file))).toEqual([]);
});
