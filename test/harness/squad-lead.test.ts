// A real harness leads a squad of scripted agents, through the tools that `install` gave it.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { put } from "../support/scratch.ts";
import { HARNESSES } from "./rig/harnesses.ts";
import { mcp } from "./rig/model/script.ts";
import { answerIn, DONE, shopWithAgents } from "./shop.ts";

const MISSION = {
  name: "tidy",
  objective: "The shop is tidy.",
  exit: [{ check: "true" }],
  teammates: [{ name: "mason", archetype: "implementer", owns: ["src/**"], tasks: [{ id: "T1", title: "Tidy up" }] }],
};

describe.for(HARNESSES)("$program", (harness) => {
  test("the agent stands a squad up, waits for it and dissolves it", async () => {
    const { agent, sandbox } = await shopWithAgents(harness);
    put(join(sandbox.project, "tidy.yml"), JSON.stringify(MISSION));
    put(join(sandbox.home, "cues.json"), JSON.stringify([{ on: "Task T1", steps: [{ say: "DONE T1" }] }]));
    const { results } = await agent.prompt(
      "Lead it.",
      mcp("escouade", "stand_up_squad", { mission: "tidy.yml", force: true }),
      mcp("escouade", "wait_for_squad"),
      mcp("escouade", "dissolve_squad"),
      DONE,
    );
    expect(results.map(answerIn)).toMatchObject([
      { phase: "run", lead: "agent" },
      { needs: [{ kind: "dissolve" }] },
      { outcome: "complete" },
    ]);
  });
});
