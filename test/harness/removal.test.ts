// However Escouade goes away, the harness goes on working.
import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { HARNESSES } from "./rig/harnesses.ts";
import { shell } from "./rig/model/script.ts";
import { DONE, installedShop } from "./shop.ts";

const REMOVALS = [
  { how: "the package is deleted", remove: (escouade) => escouade.remove() },
  { how: "the data folder is deleted, launcher and all", remove: ({ data }) => rmSync(data, { recursive: true }) },
  { how: "`escouade uninstall` has run", remove: (escouade) => escouade.run(["uninstall", "--yes"]) },
];

describe.for(HARNESSES)("$program", (harness) => {
  test.for(REMOVALS)("tools still run, and no hook fails, once $how", async ({ remove }) => {
    const { agent, escouade } = await installedShop(harness);
    await remove(escouade);
    const { results, shown } = await agent.type("design", shell("echo $((6 * 7)) apples"), DONE);
    expect(results).toEqual([expect.stringContaining("42 apples")]);
    expect(shown).not.toMatch(/hook.{0,40}(?:fail|error)/i);
    expect(escouade.spooled()).toEqual([]);
  });
});
