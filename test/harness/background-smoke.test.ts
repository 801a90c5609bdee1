// One background agent per harness, for CI.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { permissiveShop } from "./background.ts";
import { HARNESSES } from "./rig/harnesses.ts";
import { mcp, say, write } from "./rig/model/script.ts";

test.for(HARNESSES)(
  "$program writes only what it owns, hands back its result, and is counted once",
  async (harness) => {
    const { model, escouade, spawn, outcome, inProject, has } = await permissiveShop(harness);
    const { id, folder } = await spawn([], (own) => [
      write(inProject("stock.txt"), "mine now"),
      write(join(own, "notes.md"), "counted"),
      mcp("escouade", "get_workflow"),
      say("There are 42."),
    ]);

    expect(await outcome(id)).toMatchObject({
      status: "done",
      refusals: [expect.stringContaining("stock.txt")],
      violations: [],
    });
    expect(has("stock.txt")).toBe(false);
    expect(readFileSync(join(folder, "notes.md"), "utf8").trim()).toBe("counted");
    expect(model.requests.at(-1).toolResults.at(-1)).toContain('"name":"design"');
    expect(await escouade.run(["agent", "result", id])).toBe("There are 42.\n");

    const { sessions, totals } = await escouade.json(["replay"]);
    expect([sessions.length, totals.tokens, model.surprises]).toEqual([1, model.billed, []]);
  },
);
